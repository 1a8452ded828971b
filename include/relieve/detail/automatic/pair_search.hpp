// Columns that matter beside a partner. The scan names each column's best partner, and a G-test within that
// partner's levels confirms it.
#pragma once

#include <utility>
#include <vector>

#include "relieve/detail/automatic/column_tests.hpp"
#include "relieve/detail/interactions/scan.hpp"

namespace relieve::detail {

/// Scans the partners against all columns. Each column's best is one of `tries` that it could have had.
inline void scan_partners(ColumnTests& tests, std::vector<Index> partners, Route route, double tries,
                          double until) {
  const DiscreteTable& table = tests.table();
  const Resolution resolution = pair_resolution(table.rows());
  const ScanPlan plan{sorted_distinct(std::move(partners)), first_numbers(table.cols())};
  const ScanResult scanned =
      Scan(table, tests.classes(), tests.dependence(), plan, tests.workers()).run(until);
  tests.for_each_column([&](Index column) {
    const BestPartner& best = scanned.partners[column];
    if (best.column < 0 || tests.is_beyond_doubt(column)) return;
    // The scanned partners meet every column, so their own best may be one that this route does not count.
    if (route == Route::found_partner &&
        !std::binary_search(plan.first.begin(), plan.first.end(), best.column))
      return;
    if (log_chi_square_tail(best.added.statistic, best.added.freedom) + std::log(tries) >
        log_p_worth_confirming)
      return;
    tests.test_within(column, table.merged(column, resolution),
                      codes_of(table.merged(best.column, resolution)), {best.column}, route, tries);
  });
}

/// In the units of `scan_work`, for a table with so many cells that differ from their column's commonest.
inline double pair_budget(double cells) {
  constexpr double least_budget = 3e11;  // a second or two of one core
  constexpr double budget_a_cell = 4000;
  return std::max(least_budget, budget_a_cell * cells);
}

/// How many columns can meet all the others within the budget.
inline Index affordable_partners(const ColumnTests& tests) {
  const DiscreteTable& table = tests.table();
  const Resolution resolution = pair_resolution(table.rows());
  const auto columns = static_cast<double>(table.cols());
  double levels = 0;
  double cells = 0;
  for (Index j = 0; j < table.cols(); ++j) {
    const Index most = table[j].levels.is_ordered() ? resolution.most_ordered : resolution.most_categories;
    levels += static_cast<double>(std::min(table[j].levels.count(), most)) / columns;
    // A column that is nearly all one value counts for little, whether or not it is stored as sparse.
    const std::vector<Count>& sizes = table[j].levels.sizes;
    const Index varying = table.rows() - *std::max_element(sizes.begin(), sizes.end());
    cells += static_cast<double>(std::min(table.rows(), 2 * varying));
  }
  const double pairs =
      pair_budget(cells) / scan_work(table.rows(), levels * levels, tests.classes().levels.count());
  const double spare =
      columns * columns - 2 * pairs;  // k partners make (columns^2 - (columns - k)^2) / 2 pairs
  return spare > 0 ? static_cast<Index>(std::ceil(columns - std::sqrt(spare))) : table.cols();
}

/// A column that matters only with a partner makes that partner matter too, so it is no surer than the
/// partner is. No column is then kept for a partner that is not.
inline void require_related_partners(ColumnTests& tests) {
  std::vector<double> log_p_values;
  for (const ColumnFindings& own : tests.findings()) log_p_values.push_back(own.log_p());
  for (Index column = 0; column < size_of(log_p_values); ++column) {
    for (const Index partner : tests[column][Route::any_partner].partners)
      tests[column].weaken(Route::any_partner, log_p_values[partner]);
  }
}

/// The columns already found are few, so a partner among them needs far less evidence than any other. Where
/// all pairs are too many, only the most promising columns meet all the others.
inline void search_pairs(ColumnTests& tests, bool all_pairs, double until) {
  constexpr Index most_found_partners = 20;
  const Index columns = tests.table().cols();
  const std::vector<Index> found = tests.found_columns(most_found_partners);
  std::vector<Index> partners = tests.most_promising_first();
  const bool is_all_settled = tests.is_beyond_doubt(partners.back());
  partners.resize(tests.coverage.paired_columns = all_pairs ? columns : affordable_partners(tests));
  if (columns < 2 || is_all_settled) return tests.workers().report(until);
  if (!found.empty()) scan_partners(tests, found, Route::found_partner, static_cast<double>(found.size()), 0);
  scan_partners(tests, std::move(partners), Route::any_partner, static_cast<double>(columns - 1), until);
  require_related_partners(tests);
}

}  // namespace relieve::detail
