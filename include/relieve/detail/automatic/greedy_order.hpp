// An order of columns whose first few predict well, whatever the model.
//
// Two measures of what a column adds to the earlier picks fail in different places, so each pick maximizes
// their sum, each as a share of the best candidate's:
//   - what it explains beyond one earlier pick, on average over those. This is joint mutual information
//     (JMI) in sums of squares. It sees interactions and tolerates a second measurement of the same thing.
//   - what it explains of the residual that all earlier picks leave. This is stagewise regression, which sees
//     redundancy with many picks together.
// A column that only repeats an earlier pick waits until there are no others.
#pragma once

#include <vector>

#include "relieve/detail/automatic/column_pairs.hpp"

namespace relieve::detail {

struct OrderCandidate {
  Discrete levels;
  /// If it matters only with other candidates: those, and the share of the response that each member
  /// explains.
  std::vector<Index> partners;
  double share_with_partners = 0;
};

struct OrderedPick {
  Index candidate;
  /// The most that it or any later candidate explains of the residual, as a share of the response's variance.
  double share;
};

class GreedyOrder {
 public:
  /// The candidates have the response's rows, and must outlive it.
  GreedyOrder(const Response& response, const std::vector<OrderCandidate>& candidates, Workers& workers)
      : response_(response), residual_(response), workers_(&workers) {
    states_.reserve(candidates.size());
    for (const OrderCandidate& candidate : candidates) states_.emplace_back(candidate, response);
  }

  /// Makes up to `count` picks. A pick's partners follow it at once, and ties go to the earlier candidate.
  std::vector<OrderedPick> pick(Index count) {
    std::vector<OrderedPick> picks;
    std::vector<Index> waiting;  // partners of the last pick
    while (size_of(picks) < std::min(count, size_of(states_))) {
      update(picks);
      const auto is_taken = [&](Index at) { return states_[at].is_taken; };
      waiting.erase(std::remove_if(waiting.begin(), waiting.end(), is_taken), waiting.end());
      const Index best = waiting.empty() ? best_candidate() : waiting.front();
      CandidateState& winner = states_[best];
      if (waiting.empty()) waiting = winner.candidate->partners;
      double most = 0;
      for (const CandidateState& own : states_) {
        if (!own.is_taken && own.is_repeat == winner.is_repeat) most = std::max(most, own.beside_all);
      }
      picks.push_back({best, most / rows()});
      winner.is_taken = true;
      winner.term.subtract_from(residual_, learning_rate, *workers_);
    }
    return picks;
  }

 private:
  /// Half of each fit stays in the residual, so that a noisy signal is measured more than once.
  static constexpr double learning_rate = 0.5;

  struct CandidateState {
    CandidateState(const OrderCandidate& given, const Response& response)
        : candidate(&given), term(given.levels), coarse(given.levels, response) {}

    const OrderCandidate* candidate;
    AdditiveTerm term;
    CoarseColumn coarse;
    /// Sums of squares: what it adds to each earlier pick in total, and the two measures.
    double added_sum = 0;
    double beside_one = 0;
    double beside_all = 0;
    bool is_taken = false;
    bool is_repeat = false;
  };

  [[nodiscard]] double rows() const { return static_cast<double>(response_.rows()); }

  /// Brings both measures up to date with the last pick.
  void update(const std::vector<OrderedPick>& picks) {
    constexpr Index values_a_task = 16'384;
    const double variance = residual_.squares() / rows();
    const auto update_range = [&](Index first, Index last, int) {
      for (Index at = first; at < last; ++at) {
        CandidateState& own = states_[at];
        if (own.is_taken) continue;
        const double with_partners = own.candidate->share_with_partners * rows() * variance;
        own.beside_one = own.beside_all = std::max(own.term.gain(residual_, variance), with_partners);
        if (picks.empty()) continue;
        const Addition added = addition_of(own.coarse, states_[picks.back().candidate].coarse, response_);
        own.added_sum += added.squares;
        own.is_repeat = own.is_repeat || added.is_repeat;
        own.beside_one = std::max(own.added_sum / static_cast<double>(picks.size()), with_partners);
      }
    };
    workers_->run_ranges(size_of(states_), ceil_div(values_a_task, size_of(response_.values)), update_range);
  }

  [[nodiscard]] Index best_candidate() const {
    const auto is_new = [](const CandidateState& own) { return !own.is_taken && !own.is_repeat; };
    const bool is_any_new = std::any_of(states_.begin(), states_.end(), is_new);
    const auto competes = [&](const CandidateState& own) { return is_any_new ? is_new(own) : !own.is_taken; };
    const double rounding = 1e-9 * rows();
    double most_beside_one = rounding;
    double most_beside_all = rounding;
    for (const CandidateState& own : states_) {
      if (!competes(own)) continue;
      most_beside_one = std::max(most_beside_one, own.beside_one);
      most_beside_all = std::max(most_beside_all, own.beside_all);
    }
    Index best = -1;
    double best_merit = -infinity;
    for (Index at = 0; at < size_of(states_); ++at) {
      const double merit =
          states_[at].beside_one / most_beside_one + states_[at].beside_all / most_beside_all;
      if (!competes(states_[at]) || merit <= best_merit + 1e-9) continue;
      best = at;
      best_merit = merit;
    }
    return best;
  }

  Response response_;
  Response residual_;
  Workers* workers_;
  std::vector<CandidateState> states_;
};

}  // namespace relieve::detail
