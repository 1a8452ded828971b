// The steps that prepare a table, and what they learn about one column.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <vector>

#include "relieve/core/errors.hpp"
#include "relieve/prepare/scales.hpp"

namespace relieve {

/// What replaces a numeric column's missing cells. Unless it is `none`, a categorical column gets its mode.
enum class Fill {
  none,
  median,
  mode,  ///< the commonest value, and the least of several
};

/// Where a numeric column is cut off. A column that this would make constant, such as a rare flag, is not.
enum class Clipping {
  none,
  quantile,  ///< at the quantiles `clip_quantile` and 1 - `clip_quantile`
  mad,       ///< `clip_deviations` from the median, a deviation being 1.4826 median absolute deviations
};

/// The steps of a `Preparation`, in the order in which they run. By default there are none.
struct PreparationSteps {
  /// Drops the columns with fewer than two distinct known values.
  bool drop_constant = false;
  /// Drops the columns in which more than this share of the cells is missing.
  double max_missing = 1;
  Fill fill = Fill::none;
  Clipping clipping = Clipping::none;
  double clip_quantile = 0.01;
  double clip_deviations = 3;
  /// Takes log(1 + x) of numeric cells, and -log(1 - x) of negative ones.
  bool log1p = false;
  /// Adds the square of each numeric column.
  bool squares = false;
  /// Adds the product of each pair of numeric columns.
  bool products = false;
};

/// What is done to the cells of one source column.
struct ColumnRecipe {
  Index source = 0;
  bool categorical = false;
  bool log1p = false;
  /// Replaces missing cells; NaN leaves them missing.
  double fill = detail::missing;
  double low = -detail::infinity;
  double high = detail::infinity;

  [[nodiscard]] bool changes_cells() const {
    return log1p || !std::isnan(fill) || std::isfinite(low) || std::isfinite(high);
  }

  double operator()(double cell) const {
    cell = std::clamp(std::isnan(cell) ? fill : cell, low, high);
    return log1p ? std::copysign(std::log1p(std::abs(cell)), cell) : cell;
  }
};

namespace detail {

/// The nearest finite number. NaN stays NaN.
inline double within_doubles(double value) {
  return std::clamp(value, std::numeric_limits<double>::lowest(), std::numeric_limits<double>::max());
}

inline void require_valid(const PreparationSteps& steps) {
  require(steps.max_missing >= 0 && steps.max_missing <= 1, "max_missing must be from 0 to 1, not ",
          steps.max_missing);
  require(steps.clip_quantile >= 0 && steps.clip_quantile < 0.5,
          "clip_quantile must be at least 0 and below 0.5, not ", steps.clip_quantile);
  require(steps.clip_deviations > 0 && std::isfinite(steps.clip_deviations),
          "clip_deviations must be a finite number above 0, not ", steps.clip_deviations);
}

inline bool learns_from_cells(const PreparationSteps& steps) {
  return steps.drop_constant || steps.max_missing < 1 || steps.fill != Fill::none ||
         steps.clipping != Clipping::none;
}

/// The commonest of the cells, which get sorted.
inline double mode_of(std::vector<double>& cells) {
  std::sort(cells.begin(), cells.end());
  double mode = cells[0];
  Index most = 0;
  for (Index first = 0, last = 0; first < size_of(cells); first = last) {
    while (last < size_of(cells) && cells[last] == cells[first]) ++last;
    if (last - first <= most) continue;
    most = last - first;
    mode = cells[first];
  }
  return mode;
}

/// The bounds for known cells, which get overwritten.
inline CellBounds clipping_bounds(std::vector<double>& cells, const PreparationSteps& steps) {
  if (steps.clipping == Clipping::quantile) {
    return {quantile(cells, steps.clip_quantile), quantile(cells, 1 - steps.clip_quantile)};
  }
  constexpr double deviations_per_mad = 1.4826;  // of a normal distribution
  const double median = quantile(cells, 0.5);
  for (double& cell : cells) cell = within_doubles(std::abs(cell - median));
  const double reach = quantile(cells, 0.5) * deviations_per_mad * steps.clip_deviations;
  return {median - reach, median + reach};
}

/// Completes a recipe from the known cells, which get overwritten. False if the column is to be dropped.
inline bool learn_recipe(ColumnRecipe& recipe, std::vector<double>& known, Index rows,
                         const PreparationSteps& steps) {
  const CellBounds range = bounds_of(known.data(), size_of(known));
  const double missing_share = static_cast<double>(rows - size_of(known)) / static_cast<double>(rows);
  if ((steps.drop_constant && range.low >= range.high) || missing_share > steps.max_missing) return false;
  if (known.empty()) return true;
  if (steps.fill != Fill::none) {
    recipe.fill = recipe.categorical || steps.fill == Fill::mode ? mode_of(known) : quantile(known, 0.5);
  }
  if (steps.clipping == Clipping::none || recipe.categorical) return true;
  if (const CellBounds bounds = clipping_bounds(known, steps); bounds.low < bounds.high) {
    recipe.low = bounds.low;
    recipe.high = bounds.high;
  }
  return true;
}

}  // namespace detail
}  // namespace relieve
