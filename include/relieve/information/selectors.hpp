// Picking columns one at a time by mutual information: mRMR and its family.
#pragma once

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

#include "relieve/information/greedy.hpp"

namespace relieve {

/// As a count of picks: every column that is not excluded.
inline constexpr Index all_columns = std::numeric_limits<Index>::max();

namespace detail {

/// For each column, whether it is neither forced nor excluded.
inline std::vector<bool> free_columns(Index columns, const InformationOptions& options) {
  std::vector<bool> is_free(columns, true);
  for (const Index column : options.forced) {
    require_in_range(column, columns, "forced column");
    require(is_free[column], "column ", column, " is forced twice");
    is_free[column] = false;
  }
  for (const Index column : options.excluded) {
    require_in_range(column, columns, "excluded column");
    require(is_free[column], "column ", column, " is both forced and excluded");
  }
  for (const Index column : options.excluded) is_free[column] = false;
  return is_free;
}

inline Index pickable(const std::vector<bool>& is_free, const InformationOptions& options) {
  return std::count(is_free.begin(), is_free.end(), true) + size_of(options.forced);
}

}  // namespace detail

/// Picks `count` columns, or `all_columns`: the forced ones, and then each time the one of highest score.
/// Scores that are equal but for rounding go to the lower column.
inline Picks pick(const Features& table, const Target& target, Criterion criterion, Index count,
                  const InformationOptions& options = {}) {
  detail::require_usable(table, target);
  detail::require_valid(options, table.rows());
  const std::vector<bool> is_free = detail::free_columns(table.cols(), options);
  const Index most = detail::pickable(is_free, options);
  detail::require(most > 0, "every column is excluded");
  if (count == all_columns) count = most;
  detail::require(count >= 1, "the number of picks must be 1 or more, not ", count);
  detail::require(count <= most, "cannot pick ", count, " columns from ", most,
                  options.excluded.empty() ? "" : " that are not excluded");
  detail::require(detail::size_of(options.forced) <= count, options.forced.size(),
                  " columns are forced, but the number of picks is ", count);

  detail::TargetJob job(table, target, options, criterion == Criterion::mim ? 1 : count);
  if (criterion == Criterion::mim)
    return detail::pick_by_relevance(job.relevance, options.forced, is_free, count);
  return detail::Greedy(job, detail::Rule(criterion, options, table.rows()), is_free, count)
      .run(options.forced);
}

inline Picks mim(const Features& table, const Target& target, Index count,
                 const InformationOptions& options = {}) {
  return pick(table, target, Criterion::mim, count, options);
}

inline Picks mrmr(const Features& table, const Target& target, Index count,
                  const InformationOptions& options = {}) {
  return pick(table, target, Criterion::mrmr, count, options);
}

inline Picks mrmr_quotient(const Features& table, const Target& target, Index count,
                           const InformationOptions& options = {}) {
  return pick(table, target, Criterion::mrmr_quotient, count, options);
}

inline Picks jmi(const Features& table, const Target& target, Index count,
                 const InformationOptions& options = {}) {
  return pick(table, target, Criterion::jmi, count, options);
}

inline Picks jmim(const Features& table, const Target& target, Index count,
                  const InformationOptions& options = {}) {
  return pick(table, target, Criterion::jmim, count, options);
}

inline Picks cmim(const Features& table, const Target& target, Index count,
                  const InformationOptions& options = {}) {
  return pick(table, target, Criterion::cmim, count, options);
}

inline Picks disr(const Features& table, const Target& target, Index count,
                  const InformationOptions& options = {}) {
  return pick(table, target, Criterion::disr, count, options);
}

/// A criterion as a `Scorer`. MIM scores a column by its relevance. The others make up to `count` picks and
/// score the last 1, the one before it 2 and so on; columns not picked follow in [0, 1), by relevance.
inline Scorer information_scorer(Criterion criterion, InformationOptions options = {},
                                 Index count = all_columns) {
  return [criterion, options = std::move(options), count](const Features& table, const Target& target,
                                                          const Execution& execution) -> Eigen::VectorXd {
    InformationOptions own = options;
    static_cast<Execution&>(own) = execution;
    const Index most = detail::pickable(detail::free_columns(table.cols(), own), own);
    const Picks picks = pick(table, target, criterion, std::min(count, most), own);
    Eigen::VectorXd scores = picks.column_relevance;
    for (const Index column : own.excluded) scores[column] = 0;
    if (criterion == Criterion::mim && own.forced.empty()) return scores;
    for (double& score : scores) score /= 1 + score;
    auto next = static_cast<double>(picks.features.size());
    for (const Index column : picks.features) scores[column] = next--;
    return scores;
  };
}

}  // namespace relieve
