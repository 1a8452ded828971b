// Which columns beat noise, and whether any does.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "relieve/select/picks.hpp"
#include "relieve/select/ranker.hpp"
#include "relieve/select/shadows.hpp"

namespace relieve {

/// Whether any column matters at all.
struct LabelShuffleTest {
  /// The chance that, with the labels shuffled, some column stands out as far as the best one does.
  double p_value = 1;
  /// How far the best column stands above its scores under shuffled labels, in their standard deviations.
  double best = 0;
  /// The same for each shuffle.
  std::vector<double> shuffled_best;
};

namespace detail {

inline TestedRanking rank_and_test(const Features& table, const Target& target, const Ranker& ranker,
                                   const SignificanceOptions& options) {
  const double ranked = 1 / static_cast<double>(shuffle_count(options, table.cols()));
  if (ranker.is_greedy()) return test_picks(table, target, ranker, options);
  Ranking ranking = ranker.rank(table, target, table.cols(), part_of(options, 0, ranked));
  Significance result =
      test_scores(table, target, ranker.scorer(), ranking.scores, test_within(options, ranked, 1));
  return {std::move(ranking), std::move(result)};
}

}  // namespace detail

/// Tests each column against the null "this column is noise", with the others left as they are.
///
/// A scorer is called about a hundred times, on tables of the same rows and up to twice the columns. With a
/// greedy method, a pick is kept only if it adds information to the picks kept before it.
inline Significance significance(const Features& table, const Target& target, const Ranker& ranker = {},
                                 const SignificanceOptions& options = {}) {
  return detail::rank_and_test(table, target, ranker, options).significance;
}

/// Tests the null "no column matters". It says nothing about which columns do. A greedy method is judged by
/// the columns' relevance.
inline LabelShuffleTest label_shuffle_test(const Features& table, const Target& target,
                                           const Ranker& ranker = {},
                                           const SignificanceOptions& options = {}) {
  const Index shuffles = detail::shuffle_count(options, table.cols());
  const Scorer scorer = [&](const Features& columns, const Target& labels, const Execution& execution) {
    Eigen::VectorXd scores = ranker.rank(columns, labels, 1, execution).scores;
    for (const Index column : ranker.information_options().excluded) scores[column] = 0;
    return scores;
  };
  const double scored = 1 / static_cast<double>(shuffles + 1);
  const Eigen::VectorXd real = scorer(table, target, detail::part_of(options, 0, scored));
  detail::ShuffledFits fits(table, target, scorer, options.seed);
  const detail::NoiseComparison comparison(real,
                                           fits.noise({}, shuffles, detail::part_of(options, scored, 1)));
  auto [best, shuffled_best] = comparison.highest_excesses();
  return {comparison.family_p_values().minCoeff(), best, std::move(shuffled_best)};
}

}  // namespace relieve
