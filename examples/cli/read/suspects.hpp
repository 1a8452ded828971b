// Signs that a column is not the measurement it is taken for. Each test stops at the first cell against it.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "cells.hpp"
#include "relieve/core/target.hpp"

namespace relieve::cli::reading {

/// Whole numbers that only rise, or consecutive ones in any order.
inline bool looks_like_row_numbers(const double* cells, Index rows) {
  if (rows < 8 || !std::all_of(cells, cells + rows, is_whole)) return false;
  if (std::adjacent_find(cells, cells + rows, std::greater_equal<>()) == cells + rows) return true;
  std::vector<bool> seen(2 * rows);
  for (Index row = 0; row < rows; ++row) {
    const double offset = cells[row] - cells[0];
    if (std::abs(offset) >= static_cast<double>(rows)) return false;
    if (seen[static_cast<Index>(offset) + rows]) return false;
    seen[static_cast<Index>(offset) + rows] = true;
  }
  const auto [lowest, highest] = std::minmax_element(cells, cells + rows);
  return *highest - *lowest + 1 == static_cast<double>(rows);
}

/// Whether the column has one value for each class, and a different one.
inline bool renames_classes(const double* cells, const Target& target) {
  std::vector<double> values(target.class_count(), detail::missing);
  for (Index row = 0; row < target.size(); ++row) {
    double& value = values[target.codes()[row]];
    if (std::isnan(value)) value = cells[row];
    if (value != cells[row]) return false;
  }
  std::sort(values.begin(), values.end());
  return std::adjacent_find(values.begin(), values.end()) == values.end();
}

/// Whether the column is the amounts in some other unit. They are lowest in row `low` and highest in `high`.
inline bool rescales_amounts(const double* cells, const std::vector<double>& amounts, Index low, Index high) {
  for (Index row = 0; row < detail::size_of(amounts); ++row) {
    const double share = (amounts[row] - amounts[low]) / (amounts[high] - amounts[low]);
    const double gap = std::abs((cells[row] - cells[low]) / (cells[high] - cells[low]) - share);
    if (std::isnan(gap) || gap > 1e-4) return false;
  }
  return true;
}

/// A test of whether a column says just what the target says. The target must outlive it.
inline std::function<bool(const double*)> copy_detector(const Target& target) {
  if (target.is_classes()) return [&](const double* cells) { return renames_classes(cells, target); };
  const std::vector<double>& amounts = target.values();
  const auto ends = std::minmax_element(amounts.begin(), amounts.end());
  return [&amounts, low = ends.first - amounts.begin(), high = ends.second - amounts.begin()](
             const double* cells) { return rescales_amounts(cells, amounts, low, high); };
}

}  // namespace relieve::cli::reading
