// Scores in column order, and the ranking that follows from them.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

#include "relieve/core/execution.hpp"
#include "relieve/core/target.hpp"

namespace relieve {

/// Any way to score columns: one score a column, higher meaning better.
/// It may be called from several threads at once, and should pass `execution` on to library calls.
using Scorer = std::function<Eigen::VectorXd(const Features&, const Target&, const Execution& execution)>;

namespace detail {

/// 0, 1, ..., count - 1.
inline std::vector<Index> first_numbers(Index count) {
  std::vector<Index> numbers(count);
  std::iota(numbers.begin(), numbers.end(), Index{0});
  return numbers;
}

inline std::vector<Index> sorted_distinct(std::vector<Index> numbers) {
  std::sort(numbers.begin(), numbers.end());
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
  return numbers;
}

/// Calls the scorer and checks what it returns.
inline Eigen::VectorXd score_with(const Scorer& scorer, const Features& table, const Target& target,
                                  const Execution& execution) {
  require(static_cast<bool>(scorer), "the scorer is empty");
  Eigen::VectorXd scores = scorer(table, target, execution);
  require(scores.size() == table.cols(), "the scorer gave ", scores.size(), " scores for ", table.cols(),
          " columns");
  return scores;
}

}  // namespace detail

/// Column numbers from the highest score down. Ties go to the lower column, and NaN comes last.
inline std::vector<Index> ranking_of(const Eigen::VectorXd& scores) {
  std::vector<Index> columns = detail::first_numbers(scores.size());
  std::sort(columns.begin(), columns.end(), [values = scores.data()](Index a, Index b) {
    if (std::isnan(values[a]) != std::isnan(values[b])) return std::isnan(values[b]);
    return values[a] > values[b] || (!(values[a] < values[b]) && a < b);
  });
  return columns;
}

namespace detail {

/// The places of `count` values from the lowest up. Ties go to the lower place.
inline std::vector<Index> ascending_order(const double* values, Index count) {
  Eigen::VectorXd negated(count);
  for (Index at = 0; at < count; ++at) negated[at] = -values[at];
  return ranking_of(negated);
}

}  // namespace detail
}  // namespace relieve
