// Design effects: how many dependent rows it takes to tell as much as one independent row.
//
// A test's contingency table is divided by its design effect (Rao and Scott 1981). The rows may be in groups
// (grouped_rows.hpp), or a series (serial_effect.hpp), as `examine_rows` has noted on the table. If they are
// both, the larger effect holds.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "relieve/detail/contingency/change_test.hpp"
#include "relieve/detail/contingency/grouped_rows.hpp"
#include "relieve/detail/contingency/serial_effect.hpp"

namespace relieve::detail {

/// Cheap to copy for a series. Its two measures are for scans, which need the design effect of a pair of
/// columns to be 1 + the target's excess variance x the columns' intraclass correlations.
class RowDependence {
 public:
  RowDependence(const Features& table, const Discrete& target)
      : notes_(table.row_notes()), groups_(notes_.are_groups_blocks ? std::vector<int>() : table.groups()) {
    if (!notes_.are_serial) return;
    timeline_ = std::make_shared<Timeline>(rows_in_time(table));
    target_ = std::make_shared<SerialTarget>(target, *timeline_);
  }

  [[nodiscard]] bool is_independent() const { return groups_.is_independent() && !timeline_; }
  [[nodiscard]] bool is_serial() const { return timeline_ != nullptr; }

  /// In a series, it is the column's excess over that of the table's more dependent ones, and may be above 1.
  [[nodiscard]] double intraclass_correlation(const Discrete& variable) const {
    const double in_groups = groups_.intraclass_correlation(variable);
    if (!timeline_) return in_groups;
    const double effect = target_->plain_effect({variable.levels, variable.of_row.data(), *timeline_});
    return std::max(in_groups, notes_.shared_jumps * (effect - 1) / serial_excess());
  }

  [[nodiscard]] double excess_variance(const Discrete& target) const {
    return std::max(groups_.excess_variance(target), timeline_ ? serial_excess() : 0);
  }

 private:
  friend class DesignEffects;

  [[nodiscard]] double serial_excess() const { return std::max(notes_.design_effect - 1, 0.1); }

  RowNotes notes_;
  GroupedRows groups_;
  std::shared_ptr<const Timeline> timeline_;
  std::shared_ptr<const SerialTarget> target_;
};

/// The design effect of each column's test against one target, or against what `strata` leave of it.
class DesignEffects {
 public:
  /// The dependence must outlive it.
  DesignEffects(const RowDependence& dependence, const Discrete& target, const Codes* strata = nullptr)
      : dependence_(&dependence), rows_(size_of(target.of_row)) {
    if (dependence.is_independent()) return;
    const GroupedRows& groups = dependence.groups_;
    excess_variance_ = groups.excess_variance(target, strata);
    if (target.levels.is_ordered() && target.levels.known() > 4)
      excess_variance_ = std::max(excess_variance_, groups.excess_variance(merged(target, {4, 4}), strata));
    if (!dependence.timeline_) return;
    target_ = std::make_shared<SerialTarget>(target, *dependence.timeline_, strata);
    if (strata == nullptr) changes_ = std::make_shared<ChangeTest>(target, *dependence.timeline_);
  }

  [[nodiscard]] double of(const DiscreteColumn& column) const {
    if (dependence_->is_independent()) return 1;
    const Discrete whole = column.whole(rows_);
    double excess = 0;
    if (excess_variance_ > 0)
      excess = excess_variance_ * dependence_->groups_.intraclass_correlation(merged(whole, {8, 8}));
    if (target_) {
      const RowNotes& notes = dependence_->notes_;
      const SerialVariable series(whole.levels, whole.of_row.data(), *dependence_->timeline_);
      const SerialEffect effect = target_->effect(series, notes);
      excess = std::max(
          excess, effect.for_test * (notes.shared_jumps - (notes.shared_jumps - 1) / effect.estimate) - 1);
    }
    return std::min(1 + excess, static_cast<double>(rows_));
  }

  /// Whether a test of changes can find what one of levels, with this design effect, misses.
  [[nodiscard]] bool calls_for_changes(double design_effect) const { return changes_ && design_effect > 2; }

  [[nodiscard]] double log_p_of_changes(const DiscreteColumn& column) const {
    return changes_->log_p(column.levels, column.whole(rows_).of_row.data());
  }

 private:
  const RowDependence* dependence_;
  Index rows_;
  double excess_variance_ = 0;  // from groups
  std::shared_ptr<const SerialTarget> target_;
  std::shared_ptr<const ChangeTest> changes_;
};

}  // namespace relieve::detail
