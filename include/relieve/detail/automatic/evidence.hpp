// The default method's tests: each column alone, with a partner, in a group, and beside those already found.
//
// In: a discretized table and target. Out: a p-value for each column, for the null that it is independent of
// the target and of all other columns. Each way to test it is a route (findings.hpp). The p-value is the best
// route's, adjusted by Bonferroni's rule for that route's share of the error rate and for all the partners or
// groups that it could have chosen. So it holds however the searches choose, and they are free to skip what
// looks hopeless.
#pragma once

#include <vector>

#include "relieve/detail/automatic/additive_model.hpp"
#include "relieve/detail/automatic/group_search.hpp"
#include "relieve/detail/automatic/pair_search.hpp"

namespace relieve::detail {

inline void search_alone(ColumnTests& tests, double until) {
  const SingleColumnTester tester(tests.target(), tests.dependence());
  const AdjustedColumnTester adjusted(tests.features(), tests.table(), tests.models());
  const auto test = [&](Index column) {
    ColumnFindings& own = tests[column];
    own.alone = tests.models().empty() ? tester.test(tests.table()[column])
                                       : adjusted.test(column, tests.design_effect_of(column));
    own.add(Route::alone, own.alone.log_p, 1, {}, own.alone.information);
  };
  tests.for_each_column(test, until);
}

/// The columns found join the covariates: an ordered one by its normal scores, and categories by indicators.
inline void search_beside_covariates(ColumnTests& tests, const std::vector<Index>& found, double until) {
  constexpr double rows_a_term = 20;
  std::vector<RowValues> terms;
  for (const Index column : found) {
    const Discrete own = tests.table().merged(column, {most_levels - 1, 8, 1});
    const std::vector<double> scores = normal_scores(own.levels);
    for (Index level = 1; level < (own.levels.is_ordered() ? 2 : own.levels.count()); ++level) {
      RowValues& term = terms.emplace_back();
      for (const Level cell : own.of_row)
        term.push_back(own.levels.is_ordered() ? scores[cell] : static_cast<double>(cell == level));
    }
  }
  std::vector<NullModel> models;
  for (const NullModel& model : tests.models()) {
    const auto affordable = static_cast<Index>(model.likelihood().effective_rows() / rows_a_term);
    models.push_back(model.beside({terms.begin(), terms.begin() + std::min(affordable, size_of(terms))}));
  }
  const AdjustedColumnTester tester(tests.features(), tests.table(), models);
  const auto test = [&](Index column) {
    if (tests.is_found(column)) return;
    const SingleColumnTest beside = tester.test(column, tests.design_effect_of(column));
    tests[column].add(Route::beside_others, beside.log_p, 1, {}, beside.information);
  };
  tests.for_each_column(test, until);
}

/// Strong columns are noise to a weak one, until their effects are taken off the target.
inline void search_beside_others(ColumnTests& tests, double until) {
  constexpr Index rows_a_term = 10;
  constexpr Index most_terms = 32;
  constexpr int rounds = 2;  // the second corrects for terms that overlap
  const DiscreteTable& table = tests.table();
  std::vector<Index> found = tests.found_columns(table.cols());
  const bool is_any_left = size_of(found) < table.cols();
  found.resize(std::min({size_of(found), most_terms, table.rows() / rows_a_term}));
  if (!found.empty() && is_any_left && !tests.models().empty())
    return search_beside_covariates(tests, found, until);
  if (found.empty() || !is_any_left || !tests.target().levels.is_ordered())
    return tests.workers().report(until);
  Response residual = response_of(tests.target());
  for (int round = 0; round < rounds; ++round) {
    for (const Index column : found) {
      const Discrete levels = table.whole(column);
      AdditiveTerm(levels).subtract_from(residual, 1, tests.workers());
    }
  }
  auto [levels, means] = binned(residual);
  const SingleColumnTester tester(std::move(levels), tests.dependence(), std::move(means));
  const auto test = [&](Index column) {
    if (tests.is_found(column)) return;
    const SingleColumnTest beside = tester.test(tests.table()[column]);
    tests[column].add(Route::beside_others, beside.log_p, 1, {}, beside.information);
  };
  tests.for_each_column(test, until);
}

/// Moves progress on to `until`, of which the scan of pairs takes `pair_share`.
inline void search_every_route(ColumnTests& tests, const std::vector<int>& row_groups,
                               const AutomaticOptions& options, double pair_share, double until) {
  const double from = tests.workers().done();
  const auto done = [&](double share) { return from + share * (until - from - pair_share); };
  search_alone(tests, done(0.4));
  search_pairs(tests, options.all_pairs, done(0.4) + pair_share);
  search_groups(tests, row_groups, options, done(0.6) + pair_share);
  search_beside_others(tests, until);
}

/// Columns that have passed with partners, on more rows of the same table.
using KnownPartners = std::vector<std::pair<Index, Evidence>>;

/// Takes the known partners as found, and searches for no others. The p-values then serve only to rank.
inline void search_with_known_partners(ColumnTests& tests, const KnownPartners& known, double until) {
  search_alone(tests, 0);
  for (const auto& [column, evidence] : known) {
    tests[column].add(Route::any_partner, 2 * tests.log_found_level(), 1, evidence.partners,
                      evidence.information);
  }
  search_beside_others(tests, until);
}

}  // namespace relieve::detail
