// Sets of rows: groups, plain samples, and the strata that samples and folds keep in proportion.
#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "relieve/random.hpp"
#include "relieve/scores.hpp"

namespace relieve::detail {

using RowLists = std::vector<std::vector<Index>>;

/// The rows that hold each number, by ascending number.
inline RowLists rows_by_number(const std::vector<int>& numbers) {
  std::map<int, std::vector<Index>> rows;
  for (Index row = 0; row < size_of(numbers); ++row) rows[numbers[row]].push_back(row);
  RowLists lists;
  lists.reserve(rows.size());
  for (auto& entry : rows) lists.push_back(std::move(entry.second));
  return lists;
}

/// The rows by group if there are groups, then by time if there are times, and otherwise as they stand.
inline std::vector<Index> rows_in_time(const Features& table) {
  const RowNotes& notes = table.row_notes();
  const bool is_in_order = !notes.times || std::is_sorted(notes.times->begin(), notes.times->end());
  std::vector<Index> rows =
      is_in_order ? first_numbers(table.rows()) : ascending_order(notes.times->data(), table.rows());
  if (notes.are_groups_blocks) return rows;
  if (const std::vector<int> groups = table.groups(); !groups.empty())
    std::stable_sort(rows.begin(), rows.end(), [&](Index a, Index b) { return groups[a] < groups[b]; });
  return rows;
}

/// Up to `most` of the numbers below `count`, evenly spaced.
inline std::vector<Index> evenly_spaced(Index count, Index most) {
  std::vector<Index> numbers(std::min(count, most));
  for (Index at = 0; at < size_of(numbers); ++at) numbers[at] = at * count / size_of(numbers);
  return numbers;
}

/// `count` of the rows at random, in ascending order, or all if there are no more.
inline std::vector<Index> sampled_rows(Index rows, Index count, std::uint64_t seed) {
  if (rows <= count) return first_numbers(rows);
  Random random(seed);
  std::vector<Index> chosen;
  for (Index row = 0; size_of(chosen) < count; ++row) {
    if (random.below(rows - row) < count - size_of(chosen)) chosen.push_back(row);
  }
  return chosen;
}

/// The rows of each class, or of each decile of a regression target, where equal values stay together. No
/// stratum is empty.
inline RowLists sampling_strata(const Target& target) {
  constexpr Index tenths = 10;
  RowLists strata(target.is_classes() ? target.class_count() : tenths);
  for (Index row = 0; row < size_of(target.codes()); ++row) strata[target.codes()[row]].push_back(row);
  const std::vector<double>& values = target.values();
  const std::vector<Index> order = ascending_order(values.data(), size_of(values));
  for (Index first = 0, last = 0; first < size_of(order); first = last) {
    while (last < size_of(order) && values[order[last]] == values[order[first]]) ++last;
    std::vector<Index>& stratum = strata[(first + last - 1) * tenths / (2 * size_of(order))];
    stratum.insert(stratum.end(), order.begin() + first, order.begin() + last);
  }
  const auto is_empty = [](const std::vector<Index>& stratum) { return stratum.empty(); };
  strata.erase(std::remove_if(strata.begin(), strata.end(), is_empty), strata.end());
  return strata;
}

}  // namespace relieve::detail
