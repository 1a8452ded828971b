// Turns the pairs that a rule names into sums.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "relieve/relief/job.hpp"

namespace relieve::detail {

/// One task's share of the totals.
struct Account {
  explicit Account(const Space& space) : sums(space) {}

  GapSums sums;
  /// Long rows would come from memory once for each pair, so their pairs wait to be summed slab by slab.
  std::vector<Pair> deferred;
  double miss_mass = 0;
  double hit_mass = 0;
};

/// Where one thread's rule records the pairs of a batch.
class Ledger {
 public:
  Ledger(const SearchIndex& index, const Job& job, Totals& totals)
      : space_(&index.space()), points_(&index.points()), job_(&job), totals_(&totals) {}

  void open(Account& account) {
    account_ = &account;
    is_deferring_ = true;
  }

  /// Counts the diffs between the query and one row of the neighbour with these weights.
  void add(const Query& query, const Neighbor& neighbor, double miss, double hit) {
    Pair& pair = pairs_.emplace_back();
    pair.query = points_->members()[query.first];
    pair.other = (*points_)[neighbor.point].row;
    pair.miss = miss;
    pair.hit = hit;
  }

  /// Counts each query's neighbours by their shares, times `miss` as misses and times `hit` as hits.
  void add_all(const Batch& batch, const NeighborLists& lists, double miss, double hit) {
    for (int lane = 0; lane < batch.count; ++lane) {
      const Query& query = batch.queries[lane];
      for (const Neighbor& neighbor : lists[lane]) {
        const double weight = neighbor.share * neighbor.copies * query.times;
        add(query, neighbor, weight * miss, weight * hit);
      }
    }
  }

  /// For a stream of pairs too long to hold. It sums them at once where it can.
  void add_many(const Pair* pairs, Index count) {
    is_deferring_ = is_deferring_ && can_defer(size_of(pairs_) + count);
    if (is_deferring_ || job_->options.contributions) {
      pairs_.insert(pairs_.end(), pairs, pairs + count);
    } else {
      add_now(pairs, count);
    }
  }

  void close() {
    if (job_->options.contributions) add_contributions();
    if (can_defer(size_of(pairs_))) {
      account_->deferred.insert(account_->deferred.end(), pairs_.begin(), pairs_.end());
    } else {
      add_now(pairs_.data(), size_of(pairs_));
    }
    pairs_.clear();
    account_->miss_mass += std::exchange(miss_mass, 0);
    account_->hit_mass += std::exchange(hit_mass, 0);
  }

  /// What the batch adds to the divisors of the two means.
  double miss_mass = 0;
  double hit_mass = 0;

 private:
  /// Deferred pairs take less memory than a fifth of their queries' rows as doubles.
  [[nodiscard]] bool can_defer(Index pairs) const { return pairs < 2 * space_->cols(); }

  void add_now(const Pair* pairs, Index count) {
    space_->add_gaps(pairs, count, 0, space_->cols(), account_->sums.misses(), account_->sums.hits());
  }

  void add_contributions() {
    std::vector<Id> rows;
    for (const Pair& pair : pairs_) {
      if (std::find(rows.begin(), rows.end(), pair.query) == rows.end()) rows.push_back(pair.query);
    }
    std::vector<Pair> own;
    for (const Id row : rows) {
      own.clear();
      for (const Pair& pair : pairs_) {
        if (pair.query == row) own.push_back(pair);
      }
      GapSums sums(*space_);
      space_->add_gaps(own.data(), size_of(own), 0, space_->cols(), sums.misses(), sums.hits());
      sums.deliver(*space_, job_->draws, &totals_->row_misses(row, 0), &totals_->row_hits(row, 0),
                   space_->rows());
    }
  }

  const Space* space_;
  const Points* points_;
  const Job* job_;
  Totals* totals_;
  Account* account_ = nullptr;
  bool is_deferring_ = true;
  std::vector<Pair> pairs_;
};

}  // namespace relieve::detail
