// Three or more columns that matter only together, as in a parity or a multiplexer.
//
// Relief and a scan of triples only propose groups. Each member is then tested within the joint levels of the
// others, and its p-value is adjusted for every set of that size that there is. So the error rate holds
// however the groups were found, and no permutations are needed.
#pragma once

#include <set>
#include <utility>
#include <vector>

#include "relieve/detail/automatic/column_tests.hpp"
#include "relieve/detail/automatic/group_table.hpp"
#include "relieve/detail/interactions/scan.hpp"
#include "relieve/detail/relief/job.hpp"
#include "relieve/detail/sampling/strata.hpp"
#include "relieve/iterated_relief.hpp"

namespace relieve::detail {

inline constexpr Index largest_group = 8;

/// Each holds columns in ascending order.
using ColumnGroups = std::set<std::vector<Index>>;

inline double combinations(Index count, Index chosen) {
  double ways = 1;
  for (Index at = 0; at < chosen; ++at) ways *= static_cast<double>(count - at) / static_cast<double>(at + 1);
  return ways;
}

/// Adds the clearest triples among as many of the first `columns` as the budget allows.
inline void propose_triples(ColumnTests& tests, std::vector<Index> columns, ColumnGroups& groups) {
  constexpr double budget = 6e9;  // in the units of `scan_work`
  constexpr Index proposals = 12;
  constexpr Index usual_cells = 16;
  const Index rows = tests.table().rows();
  const Index classes = tests.classes().levels.count();
  if (rows < 2 * usual_cells * classes) return;
  const double triples = budget / scan_work(rows, usual_cells, classes);
  columns.resize(std::min(size_of(columns), static_cast<Index>(std::cbrt(6 * triples))));
  tests.coverage.tripled_columns = size_of(columns);
  columns = sorted_distinct(std::move(columns));
  const double log_triples = std::log1p(combinations(size_of(columns), 3));
  const ScanPlan plan{columns, columns, true, proposals, std::sqrt(log_triples)};
  const ScanResult scanned =
      Scan(tests.table(), tests.classes(), tests.dependence(), plan, tests.workers()).run(0);
  for (const Shortlisted& triple : scanned.shortlist)
    groups.emplace(triple.columns.begin(), triple.columns.end());
}

/// The columns, best first, by iterated ReliefF on these rows' levels. None if it cannot run on them.
inline std::vector<Index> relief_order(const DiscreteTable& table, const Discrete& target,
                                       const std::vector<Index>& columns, const std::vector<Index>& rows,
                                       const std::vector<int>& groups, const Execution& execution) {
  constexpr Resolution octiles{8, 8};
  Eigen::Matrix<Level, Eigen::Dynamic, Eigen::Dynamic> cells(size_of(rows), size_of(columns));
  std::vector<Index> categorical;
  for (Index at = 0; at < size_of(columns); ++at) {
    const Discrete column = table.merged(columns[at], octiles, rows);
    for (Index row = 0; row < size_of(rows); ++row) cells(row, at) = column.of_row[row];
    if (!column.levels.is_ordered()) categorical.push_back(at);
  }
  std::vector<int> labels;
  std::vector<int> own_groups;
  for (const Index row : rows) {
    labels.push_back(target.of_row[row]);
    if (!groups.empty()) own_groups.push_back(groups[row]);
  }
  if (std::equal(labels.begin() + 1, labels.end(), labels.begin())) return {};
  const Classes sampled = classes(labels);
  if (groups_bar_all_hits(own_groups, sampled)) return {};
  IteratedOptions options;
  static_cast<Execution&>(options) = execution;
  options.rounds = 5;
  const Features features = Features(cells).with_categorical(categorical).with_groups(std::move(own_groups));
  std::vector<Index> order = iterated_relief(features, sampled, ReliefMethod::relieff, options).ranking;
  for (Index& at : order) at = columns[at];
  return order;
}

/// The groups that are made of the first `size` columns of `order` and one more that clearly adds to them.
inline ColumnGroups extended_prefixes(const GroupTable& sample, const std::vector<Index>& order, Index size,
                                      const std::vector<bool>& is_found) {
  constexpr double promising_log_p = -12;
  constexpr Index most_tried = 48;
  if (size >= size_of(order)) return {};
  const std::vector<Index> context(order.begin(), order.begin() + size);
  const std::optional<Codes> strata = sample.strata(context);
  const bool is_context_found =
      std::all_of(context.begin(), context.end(), [&](Index column) { return is_found[column]; });
  ColumnGroups groups;
  for (Index at = size; strata && at < std::min(most_tried, size_of(order)); ++at) {
    if (is_context_found && is_found[order[at]]) continue;
    if (sample.rough_log_p(order[at], *strata) > promising_log_p) continue;
    std::vector<Index> group = context;
    group.push_back(order[at]);
    group = sorted_distinct(sample.pruned(std::move(group)));
    if (group.size() > 2) groups.insert(std::move(group));
  }
  return groups;
}

/// Relief has no power among many columns, and its cost grows with the square of the rows.
inline void propose_by_relief(ColumnTests& tests, std::vector<Index> columns,
                              const std::vector<int>& row_groups, std::uint64_t seed,
                              const Execution& execution, ColumnGroups& groups) {
  constexpr Index most_columns = 128;
  constexpr Index most_rows = 3000;
  columns.resize(std::min(size_of(columns), most_columns));
  columns = sorted_distinct(std::move(columns));
  const std::vector<Index> rows = sampled_rows(tests.table().rows(), most_rows, seed);
  tests.coverage.relief_columns = size_of(columns);
  tests.coverage.relief_rows = size_of(rows);
  const std::vector<Index> order =
      relief_order(tests.table(), tests.classes(), columns, rows, row_groups, execution);
  const GroupTable sample(tests.table(), tests.classes(), columns, tests.workers(), rows);
  std::vector<bool> is_found(tests.table().cols());
  for (const Index column : columns) is_found[column] = tests.is_found(column);
  // Strong columns lead Relief's order, and would crowd out a group that has nothing to do with them.
  std::vector<Index> rest;
  std::copy_if(order.begin(), order.end(), std::back_inserter(rest), [&](Index j) { return !is_found[j]; });
  constexpr Index sizes = largest_group - 2;
  std::vector<ColumnGroups> proposed(rest.size() < order.size() ? 2 * sizes : sizes);
  tests.workers().run(size_of(proposed), [&](Index at, int) {
    proposed[at] = extended_prefixes(sample, at < sizes ? order : rest, 2 + at % sizes, is_found);
  });
  for (ColumnGroups& some : proposed) groups.merge(some);
}

inline void search_groups(ColumnTests& tests, const std::vector<int>& row_groups,
                          const AutomaticOptions& options, double until) {
  constexpr Index least_rows = 32;  // for four strata of two classes
  const DiscreteTable& table = tests.table();
  const std::vector<Index> columns = tests.most_promising_first();
  tests.workers().report(until);
  if (table.cols() < 3 || table.rows() < least_rows || tests.is_found(columns.back())) return;
  ColumnGroups groups;
  propose_triples(tests, columns, groups);
  propose_by_relief(tests, columns, row_groups, options.seed, part_of(options, until, until), groups);
  std::vector<Index> members;
  for (const std::vector<Index>& group : groups) members.insert(members.end(), group.begin(), group.end());
  members = sorted_distinct(std::move(members));
  // The smallest group that settles a column explains it best.
  std::vector<std::vector<Index>> smallest_first(groups.begin(), groups.end());
  std::stable_sort(smallest_first.begin(), smallest_first.end(),
                   [](const auto& a, const auto& b) { return a.size() < b.size(); });
  const GroupTable whole(table, tests.classes(), members, tests.workers());
  tests.workers().run(size_of(members), [&](Index task, int) {
    const Index column = members[task];
    for (const std::vector<Index>& group : smallest_first) {
      const auto place = std::find(group.begin(), group.end(), column);
      if (place == group.end() || tests.is_beyond_doubt(column)) continue;
      std::vector<Index> partners = GroupTable::without(group, place - group.begin());
      const std::optional<Codes> strata = whole.strata(partners);
      const double tries = (largest_group - 2) * combinations(table.cols() - 1, size_of(partners));
      if (strata) tests.test_within(column, whole[column], *strata, std::move(partners), Route::group, tries);
    }
  });
}

}  // namespace relieve::detail
