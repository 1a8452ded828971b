// Least squares on discretized columns: how much of a response one column explains, and taking that away.
#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <utility>
#include <vector>

#include "relieve/detail/automatic/response.hpp"
#include "relieve/detail/base/workers.hpp"
#include "relieve/detail/contingency/g_test.hpp"

namespace relieve::detail {

/// A response's sums, and the rows, at each level.
struct LevelSums {
  LevelSums(Index levels, Index response_width)
      : width(response_width), sizes(levels), sums(levels * response_width) {}

  /// Of the rows from `first` to `last`, or of all. `level_of(row)` is below `levels`.
  template <class LevelOf>
  LevelSums(const Response& response, Index levels, const LevelOf& level_of, Index first = 0,
            Index last = std::numeric_limits<Index>::max())
      : LevelSums(levels, response.width) {
    const double* values = response.values.data();
    for (Index row = first, end = std::min(last, response.rows()); row < end; ++row) {
      const Index level = level_of(row);
      ++sizes[level];
      if (width == 1) sums[level] += values[row];
      for (Index part = 0; width > 1 && part < width; ++part)
        sums[level * width + part] += values[row * width + part];
    }
  }

  void add(const LevelSums& other) {
    for (Index level = 0; level < size_of(sizes); ++level) sizes[level] += other.sizes[level];
    for (Index at = 0; at < size_of(sums); ++at) sums[at] += other.sums[at];
  }

  [[nodiscard]] LevelSums merged(const Merging& merging) const {
    LevelSums coarse(merging.levels.count(), width);
    for (Index level = 0; level < size_of(sizes); ++level) {
      coarse.sizes[merging.to[level]] += sizes[level];
      for (Index part = 0; part < width; ++part)
        coarse.sums[merging.to[level] * width + part] += sums[level * width + part];
    }
    return coarse;
  }

  /// The sum of squares that the levels' means explain, with its degrees of freedom.
  [[nodiscard]] Deviance explained() const {
    Deviance found{0, -1};
    for (Index level = 0; level < size_of(sizes); ++level) {
      if (sizes[level] == 0) continue;
      const double* own = &sums[level * width];
      found.statistic += std::inner_product(own, own + width, own, 0.0) / sizes[level];
      ++found.freedom;
    }
    return found;
  }

  Index width;
  std::vector<Count> sizes;
  std::vector<double> sums;
};

/// A residual of one number a row in bins of equal width, and its mean in each. Quantile bins would straddle
/// the gap between two classes, and so turn the small differences that the model made into large ones.
inline std::pair<Discrete, std::vector<double>> binned(const Response& residual) {
  constexpr Index bins = 48;
  const auto [lowest, highest] = std::minmax_element(residual.values.begin(), residual.values.end());
  const double low = *lowest;
  const double scale = *highest > low ? (bins - 1) / (*highest - low) : 0;
  Discrete rounded{{{}, LevelKind::bins}, std::vector<Level>(residual.values.size())};
  const LevelSums all(residual, bins, [&](Index row) {
    return rounded.of_row[row] = static_cast<Level>(static_cast<int>((residual.values[row] - low) * scale));
  });
  std::vector<double> means;
  std::array<Level, bins> level_of{};
  for (Index bin = 0; bin < bins; ++bin) {
    if (all.sizes[bin] == 0) continue;
    level_of[bin] = static_cast<Level>(means.size());
    means.push_back(all.sums[bin] / all.sizes[bin]);
    rounded.levels.sizes.push_back(all.sizes[bin]);
  }
  for (Level& level : rounded.of_row) level = level_of[level];
  return {std::move(rounded), std::move(means)};
}

/// One column's term in an additive model: a line in its normal scores, or a mean for each of its bins,
/// whichever explains more beyond chance.
class AdditiveTerm {
 public:
  /// `column` has the response's rows, and must outlive the term.
  explicit AdditiveTerm(const Discrete& column)
      : column_(&column),
        bins_(merge_levels(column.levels, {column.of_row.size() < 500 ? 4 : 8, most_categories})),
        scores_(column.levels.is_ordered() ? normal_scores(column.levels) : std::vector<double>()) {}

