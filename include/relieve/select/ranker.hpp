// What ranks the columns: any scorer, or a greedy information method.
#pragma once

#include <algorithm>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "relieve/core/scores.hpp"
#include "relieve/information/selectors.hpp"
#include "relieve/prepare/preparation.hpp"
#include "relieve/relief/relieff.hpp"
#include "relieve/relief/rrelieff.hpp"

namespace relieve {

struct Ranking {
  /// Column numbers, best first. A greedy method's picks are followed by the other columns, by relevance, and
  /// its excluded columns are left out.
  std::vector<Index> columns;
  /// One a column. For a greedy method, a pick's criterion and any other column's relevance.
  Eigen::VectorXd scores;
};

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

}  // namespace detail

/// A `Scorer`, anything that converts to one, or a `Criterion` converts to it.
class Ranker {
 public:
  /// ReliefF for classes and RReliefF for amounts, with their default options.
  Ranker() : scorer_(detail::default_scores) {}

  template <class Score, class = std::enable_if_t<std::is_convertible_v<Score, Scorer>>>
  Ranker(Score score) : scorer_(std::move(score)) {}  // NOLINT(*-explicit-*)

  Ranker(Criterion criterion, InformationOptions options = {})  // NOLINT(*-explicit-*)
      : criterion_(criterion), options_(std::move(options)) {}

  [[nodiscard]] bool is_greedy() const { return criterion_.has_value(); }
  /// Empty for a greedy method.
  [[nodiscard]] const Scorer& scorer() const { return scorer_; }
  [[nodiscard]] const InformationOptions& information_options() const { return options_; }

  /// A greedy method makes `depth` picks, or as near that as its forced and excluded columns allow.
  [[nodiscard]] Ranking rank(const Features& table, const Target& target, Index depth,
                             const Execution& execution = {}) const {
    detail::require_usable(table, target);
    if (is_greedy()) return rank_greedily(*criterion_, table, target, depth, execution);
    Eigen::VectorXd scores = detail::score_with(scorer_, table, target, execution);
    return {ranking_of(scores), std::move(scores)};
  }

  /// The same method for a prepared table: forced and excluded columns get their new numbers, and the squares
  /// and products of an excluded column are excluded too.
  [[nodiscard]] Ranker after(const Preparation& preparation) const {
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
      if (excluded[first.source] || (second && excluded[second->source]))
        moved.options_.excluded.push_back(j);
    }
    for (Index& column : moved.options_.forced) {
      detail::require_in_range(column, preparation.source_count(), "forced column");
      detail::require(place_of[column] >= 0, "column ", column, " is forced, and the preparation drops it");
      column = place_of[column];
    }
    return moved;
  }

 private:
  [[nodiscard]] Ranking rank_greedily(Criterion criterion, const Features& table, const Target& target,
                                      Index depth, const Execution& execution) const {
    std::vector<bool> placed = detail::flags_of(options_.excluded, table.cols(), "excluded column");
    const Index available = std::count(placed.begin(), placed.end(), false);
    InformationOptions options = options_;
    static_cast<Execution&>(options) = execution;
    const Index count = std::max({std::min(depth, available), detail::size_of(options.forced), Index{1}});
    const Picks picks = pick(table, target, criterion, count, options);

    Ranking ranking{picks.features, picks.column_relevance};
    for (Index at = 0; at < detail::size_of(picks.features); ++at) {
      ranking.scores[picks.features[at]] = picks.scores[at];
      placed[picks.features[at]] = true;
    }
    for (const Index column : ranking_of(picks.column_relevance)) {
      if (!placed[column]) ranking.columns.push_back(column);
    }
    return ranking;
  }

  Scorer scorer_;
  std::optional<Criterion> criterion_;
  InformationOptions options_;
};

}  // namespace relieve
