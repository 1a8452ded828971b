// Whether a column on its own is related to the target.
//
// Tests on normal scores have the most power against a trend or a shift. A G-test on bins finds any other
// shape, and counts missing cells as a level. The tests that suit a column share its error rate.
#pragma once

#include <vector>

#include "relieve/detail/contingency/rank_tests.hpp"
#include "relieve/detail/contingency/row_dependence.hpp"

namespace relieve::detail {

struct SingleColumnTest {
  double log_p = 0;
  /// The test for a trend by itself, where both sides are ordered.
  RankTest trend;
  /// Mutual information in nats, less chance: the most that any of the tests shows.
  double information = 0;
};

/// The weighted Bonferroni combination of several tests of one hypothesis.
class CombinedTests {
 public:
  void add(double log_p, double weight) {
    best_ = std::min(best_, log_p - std::log(weight));
    total_weight_ += weight;
  }
  [[nodiscard]] double log_p() const {
    return total_weight_ > 0 ? std::min(best_ + std::log(total_weight_), 0.0) : 0;
  }

 private:
  double best_ = infinity;
  double total_weight_ = 0;
};

inline Resolution single_column_resolution(Index rows) {
  return {rows < 200 ? 4 : rows < 5000 ? 8 : 16, most_levels - 1};
}

class SingleColumnTester {
 public:
  /// The dependence must outlive it. If the target is a model's residual, `residual_means` has its mean at
  /// each level, and only differences in that are tested. Its ranks and its shape still follow the model's
  /// columns, and so any column that is like one of those.
  SingleColumnTester(Discrete target, const RowDependence& dependence,
                     std::vector<double> residual_means = {})
      : target_(std::move(target)),
        residual_means_(std::move(residual_means)),
        rows_(size_of(target_.of_row)),
        bins_(single_column_resolution(rows_)),
        target_bins_(merge_levels(target_.levels, {rows_ < 200 ? 2 : 4, most_levels - 1, 1})),
        target_whole_(merge_levels(target_.levels, {most_levels - 1, most_levels - 1, 1})),
        effects_(dependence, target_) {}

  [[nodiscard]] SingleColumnTest test(const DiscreteColumn& column) const {
    constexpr double main_weight = 3;  // of the test that suits the commonest relations; each other weighs 1
    const Levels& levels = column.levels;
    if (levels.count() < 2 || target_.levels.count() < 2) return {};
    const double design_effect = effects_.of(column);
    const double rows = static_cast<double>(rows_) / design_effect;
    ContingencyTable table = cross_tabulate(column, target_);
    table.deflate(design_effect);

    const bool is_residual = !residual_means_.empty();
    const bool target_has_scores = is_residual || has_scores(target_.levels);
    SingleColumnTest result;
    CombinedTests tests;
    const auto add_rank_test = [&](const RankTest& found, double weight) {
      tests.add(found.log_p, weight);
      result.information = std::max(result.information, found.deviance.information(rows));
    };
    const auto add_g_test = [&](const Merging& merging) {
      if (is_residual) return;
      const ContingencyTable coarse = table.merged(merging, target_bins_);
      const Deviance deviance = independence_deviance(coarse);
      add_rank_test({g_test(coarse, deviance), missing, deviance}, 1);
    };
    const auto add_shift_test = [&](const Merging& merging, double weight) {
      add_rank_test(shift_test(table.merged(merging, target_whole_), residual_means_), weight);
    };

    if (levels.is_ordered() && target_.levels.is_ordered()) {
      result.trend = trend_test(table.first_levels(levels.known()), residual_means_);
      if (has_scores(levels) || target_has_scores) add_rank_test(result.trend, main_weight);
    } else if (has_scores(levels)) {
      add_rank_test(shift_test(table.first_levels(levels.known()).transposed()), main_weight);
    }
    const Merging bins = merge_levels(levels, bins_);
    add_g_test(bins);
    const bool is_only_trend =
        bins.levels.count() <= 2 && levels.is_ordered() && !(is_residual && levels.has_missing);
    if (target_has_scores && !is_only_trend) add_shift_test(bins, levels.is_ordered() ? 1 : main_weight);
    // A few numbers may be codes, whose order means nothing.
    if (levels.kind == LevelKind::values && levels.known() > bins_.most_ordered) {
      const Merging values = merge_levels(levels, {most_levels - 1, most_levels - 1});
      if (target_has_scores) add_shift_test(values, 1);
      if (!target_has_scores) add_g_test(values);
    }
    if (effects_.calls_for_changes(design_effect)) tests.add(effects_.log_p_of_changes(column), main_weight);
    result.log_p = tests.log_p();
    return result;
  }

 private:
  /// Whether normal scores say more than the levels themselves.
  static bool has_scores(const Levels& levels) { return levels.is_ordered() && levels.known() > 2; }

  Discrete target_;
  std::vector<double> residual_means_;
  Index rows_;
  Resolution bins_;
  Merging target_bins_;
  Merging target_whole_;
  DesignEffects effects_;
};

}  // namespace relieve::detail
