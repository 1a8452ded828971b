// An exhaustive scan for interactions, in the manner of BOOST (Wan et al. 2010) for any levels and classes.
//
// In: a discretized table and target, and two lists of columns. Out: each column's best partner, and the
// strongest interactions. Columns become bitmaps (bitmaps.hpp); vector kernels count every pair's
// contingency table (lane_block.hpp) and bound its statistics (sweep.hpp); the few pairs that might matter
// are measured exactly (scanner.hpp). The bounds are rigorous, so the result is that of measuring every pair
// exactly.
#pragma once

#include <vector>

#include "relieve/detail/interactions/scanner.hpp"

namespace relieve::detail {

struct ScanPlan {
  /// Each of `first` meets each of `second`. Both are ascending, and for triples they are the same.
  std::vector<Index> first;
  std::vector<Index> second;
  bool triples = false;
  Index shortlist_length = 0;
  /// No interaction of a lower `InteractionTest::strength` is wanted.
  double least_strength = -infinity;
  /// Only every `parts`th task is done, from task `part` on.
  Index part = 0;
  Index parts = 1;
};

struct ScanResult {
  /// For each column of the table. A scan of triples finds none.
  std::vector<BestPartner> partners;
  /// Strongest first.
  std::vector<Shortlisted> shortlist;
  /// The pairs or triples of the whole scan.
  double tests = 0;
};

/// A rough count of the vector instructions that a scan spends on one table of `cells` pairs of levels, in
/// 16ths.
inline double scan_work(Index rows, double cells, Index classes) {
  return cells * (static_cast<double>(rows) / 16 + 10 * static_cast<double>(classes));
}

/// The same for a usual table, in nanoseconds.
inline double scan_nanoseconds(double rows, Index classes) {
  constexpr double usual_cells = 12;
  constexpr double work_a_nanosecond = 100;
  return scan_work(static_cast<Index>(rows), usual_cells, classes) / work_a_nanosecond;
}

class Scan {
 public:
  /// `target` is a `scanned_target`.
  Scan(const DiscreteTable& table, const Discrete& target, const RowDependence& dependence,
       const ScanPlan& plan, Workers& workers)
      : plan_(&plan),
        workers_(&workers),
        table_columns_(table.cols()),
        layout_(target, workers.instruction_set()),
        columns_(table, layout_, dependence, plan.first, plan.second, plan.triples, workers),
        tests_(plan.triples ? count_triples(columns_.size()) : columns_.pair_count()),
        shortlist_(plan.shortlist_length, tests_, plan.least_strength),
        scanners_(one_each<Scanner>(workers, ScanInputs{&layout_, &columns_, &blocks_, &shortlist_,
                                                        &strengths_, dependence.excess_variance(target),
                                                        !plan.triples, workers.instruction_set()})) {
    const Index lanes = RELIEVE_KERNEL(workers.instruction_set(), lane_count)();
    for (const PositionRun& run : columns_.runs()) {
      if (run.first >= columns_.first_in_lanes())
        add_blocks(run, columns_[run.first].levels, layout_, lanes, blocks_);
    }
    workers.run(size_of(blocks_),
                [&](Index block, int) { describe_block(blocks_[block], &columns_[0], layout_, lanes); });
    constexpr Index words_a_task = 256;  // whose lanes stay in the cache while they are filled
    const Index ranges = ceil_div(layout_.words(), words_a_task);
    workers.run(size_of(blocks_) * ranges, [&](Index task, int) {
      const Index first = task % ranges * words_a_task;
      fill_words(blocks_[task / ranges], &columns_[0], layout_, workers.instruction_set(), first,
                 std::min(first + words_a_task, layout_.words()));
    });
  }

  /// Moves progress on to `until`.
  ScanResult run(double until) {
    ScanResult result;
    result.tests = tests_;
    result.partners.resize(table_columns_);
    if (plan_->triples) {
      const std::vector<PositionRun> batches = batches_of(longest_batch());
      run_tasks(columns_.size(), until, [&](Index first, int worker) {
        for (const PositionRun& batch : batches) {
          if (batch.last > first + 1) scan({std::max(batch.first, first + 1), batch.last}, first, worker);
        }
      });
    } else {
      constexpr Index enough_tasks = 64;
      const std::vector<PositionRun> batches =
          batches_of(std::clamp<Index>(columns_.pivot_count() / enough_tasks, 1, longest_batch()));
      run_tasks(size_of(batches), until, [&](Index task, int worker) { scan(batches[task], -1, worker); });
    }
    for (const Scanner& scanner : scanners_) {
      for (Index position = 0; position < size_of(scanner.partners()); ++position) {
        result.partners[columns_.column(position)].take_in(scanner.partners()[position]);
      }
    }
    result.shortlist = shortlist_.sorted(*workers_);
    return result;
  }

 private:
  /// Tasks shrink with their number. Taking them from both ends in turn keeps progress even.
  template <class Body>
  void run_tasks(Index count, double until, const Body& body) {
    const Index own = ceil_div(std::max<Index>(count - plan_->part, 0), plan_->parts);
    const auto run_task = [&](Index turn, int worker) {
      body(plan_->part + (turn % 2 == 0 ? turn / 2 : own - 1 - turn / 2) * plan_->parts, worker);
    };
    workers_->run(own, run_task, until);
  }

  /// The pivots of a batch meet a block while it is in the cache. Cancelling waits for that.
  [[nodiscard]] Index longest_batch() const {
    constexpr Index most_pivots = 128;
    constexpr Index most_words = 1 << 18;
    return std::min(most_pivots, ceil_div(most_words, layout_.words()));
  }

  /// They do not depend on the processor, so that parts are the same on any.
  [[nodiscard]] std::vector<PositionRun> batches_of(Index pivots) const {
    std::vector<PositionRun> batches;
    for (const PositionRun& run : columns_.runs()) {
      for (Index first = run.first; first < std::min(run.last, columns_.pivot_count()); first += pivots) {
        batches.push_back({first, std::min(first + pivots, run.last)});
      }
    }
    return batches;
  }

  void scan(PositionRun batch, Index joined_with, int worker) {
    scanners_[worker].scan(batch, joined_with, [&] { workers_->poll(worker); });
  }

  const ScanPlan* plan_;
  Workers* workers_;
  Index table_columns_;
  BitmapLayout layout_;
  ScannedColumns columns_;
  double tests_;
  Shortlist shortlist_;
  std::vector<LaneBlock> blocks_;
  PartnerStrengths strengths_;
  std::vector<Scanner> scanners_;
};

}  // namespace relieve::detail
