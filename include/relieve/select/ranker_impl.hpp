// The definitions for ranker.hpp.
#pragma once

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

#include "relieve/information/selectors.hpp"
#include "relieve/relief/relieff.hpp"
#include "relieve/relief/rrelieff.hpp"
#include "relieve/select/ranker.hpp"

namespace relieve {
namespace detail {

inline Eigen::VectorXd default_scores(const Features& table, const Target& target,
                                      const Execution& execution) {
  ReliefOptions options;
  static_cast<Execution&>(options) = execution;
  return (target.is_classes() ? relieff(table, target, options) : rrelieff(table, target, options)).weights;
}

inline std::vector<bool> flags_of(const std::vector<Index>& columns, Index count, std::string_view what) {
  std::vector<bool> flags(count);
  for (const Index column : columns) {
    require_in_range(column, count, what);
    flags[column] = true;
  }
  return flags;
}

inline Ranking rank_greedily(const Features& table, const Target& target, Criterion criterion, Index depth,
                             InformationOptions options, const Execution& execution) {
  std::vector<bool> placed = flags_of(options.excluded, table.cols(), "excluded column");
  const Index available = std::count(placed.begin(), placed.end(), false);
  static_cast<Execution&>(options) = execution;
  const Index count = std::max({std::min(depth, available), size_of(options.forced), Index{1}});
  const Picks picks = pick(table, target, criterion, count, options);

  Ranking ranking{picks.features, picks.column_relevance, picks};
  for (Index at = 0; at < size_of(picks.features); ++at) {
    ranking.scores[picks.features[at]] = picks.scores[at];
    placed[picks.features[at]] = true;
  }
  for (const Index column : ranking_of(picks.column_relevance)) {
    if (!placed[column]) ranking.columns.push_back(column);
  }
  return ranking;
}

}  // namespace detail

RELIEVE_INLINE Ranker::Ranker() : scorer_(detail::default_scores) {}

RELIEVE_INLINE Ranking Ranker::rank(const Features& table, const Target& target, Index depth,
                                    const Execution& execution) const {
  detail::require_usable(table, target);
  if (criterion_) return detail::rank_greedily(table, target, *criterion_, depth, options_, execution);
  Eigen::VectorXd scores = detail::score_with(scorer_, table, target, execution);
  return {ranking_of(scores), std::move(scores)};
}

RELIEVE_INLINE Ranker Ranker::after(const Preparation& preparation) const {
  if (options_.forced.empty() && options_.excluded.empty()) return *this;
  const std::vector<PreparedColumn>& columns = preparation.columns();
  const std::vector<bool> excluded =
      detail::flags_of(options_.excluded, preparation.source_count(), "excluded column");
  Ranker moved = *this;
  moved.options_.excluded.clear();
  std::vector<Index> place_of(preparation.source_count(), -1);
  for (Index j = 0; j < detail::size_of(columns); ++j) {
    const auto& [first, second] = columns[j];
    if (!second) place_of[first.source] = j;
    if (excluded[first.source] || (second && excluded[second->source])) moved.options_.excluded.push_back(j);
  }
  for (Index& column : moved.options_.forced) {
    detail::require_in_range(column, preparation.source_count(), "forced column");
    detail::require(place_of[column] >= 0, "column ", column, " is forced, and the preparation drops it");
    column = place_of[column];
  }
  return moved;
}

}  // namespace relieve
