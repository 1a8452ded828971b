// The definitions for significance.hpp.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "relieve/select/picks.hpp"
#include "relieve/select/shadows.hpp"
#include "relieve/select/significance.hpp"

namespace relieve {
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

RELIEVE_INLINE Significance significance(const Features& table, const Target& target, const Ranker& ranker,
                                         const SignificanceOptions& options) {
  return detail::rank_and_test(table, target, ranker, options).significance;
}

RELIEVE_INLINE LabelShuffleTest label_shuffle_test(const Features& table, const Target& target,
                                                   const Ranker& ranker, const SignificanceOptions& options) {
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
  const Eigen::VectorXd p_values = comparison.family_p_values();
  return {*std::min_element(p_values.data(), p_values.data() + p_values.size()), best,
          std::move(shuffled_best)};
}

}  // namespace relieve
