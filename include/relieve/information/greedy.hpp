// The greedy loop behind every criterion.
#pragma once

#include <algorithm>
#include <atomic>
#include <cmath>
#include <vector>

#include "relieve/core/scores.hpp"
#include "relieve/information/criteria.hpp"

namespace relieve {

/// Columns in the order picked, which is their ranking even where scores rise. Amounts are in nats.
struct Picks {
  std::vector<Index> features;
  /// For each pick, I(X;Y).
  Eigen::VectorXd relevance;
  /// For each pick, its mean I(X;s) with the picks before it. 0 for the first, and for MIM, which ignores it.
  Eigen::VectorXd redundancy;
  /// For each pick, the criterion's value when it was picked.
  Eigen::VectorXd scores;
  /// I(X;Y) of every column, in column order.
  Eigen::VectorXd column_relevance;
  /// Where the information ran out. Each pick after this many is padding: it is not forced, and either it is
  /// a function of one earlier pick or the criterion sees no information in it.
  Index informative = 0;
};

namespace detail {

/// The lowest score that equals `best` but for rounding.
inline double tied_with(double best) { return best - 1e-11 * std::max(1.0, std::abs(best)); }

/// Room for `count` picks.
inline Picks empty_picks(Index count, const Eigen::VectorXd& relevance) {
  return {{}, Eigen::VectorXd(count), Eigen::VectorXd(count), Eigen::VectorXd(count), relevance};
}

inline void add_pick(Picks& picks, Index column, double redundancy, double score, bool is_informative) {
  const Index at = size_of(picks.features);
  picks.features.push_back(column);
  picks.relevance[at] = picks.column_relevance[column];
  picks.redundancy[at] = redundancy;
  picks.scores[at] = score;
  if (is_informative) picks.informative = at + 1;
}

/// MIM, whose scores never change, so that one sort stands for the whole loop.
inline Picks pick_by_relevance(const Eigen::VectorXd& relevance, const std::vector<Index>& forced,
                               const std::vector<bool>& is_free, Index count) {
  std::vector<Index> order = forced;
  for (const Index column : ranking_of(relevance)) {
    if (is_free[column]) order.push_back(column);
  }
  for (auto first = order.begin() + size_of(forced); first < order.begin() + count;) {
    const double floor = tied_with(relevance[*first]);
    const auto last =
        std::find_if(first, order.end(), [&](Index column) { return relevance[column] < floor; });
    std::sort(std::exchange(first, last), last);
  }
  Picks picks = empty_picks(count, relevance);
  for (Index at = 0; at < count; ++at) {
    add_pick(picks, order[at], 0, relevance[order[at]], at < size_of(forced) || relevance[order[at]] > 0);
  }
  return picks;
}

/// Keeps a running value for each free column, and brings up to date only those that could still win.
class Greedy {
 public:
  Greedy(TargetJob& job, Rule rule, const std::vector<bool>& is_free, Index count)
      : job_(&job),
        rule_(rule),
        count_(count),
        picks_(empty_picks(count, job.relevance)),
        columns_(is_free.size()) {
    for (Index column = 0; column < size_of(columns_); ++column) {
      columns_[column].value = rule_.start(job.relevance[column]);
      if (!is_free[column]) continue;
      if (rule_.comes_last(job.relevance[column])) {
        reserve_.push_back(column);
      } else {
        admit(column);
      }
    }
  }

  Picks run(const std::vector<Index>& forced) {
    for (Index at = 0; at < count_; ++at) {
      if (at > 0) add_probe(picks_.features.back());
      const bool is_forced = at < size_of(forced);
      take(is_forced ? forced[at] : best_column(), is_forced);
      if (at >= size_of(forced) && !rule_.only_falls()) std::fill(probes_.begin(), probes_.end(), nullptr);
      job_->workers.report(job_->done_with(count_ - at - 1));
    }
    return std::move(picks_);
  }

 private:
  struct Column {
    double value = 0;
    double score = 0;  ///< as of the last sweep; an upper bound if it has not seen every pick
    Count seen = 0;    ///< the picks taken in
    bool is_candidate = false;
    bool helps = false;
    bool repeats = false;
  };

  void admit(Index number) {
    columns_[number].is_candidate = true;
    ++candidates_;
  }

  void add_probe(Index pick) {
    Estimates& estimates = job_->estimates;
    probes_.push_back(rule_.is_conditional() ? estimates.against(job_->y, pick, job_->relevance[pick])
                                             : estimates.against(estimates.side(pick)));
  }

  /// Takes in the picks that the column has not seen, until its score is sure to end below `floor`.
  void catch_up(Index number, double floor, int worker) {
    Column& column = columns_[number];
    const Index picks = size_of(probes_);
    while (true) {
      column.score = rule_.score(column.value, job_->relevance[number], static_cast<double>(picks));
      if (column.seen == picks || (column.score < floor && rule_.only_falls())) return;
      // A column that keeps coming back takes several picks at a time, while it is in the cache.
      for (const Index last = std::min<Index>(picks, column.seen + 1 + column.seen / 6);
           column.seen < last;) {
        const Dependence term = probes_[column.seen](number, worker);
        column.value = rule_.take_in(column.value, term, picks_.relevance[column.seen++]);
        column.helps = column.helps || term.net > 0;
        column.repeats = column.repeats || term.repeats;
      }
    }
  }

  // Which columns wait depends on the threads' timing. The winner does not: no column that ties with it
  // waits.
  Index best_column() {
    if (candidates_ == 0) {
      for (const Index number : reserve_) admit(number);
    }
    --candidates_;
    std::atomic<double> best{-infinity};
    job_->estimates.for_each(size_of(columns_), [&](Index number, int worker) {
      const Column& column = columns_[number];
      if (!column.is_candidate) return;
      double known = best.load(std::memory_order_relaxed);
      catch_up(number, tied_with(known), worker);
      while (column.score > known && !best.compare_exchange_weak(known, column.score)) {
      }
    });
    const double floor = tied_with(best);
    const auto wins = [floor](const Column& column) { return column.is_candidate && column.score >= floor; };
    return std::find_if(columns_.begin(), columns_.end(), wins) - columns_.begin();
  }

  void take(Index number, bool is_forced) {
    catch_up(number, -infinity, 0);
    Column& column = columns_[number];
    column.is_candidate = false;
    const double relevance = job_->relevance[number];
    const bool informs =
        probes_.empty() ? relevance > 0 : rule_.sees_information(column.value, relevance, column.helps);
    add_pick(picks_, number, redundancy_of(number), column.score, is_forced || (informs && !column.repeats));
  }

  double redundancy_of(Index number) {
    const Index earlier = size_of(probes_);
    if (earlier == 0) return 0;
    if (!rule_.is_conditional()) return columns_[number].value / static_cast<double>(earlier);
    const Probe probe = job_->estimates.against(job_->estimates.side(number));
    std::vector<double> shared(earlier);
    job_->estimates.for_each(
        earlier, [&](Index at, int worker) { shared[at] = probe(picks_.features[at], worker).net; });
    return std::accumulate(shared.begin(), shared.end(), 0.0) / static_cast<double>(earlier);
  }

  TargetJob* job_;
  Rule rule_;
  Index count_;
  Picks picks_;
  std::vector<Column> columns_;
  Index candidates_ = 0;
  std::vector<Index> reserve_;  ///< free columns that become candidates when there are no others
  std::vector<Probe> probes_;   ///< one for each earlier pick, emptied once every column has seen it
};

}  // namespace detail
}  // namespace relieve
