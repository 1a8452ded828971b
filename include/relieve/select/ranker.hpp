// What ranks the columns: any scorer, or a greedy information method.
#pragma once

#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "relieve/core/scores.hpp"
#include "relieve/information/options.hpp"
#include "relieve/prepare/preparation.hpp"
#include "relieve/relief/methods.hpp"

namespace relieve {

struct Ranking {
  /// Column numbers, best first. A greedy method's picks are followed by the other columns, by relevance, and
  /// its excluded columns are left out.
  std::vector<Index> columns;
  /// One a column. For a greedy method, a pick's criterion and any other column's relevance.
  Eigen::VectorXd scores;
  /// For a greedy method, the picks with their relevance and redundancy.
  std::optional<Picks> picks = {};  // NOLINT(*-redundant-member-init): lets {columns, scores} pass -Wextra
};

/// A `ReliefMethod`, a `Criterion`, a `Scorer` or anything that converts to one converts to it.
class Ranker {
 public:
  /// ReliefF for classes and RReliefF for amounts, with their default options.
  Ranker();

  template <class Score, class = std::enable_if_t<std::is_convertible_v<Score, Scorer>>>
  Ranker(Score score) : scorer_(std::move(score)) {}  // NOLINT(*-explicit-*)

  Ranker(ReliefMethod method, ReliefOptions options = {})  // NOLINT(*-explicit-*)
      : scorer_(relief_scorer(method, std::move(options))) {}

  Ranker(Criterion criterion, InformationOptions options = {})  // NOLINT(*-explicit-*)
      : criterion_(criterion), options_(std::move(options)) {}

  [[nodiscard]] bool is_greedy() const { return criterion_.has_value(); }
  /// Empty for a greedy method.
  [[nodiscard]] const Scorer& scorer() const { return scorer_; }
  [[nodiscard]] const InformationOptions& information_options() const { return options_; }

  /// A greedy method makes `depth` picks, or as near that as its forced and excluded columns allow.
  [[nodiscard]] Ranking rank(const Features& table, const Target& target, Index depth,
                             const Execution& execution = {}) const;

  /// The same method for a prepared table: forced and excluded columns get their new numbers, and the squares
  /// and products of an excluded column are excluded too.
  [[nodiscard]] Ranker after(const Preparation& preparation) const;

 private:
  Scorer scorer_;
  std::optional<Criterion> criterion_;
  InformationOptions options_;
};

}  // namespace relieve

#ifndef RELIEVE_SEPARATE_COMPILATION
#include "relieve/select/ranker_impl.hpp"
#endif
