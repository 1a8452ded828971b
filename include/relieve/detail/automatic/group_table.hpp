// Some columns of a table, with few enough levels to be crossed with each other.
#pragma once

#include <optional>
#include <vector>

#include "relieve/detail/contingency/g_test.hpp"
#include "relieve/detail/interactions/scanned_columns.hpp"

namespace relieve::detail {

class GroupTable {
 public:
  /// `target` is a `scanned_target`. No `rows` mean all.
  GroupTable(const DiscreteTable& table, const Discrete& target, const std::vector<Index>& columns,
             Workers& workers, const std::vector<Index>& rows = {})
      : target_(taken(target, rows)), members_(table.cols()) {
    workers.run(size_of(columns), [&](Index at, int) {
      const Index column = columns[at];
      const Resolution resolution = triple_resolution(table[column].levels, table.rows());
      members_[column] =
          rows.empty() ? table.merged(column, resolution) : table.merged(column, resolution, rows);
    });
  }

  const Discrete& operator[](Index column) const { return members_[column]; }

  /// The joint levels of the columns, or nothing if they are too many for the rows to fill.
  [[nodiscard]] std::optional<Codes> strata(const std::vector<Index>& columns) const {
    constexpr Index least_rows_a_stratum = 4;  // for each class
    const Index rows = size_of(target_.of_row);
    Codes joint{std::vector<Count>(rows), 1};
    for (const Index column : columns) {
      const Discrete& member = members_[column];
      joint.levels *= member.levels.count();
      if (joint.levels * target_.levels.count() * least_rows_a_stratum > rows) return std::nullopt;
      const auto levels = static_cast<Count>(member.levels.count());
      for (Index row = 0; row < rows; ++row)
        joint.of_row[row] = joint.of_row[row] * levels + member.of_row[row];
    }
    return joint;
  }

  /// The large-sample log p-value of what the column adds to the strata.
  [[nodiscard]] double rough_log_p(Index column, const Codes& strata) const {
    const Deviance deviance = independence_deviance(cross_tabulate(members_[column], target_, strata));
    return log_chi_square_tail(deviance.statistic, deviance.freedom);
  }

  /// The group without the members that add nothing to the rest.
  [[nodiscard]] std::vector<Index> pruned(std::vector<Index> group) const {
    constexpr double log_p_to_stay = -7;
    while (group.size() > 2) {
      std::pair<double, Index> weakest{log_p_to_stay, -1};
      for (Index at = 0; at < size_of(group); ++at) {
        const std::optional<Codes> others = strata(without(group, at));
        if (others) weakest = std::max(weakest, {rough_log_p(group[at], *others), at});
      }
      if (weakest.second < 0) break;
      group = without(group, weakest.second);
    }
    return group;
  }

  static std::vector<Index> without(std::vector<Index> group, Index place) {
    group.erase(group.begin() + place);
    return group;
  }

 private:
  Discrete target_;
  std::vector<Discrete> members_;  // by column number
};

}  // namespace relieve::detail
