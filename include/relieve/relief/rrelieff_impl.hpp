// The rule of RReliefF.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "relieve/relief/engine.hpp"
#include "relieve/relief/rrelieff.hpp"

namespace relieve {
namespace detail {

/// Sums of differences in the target between a row and all the rows of a point, as shares of its range.
class TargetGaps {
 public:
  TargetGaps(const Target& target, const Points& points)
      : points_(&points), values_(tamed_amounts(target)), sorted_(values_.size()), sums_(values_.size()) {
    const CellBounds bounds = bounds_of(values_.data(), size_of(values_));
    for (double& value : values_) value = (value - bounds.low) / (bounds.high - bounds.low);
    for (Index member = 0; member < size_of(sorted_); ++member) {
      sorted_[member] = values_[points.members()[member]];
    }
    for (Index point = 0; point < points.size(); ++point) {
      if (points[point].count == 1) continue;
      const auto first = sorted_.begin() + points[point].first;
      std::sort(first, first + points[point].count);
      std::partial_sum(first, first + points[point].count, sums_.begin() + points[point].first);
    }
  }

  [[nodiscard]] double to_row(Id row, Id other) const { return std::abs(values_[row] - values_[other]); }

  [[nodiscard]] double to_point(Id row, Id point) const {
    const double value = values_[row];
    const Index count = (*points_)[point].count;
    const double* sorted = &sorted_[(*points_)[point].first];
    if (count == 1) return std::abs(value - *sorted);
    const auto sum_of_least = [&](Index rows) {
      return rows > 0 ? sums_[(*points_)[point].first + rows - 1] : 0;
    };
    const Index below = std::lower_bound(sorted, sorted + count, value) - sorted;
    const Index not_above = std::upper_bound(sorted + below, sorted + count, value) - sorted;
    return (value * static_cast<double>(below) - sum_of_least(below)) +
           (sum_of_least(count) - sum_of_least(not_above) - value * static_cast<double>(count - not_above));
  }

 private:
  const Points* points_;
  std::vector<double> values_;
  std::vector<double> sorted_;  ///< by member, ascending within each point
  std::vector<double> sums_;    ///< running sums of `sorted_` within each point
};

/// A neighbour is a miss as far as its target differs, and a hit for the rest.
inline Totals rrelieff_totals(const Job& job) {
  require(!job.target.is_classes(), "this method needs amounts; for classes there is relieff");
  Engine engine(job, job.search_request());
  const TargetGaps gaps(job.target, engine.points());
  const Id* members = engine.points().members();
  return engine.run([&](const Batch& batch, Hand& hand) {
    const NeighborLists& lists = hand.finder.find({0});
    for (int lane = 0; lane < batch.count; ++lane) {
      const Query& query = batch.queries[lane];
      const auto add = [&](Id other, Id copies, double share, auto gap_from) {
        double apart = 0;
        for (Id member = query.first; member < query.first + query.count; ++member) {
          apart += job.times[members[member]] * gap_from(members[member]);
        }
        const double miss = share * apart;
        const double hit = share * (static_cast<double>(query.times) * copies - apart);
        hand.ledger.add(query, other, miss, hit);
        hand.ledger.add_mass(miss, hit);
      };
      const Neighbors& found = lists[lane];
      for (Index at = 0; at < found.sure_count; ++at) {
        add(found.sure_rows[at], 1, found.sure_share,
            [&](Id row) { return gaps.to_row(row, found.sure_rows[at]); });
      }
      for (const Neighbor& near : found.others) {
        add(engine.points()[near.point].row, near.copies, near.share,
            [&](Id row) { return gaps.to_point(row, near.point); });
      }
    }
  });
}

}  // namespace detail

RELIEVE_INLINE ReliefResult rrelieff(const Features& table, const Amounts& values,
                                     const ReliefOptions& options) {
  return detail::finish(detail::rrelieff_totals({table, values, options}));
}

}  // namespace relieve
