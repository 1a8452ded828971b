// The loop behind the k-nearest methods. A method is a rule that says which pairs count, and how much.
#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "relieve/relief/job.hpp"

namespace relieve::detail {

/// Where a rule records the pairs of one batch.
class Ledger {
 public:
  explicit Ledger(const Points& points) : points_(&points) {}

  /// Counts the diffs between the query and one row of the neighbour with these weights.
  void add(const Query& query, const Neighbor& neighbor, double miss, double hit) {
    Pair& pair = pairs.emplace_back();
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

  std::vector<Pair> pairs;
  double miss_mass = 0;
  double hit_mass = 0;

 private:
  const Points* points_;
};

/// Called from several threads at once, with the finder already aimed at the batch.
using Rule = std::function<void(const Batch&, Finder&, Ledger&)>;

class Engine {
 public:
  Engine(const Job& job, const SearchRequest& request)
      : job_(job),
        workers_(job.options, search_cost(job.table, job.queries)),
        index_(job.table, request, workers_) {}

  [[nodiscard]] const Points& points() const { return index_.points(); }

  Totals run(const Rule& rule) {
    const Space& space = index_.space();
    const Batches batches(job_, points());
    Totals totals = empty_totals(space, job_.options.contributions);
    totals.notes.rows_not_queried = job_.rows_not_queried;
    std::vector<Task> tasks(ceil_div(batches.size(), batches.step()), Task{GapSums(space), {}, 0, 0});
    auto hands = one_each<Hand>(workers_, index_, workers_.instruction_set());
    const auto search = [&](Index first, Index last, int worker) {
      for (Index at = first; at < last; ++at) {
        workers_.poll(worker);
        Hand& hand = hands[worker];
        hand.finder.aim(batches[at].packet());
        rule(batches[at], hand.finder, hand.ledger);
        if (job_.options.contributions) add_contributions(hand.ledger.pairs, totals);
        settle(hand.ledger, tasks[first / batches.step()]);
      }
    };
    workers_.run_ranges(batches.size(), batches.step(), search, 0.99);

    GapSums sums = add_deferred(tasks);
    for (const Task& task : tasks) {
      sums.add(task.sums);
      totals.miss_mass += task.miss_mass;
      totals.hit_mass += task.hit_mass;
    }
    // Dividing all by the same number changes no mean, and keeps the sums from overflowing.
    sums.deliver(space, job_.draws, totals.misses.data(), totals.hits.data(), 1);
    totals.miss_mass /= job_.draws;
    totals.hit_mass /= job_.draws;
    workers_.report(1);
    return totals;
  }

 private:
  /// What one thread works with.
  struct Hand {
    Hand(const SearchIndex& index, InstructionSet set) : finder(index, set), ledger(index.points()) {}

    Finder finder;
    Ledger ledger;
  };

  struct Task {
    GapSums sums;
    std::vector<Pair> deferred;
    double miss_mass;
    double hit_mass;
  };

  /// Long rows would come from memory once for each pair, so their pairs wait to be summed slab by slab.
  void settle(Ledger& ledger, Task& task) const {
    const Space& space = index_.space();
    if (size_of(ledger.pairs) < 2 * space.cols()) {
      task.deferred.insert(task.deferred.end(), ledger.pairs.begin(), ledger.pairs.end());
    } else {
      space.add_gaps(ledger.pairs.data(), size_of(ledger.pairs), 0, space.cols(), task.sums.misses(),
                     task.sums.hits());
    }
    ledger.pairs.clear();
    task.miss_mass += std::exchange(ledger.miss_mass, 0);
    task.hit_mass += std::exchange(ledger.hit_mass, 0);
  }

  GapSums add_deferred(const std::vector<Task>& tasks) {
    const Space& space = index_.space();
    GapSums sums(space);
    double* misses = sums.misses();
    double* hits = sums.hits();
    workers_.run_ranges(space.cols(), space.slab_width(), [&](Index first, Index last, int) {
      for (const Task& task : tasks) {
        if (task.deferred.empty()) continue;
        space.add_gaps(task.deferred.data(), size_of(task.deferred), first, last, misses, hits);
      }
    });
    return sums;
  }

  void add_contributions(const std::vector<Pair>& pairs, Totals& totals) const {
    const Space& space = index_.space();
    GapSums sums(space);
    for (auto first = pairs.begin(), last = first; first != pairs.end(); first = last) {
      const Id row = first->query;
      last = std::find_if(first, pairs.end(), [row](const Pair& pair) { return pair.query != row; });
      sums.clear();
      space.add_gaps(&*first, last - first, 0, space.cols(), sums.misses(), sums.hits());
      sums.deliver(space, job_.draws, &totals.row_misses(row, 0), &totals.row_hits(row, 0), space.rows());
    }
  }

  const Job& job_;
  Workers workers_;
  SearchIndex index_;
};

}  // namespace relieve::detail