  /// The sum of squares that the term would explain, less chance. `variance` is the residual's, for a row.
  [[nodiscard]] double gain(const Response& residual, double variance) const {
    const LevelSums sums = sums_of(residual, 0, residual.rows());
    return std::max({line_gain(sums, variance), bins_gain(sums, variance), 0.0});
  }

  /// Fits the term, and takes `share` of it from the residual.
  void subtract_from(Response& residual, double share, Workers& workers) const {
    constexpr Index rows_a_task = 65'536;
    const Index width = residual.width;
    double* const values = residual.values.data();
    std::vector<LevelSums> sums(ceil_div(residual.rows(), rows_a_task), {column_->levels.count(), width});
    std::vector<double> squares(sums.size());
    workers.run_ranges(residual.rows(), rows_a_task, [&](Index first, Index last, int) {
      sums[first / rows_a_task] = sums_of(residual, first, last);
      squares[first / rows_a_task] =
          std::inner_product(values + first * width, values + last * width, values + first * width, 0.0);
    });
    for (Index task = 1; task < size_of(sums); ++task) sums[0].add(sums[task]);
    const std::vector<double> fitted = fitted_values(
        sums[0], std::accumulate(squares.begin(), squares.end(), 0.0) / static_cast<double>(residual.rows()));
    workers.run_ranges(residual.rows(), rows_a_task, [&](Index first, Index last, int) {
      for (Index row = first; row < last; ++row) {
        for (Index part = 0; part < width; ++part)
          values[row * width + part] -= share * fitted[column_->of_row[row] * width + part];
      }
    });
  }

 private:
  static constexpr Index most_categories = 64;

  /// For each level, in the layout of the sums.
  [[nodiscard]] std::vector<double> fitted_values(const LevelSums& sums, double variance) const {
    constexpr double prior_rows = 2;  // which pull a small level's mean toward 0
    const LevelSums by_bin = sums.merged(bins_);
    const bool is_line = line_gain(sums, variance) >= bins_gain(sums, variance);
    const Index width = sums.width;
    std::vector<double> fitted(sums.sums.size());
    for (Index part = 0; part < width; ++part) {
      const double slope = is_line ? product_with_scores(sums, part) / squared_scores(sums) : 0;
      for (Index level = 0; level < size_of(sums.sizes); ++level) {
        const Level bin = bins_.to[level];
        fitted[level * width + part] =
            is_line ? slope * scores_[level]
                    : by_bin.sums[bin * width + part] / (by_bin.sizes[bin] + prior_rows);
      }
    }
    return fitted;
  }

  [[nodiscard]] LevelSums sums_of(const Response& residual, Index first, Index last) const {
    const Level* of_row = column_->of_row.data();
    return {residual, column_->levels.count(), [of_row](Index row) { return of_row[row]; }, first, last};
  }

  [[nodiscard]] double squared_scores(const LevelSums& sums) const {
    double squares = 0;
    for (Index level = 0; level < size_of(scores_); ++level)
      squares += sums.sizes[level] * scores_[level] * scores_[level];
    return squares;
  }

  [[nodiscard]] double product_with_scores(const LevelSums& sums, Index part) const {
    double product = 0;
    for (Index level = 0; level < size_of(scores_); ++level)
      product += sums.sums[level * sums.width + part] * scores_[level];
    return product;
  }

  [[nodiscard]] double line_gain(const LevelSums& sums, double variance) const {
    const double squares = squared_scores(sums);
    if (!(squares > 0)) return -infinity;
    double gain = -variance;
    for (Index part = 0; part < sums.width; ++part)
      gain += std::pow(product_with_scores(sums, part), 2) / squares;
    return gain;
  }

  /// Bins win by chance more often than a line does, so they are charged somewhat more than their mean.
  [[nodiscard]] double bins_gain(const LevelSums& sums, double variance) const {
    const Deviance found = sums.merged(bins_).explained();
    return found.statistic -
           variance * found.freedom * (1 + 0.5 / std::sqrt(static_cast<double>(sums.width)));
  }

  const Discrete* column_;
  Merging bins_;
  std::vector<double> scores_;
};

}  // namespace relieve::detail
