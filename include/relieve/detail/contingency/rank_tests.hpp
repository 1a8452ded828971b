// Tests on normal scores (van der Waerden's), which have more power than a G-test against a trend or a shift.
//
// Ties make scores skewed, as a rare flag's or a rare class's are, and a normal tail is then far too light.
// So a promising p-value is confirmed by a saddlepoint approximation. Each test takes a table of one stratum.
#pragma once

#include <numeric>
#include <vector>

#include "relieve/detail/contingency/g_test.hpp"

namespace relieve::detail {

/// The scores of a margin's levels, with their sizes. They are the levels' `values`, centered, or if there
/// are none their normal scores.
struct ScoredMargin {
  explicit ScoredMargin(std::vector<double> margin, const std::vector<double>& values = {})
      : sizes(std::move(margin)),
        scores(values.empty() ? normal_scores(sizes.data(), size_of(sizes)) : values),
        rows(std::accumulate(sizes.begin(), sizes.end(), 0.0)) {
    const double total = std::inner_product(values.begin(), values.end(), sizes.begin(), 0.0);
    for (Index level = 0; level < size_of(sizes); ++level) {
      if (rows > 0) scores[level] -= total / rows;
      squares += sizes[level] * scores[level] * scores[level];
    }
  }

  std::vector<double> sizes;
  std::vector<double> scores;
  double rows;
  double squares = 0;
};

/// Where a sum's distribution, tilted exponentially, has the observed sum as its mean.
struct Saddlepoint {
  /// Twice the log likelihood ratio. The chance of a sum so far out is at most exp(-deviance / 2).
  double deviance = 0;
  /// The tilted sum's variance, times the tilt squared.
  double tilted_variance = 0;
};

/// For the sum of `counts[g]` draws of a score times `weights[g]`, over each g, by Newton's method. Stopping
/// early only understates the deviance.
inline Saddlepoint saddlepoint(const std::vector<double>& weights, const std::vector<double>& counts,
                               const ScoredMargin& draws, double sum) {
  constexpr int most_steps = 40;
  constexpr double negligible_gain = 1e-3;
  const double direction = sum < 0 ? -1 : 1;
  const auto [lowest, highest] = std::minmax_element(draws.scores.begin(), draws.scores.end());
  Saddlepoint best;
  double tilt = 0;
  double low = 0;
  double high = infinity;
  for (int step = 0; step < most_steps; ++step) {
    double deviance = 2 * tilt * std::abs(sum);
    double gap = std::abs(sum);
    double variance = 0;
    for (Index group = 0; group < size_of(weights); ++group) {
      const double weight = direction * weights[group];
      const double top = weight * (weight < 0 ? *lowest : *highest);
      double moments[3] = {};
      for (Index level = 0; level < size_of(draws.sizes); ++level) {
        const double value = weight * draws.scores[level];
        const double chance = draws.sizes[level] * (tilt > 0 ? std::exp(tilt * (value - top)) : 1);
        moments[0] += chance;
        moments[1] += chance * value;
        moments[2] += chance * value * value;
      }
      const double mean = moments[1] / moments[0];
      deviance -= 2 * counts[group] * (tilt * top + std::log(moments[0] / draws.rows));
      gap -= counts[group] * mean;
      variance += counts[group] * std::max(moments[2] / moments[0] - mean * mean, 0.0);
    }
    if (deviance >= best.deviance) best = {deviance, tilt * tilt * variance};
    if (!(gap * gap > negligible_gain * variance) || (gap > 0 && variance == 0)) break;
    (gap > 0 ? low : high) = tilt;
    const double next = tilt + gap / variance;
    tilt = next > low && next < high ? next : (low + high) / 2;
  }
  return best;
}

struct RankTest {
  double log_p = 0;
  /// The correlation of the two sides' scores, if both have them.
  double correlation = missing;
  Deviance deviance{};
};

/// Tests for a trend between ordered levels and ordered classes, in either direction.
inline RankTest trend_test(const ContingencyTable& table, const std::vector<double>& class_values = {}) {
  std::vector<double> of_level;
  std::vector<double> of_class;
  table.margins(0, of_level, of_class);
  const ScoredMargin levels(std::move(of_level));
  const ScoredMargin classes(std::move(of_class), class_values);
  if (!(levels.squares > 0 && classes.squares > 0)) return {};
  double sum = 0;
  for (Index level = 0; level < table.levels(); ++level) {
    for (Index code = 0; code < table.classes(); ++code) {
      sum += table(0, level, code) * levels.scores[level] * classes.scores[code];
    }
  }
  const double correlation = std::clamp(sum / std::sqrt(levels.squares * classes.squares), -1.0, 1.0);
  const Deviance deviance{levels.rows * correlation * correlation, 1};
  const double log_p = log_chi_square_tail(deviance.statistic, 1);
  if (log_p > log_p_worth_confirming) return {log_p, correlation, deviance};

  // Drawing the side with fewer levels comes closer to the permutation distribution.
  const bool draws_classes = table.classes() <= table.levels();
  const ScoredMargin& fixed = draws_classes ? levels : classes;
  const Saddlepoint point = saddlepoint(fixed.scores, fixed.sizes, draws_classes ? classes : levels, sum);
  return {log_saddlepoint_tail(-point.deviance / 2, point.tilted_variance), correlation, {point.deviance, 1}};
}

/// Tests whether the mean score of ordered classes differs between levels: a one-way analysis of variance.
inline RankTest shift_test(const ContingencyTable& table, const std::vector<double>& class_values = {}) {
  std::vector<double> of_level;
  std::vector<double> of_class;
  table.margins(0, of_level, of_class);
  const ScoredMargin classes(std::move(of_class), class_values);
  if (!(classes.squares > 0)) return {};
  std::vector<double> sums(table.levels());
  ContingencyTable halves(1, table.levels(), 2);
  Deviance deviance{0, -1};
  for (Index level = 0; level < table.levels(); ++level) {
    if (of_level[level] == 0) continue;
    for (Index code = 0; code < table.classes(); ++code) {
      sums[level] += table(0, level, code) * classes.scores[code];
      halves(0, level, static_cast<Index>(classes.scores[code] > 0)) += table(0, level, code);
    }
    deviance.statistic += sums[level] * sums[level] / of_level[level] * classes.rows / classes.squares;
    ++deviance.freedom;
  }
  double log_p = log_chi_square_tail(deviance.statistic, deviance.freedom);
  if (log_p > log_p_worth_confirming) return {log_p, missing, deviance};

  deviance.statistic = 0;
  for (Index level = 0; level < table.levels(); ++level) {
    deviance.statistic += saddlepoint({1}, {of_level[level]}, classes, sums[level]).deviance;
  }
  log_p = log_chi_square_tail(deviance.statistic, deviance.freedom);
  // With two classes this deviance is G. So a split in two tells how much small levels add to its tail.
  if (needs_confirming(deviance, log_p)) {
    log_p = std::clamp(GDistribution(halves, deviance.statistic, deviance.freedom).log_tail(), log_p, 0.0);
  }
  return {log_p, missing, deviance};
}

}  // namespace relieve::detail
