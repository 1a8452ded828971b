// Whether one column all but gives the target away.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "relieve/detail/automatic/single_columns.hpp"
#include "relieve/detail/sampling/strata.hpp"

namespace relieve::detail {

/// The rows that the column's values put in the wrong class: those outvoted among rows of the same value, and
/// for numbers one for each two changes of class along the sorted values, beyond the changes that must be.
inline double misplaced_rows(const Eigen::VectorXd& cells, bool is_categorical, const Target& target) {
  const std::vector<Index> order = ascending_order(cells.data(), cells.size());
  const auto is_tied = [&](Index a, Index b) {
    return cells[order[a]] == cells[order[b]] || std::isnan(cells[order[a]]);
  };
  std::vector<Index> votes(target.class_count());
  Index outvoted = 0;
  Index changes = 0;
  for (Index first = 0, last = 0, previous = -1; first < size_of(order); first = last) {
    int winner = target.codes()[order[first]];
    for (; last < size_of(order) && is_tied(first, last); ++last) {
      const int code = target.codes()[order[last]];
      if (std::pair(++votes[code], code) > std::pair(votes[winner], winner)) winner = code;
    }
    outvoted += last - first - votes[winner];
    changes +=
        static_cast<Index>(winner != std::exchange(previous, winner) && !std::isnan(cells[order[first]]));
    for (Index at = first; at < last; ++at) votes[target.codes()[order[at]]] = 0;
  }
  const Index needless_changes = is_categorical ? 0 : std::max<Index>(changes - target.class_count(), 0);
  return static_cast<double>(outvoted) + static_cast<double>(needless_changes) / 2;
}

/// For a column that has passed its test alone.
inline bool gives_target_away(const Features& table, Index column, const Target& target,
                              const SingleColumnTest& alone) {
  constexpr double least_correlation = 0.99;
  constexpr double most_misplaced = 0.02;       // of the rows that guessing the commonest class gets wrong
  constexpr double least_entropy_share = 0.25;  // below it, the column is not worth sorting
  if (!target.is_classes()) return std::abs(alone.trend.correlation) >= least_correlation;
  const auto rows = static_cast<double>(target.size());
  double entropy = 0;
  for (const Index size : target.class_sizes()) entropy -= x_log_x(static_cast<double>(size) / rows);
  const auto commonest =
      static_cast<double>(*std::max_element(target.class_sizes().begin(), target.class_sizes().end()));
  if (alone.information < least_entropy_share * entropy) return false;
  const auto has_few_misplaced = [&](const Features& cells, const Target& labels) {
    return misplaced_rows(cells.column(0), cells.is_categorical(0), labels) <=
           most_misplaced * (rows - commonest);
  };
  // A tenth of the rows has too many misplaced only if all have, and that spares sorting most long columns.
  constexpr Index long_table = 50'000;
  const Features cells = table.take_columns({column});
  if (target.size() > long_table) {
    const std::vector<Index> tenth = evenly_spaced(target.size(), target.size() / 10);
    if (!has_few_misplaced(cells.take_rows(tenth), target.take_rows(tenth))) return false;
  }
  return has_few_misplaced(cells, target);
}

}  // namespace relieve::detail
