// The design effect of a test between two time series.
//
// If they are unrelated, the variance of their correlation is that for independent rows times the mean
// product of their periodograms (Bartlett 1935). That holds for drifts, seasons and random walks alike. But a
// true relation makes each series inherit the other's slow movements, and the product then explains the
// relation away, as it would every column of a table that is sorted by its target. So the effect is also
// estimated from each series' residual, given the other. A residual has lost just the frequencies that
// matter, so their neighbors stand in for them, and the estimate pays for its uncertainty as in Student's t.
#pragma once

#include <algorithm>
#include <vector>

#include "relieve/detail/contingency/serial_variable.hpp"
#include "relieve/detail/contingency/shared_trend.hpp"

namespace relieve::detail {

struct SerialEffect {
  /// What a test's statistic is divided by.
  double for_test = 1;
  /// The same without the price of a well-founded estimate, which grows with the statistic.
  double estimate = 1;
};

/// The highest for any contrast of each. It needs no relation to be absent, but overstates where there is
/// one.
inline double bartlett_effect(const Spectra& a, const Spectra& b) {
  double highest = 1;
  for (const Periodogram& one : a.periodograms) {
    for (const Periodogram& other : b.periodograms) highest = std::max(highest, mean_product(one, other));
  }
  return highest;
}

/// Levels that are a few stretches of time differ in more ways than two contrasts stand for. Their design
/// effect is the F statistic that chance gives them against the other variable. That of other levels is 1.
inline double effect_of_few_runs(const SerialVariable& variable, const SerialVariable& other) {
  constexpr double least_unexplained = 0.05;
  if (!variable.has_few_runs() || other.spectra().series.empty()) return 1;
  const Series& series = other.spectra().series[0];
  const double by_chance = variable.explained_by_chance(series);
  const double unexplained = std::max(1 - by_chance / static_cast<double>(series.size()), least_unexplained);
  return by_chance / unexplained / static_cast<double>(std::max<Index>(variable.levels().count() - 1, 1));
}

/// Whether what the predictor leaves of the other variable is evidence of anything. Any few stretches of time
/// fit much of a slow series, so theirs must be a far better fit, unless the rows are sorted by them.
inline bool fits_beyond_chance(const SerialVariable& predictor, const SerialVariable& other) {
  constexpr double far_better = 2;
  if (!predictor.has_few_runs() || (predictor.is_sorted() && !other.has_few_runs())) return true;
  const std::vector<Series>& series = other.spectra().series;
  return series.empty() ||
         predictor.explained_squares(series[0]) > far_better * predictor.explained_by_chance(series[0]);
}

/// A variable as the predictor in a regression whose residuals are a time series.
class SerialPredictor {
 public:
  /// The variable must outlive it.
  explicit SerialPredictor(const SerialVariable& variable) : variable_(&variable) {
    constexpr Index least_reach = 12;
    constexpr Index least_near = 4;
    constexpr Index far_for_near = 6;
    const auto padded = [&](Index reach) {
      return std::lround(static_cast<double>(reach) * variable.spectra().oversampling);
    };
    // A mean for each level of a sorted variable takes out as many of the slowest frequencies.
    const Index near_reach = padded(std::max(least_near, variable.is_sorted() ? variable.freedom() : 0));
    reach_ = padded(std::max(least_reach, variable.freedom()));
    for (const Periodogram& powers : variable.spectra().periodograms) {
      Periodogram peaks = powers;
      for (double& power : peaks) power *= power;
      weights_.push_back({smoothed(powers, reach_), smoothed(peaks, near_reach),
                          smoothed(peaks, far_for_near * near_reach)});
    }
  }

  /// `residuals` are those of the other variable, given this one. Unless they are `in_doubt`, an estimate
  /// that white noise could well give counts as 1.
  [[nodiscard]] SerialEffect effect(const Spectra& residuals, bool in_doubt) const {
    SerialEffect highest;
    for (Index part = 0; part < size_of(residuals.series); ++part) {
      const Periodogram smooth = background_of(residuals.periodograms[part], reach_);
      for (Index own = 0; own < size_of(weights_); ++own) {
        const SerialEffect found = effect(own, residuals, part, smooth, in_doubt);
        highest = {std::max(highest.for_test, found.for_test), std::max(highest.estimate, found.estimate)};
      }
    }
    return highest;
  }

 private:
  /// For each frequency of a residual.
  struct Weights {
    Periodogram smooth;
    Periodogram near_peaks;
    Periodogram around_peaks;
  };

  [[nodiscard]] SerialEffect effect(Index own, const Spectra& residuals, Index part,
                                    const Periodogram& smooth, bool in_doubt) const {
    constexpr double peak = 4;  // times its surroundings. A peak in both series is a shared season.
    constexpr double most_rise = 1.8;
    constexpr double most_absorbed = 0.75;
    constexpr double ample_freedom = 10;
    const Periodogram& own_powers = variable_->spectra().periodograms[own];
    const Periodogram& powers = residuals.periodograms[part];
    const Weights& weights = weights_[own];
    // Where the residual's variance rises toward the lost frequencies, their neighbors cannot stand in for
    // them.
    if (mean_product(weights.near_peaks, powers) > most_rise * mean_product(weights.around_peaks, powers))
      return {infinity, infinity};
    double sum = 0;
    double squares = 0;
    for (Index k = 0; k < size_of(powers); ++k) {
      const double in_peak = std::max(powers[k] - peak * smooth[k], 0.0);
      const double term = weights.smooth[k] * (powers[k] - in_peak) + own_powers[k] * in_peak;
      sum += term;
      squares += term * term;
    }
    const auto rows = static_cast<double>(residuals.series[part].size());
    double estimate = sum / static_cast<double>(powers.size());
    // The fit has taken in this share of the variance that the estimate is after.
    const double absorbed = static_cast<double>(variable_->freedom()) *
                            std::max(mean_product(weights.smooth, own_powers), estimate) / rows;
    if (!(absorbed < most_absorbed && sum > 0)) return {infinity, infinity};
    estimate /= 1 - absorbed;
    const double error = std::sqrt(2 * mean_product(weights.smooth, weights.smooth) / rows / (1 - absorbed));
    if (!in_doubt && estimate < 1 + 2 * error) return {};
    // Satterthwaite's degrees of freedom, less what his formula adds for a single term.
    const double freedom = std::max(4 * sum * sum / squares / residuals.oversampling - 3, 1.0);
    const double ratio = rows * std::max(1 - residuals.variances[part], 1e-9) / estimate / freedom;
    // The F statistic becomes a chi-square, with Bartlett's correction for the fit's degrees of freedom.
    const double correction = 1 + std::min(static_cast<double>(variable_->freedom() - 1) / freedom, 1.0) / 2;
    const double for_test = estimate * std::max(ratio / std::log1p(ratio) / correction, 1.0);
    return {for_test, freedom < ample_freedom ? for_test : estimate};
  }

  const SerialVariable* variable_;
  Index reach_ = 0;
  std::vector<Weights> weights_;
};

/// A target, ready to give the design effect of each column's test against it.
class SerialTarget {
 public:
  /// The timeline must outlive it.
  SerialTarget(const Discrete& target, const Timeline& timeline, const Codes* strata = nullptr)
      : timeline_(&timeline),
        variable_(target.levels, target.of_row.data(), timeline, strata),
        predictor_(variable_) {}
  SerialTarget(const SerialTarget&) = delete;
  SerialTarget& operator=(const SerialTarget&) = delete;
  SerialTarget(SerialTarget&&) = delete;
  SerialTarget& operator=(SerialTarget&&) = delete;
  ~SerialTarget() = default;

  [[nodiscard]] const SerialVariable& variable() const { return variable_; }

  /// Bartlett's alone, which is quick.
  [[nodiscard]] double plain_effect(const SerialVariable& column) const {
    return for_all_rows(bartlett_effect(column.spectra(), variable_.spectra()), column);
  }

  /// A column that looks like white noise, alone or given the target, is taken for it unless dependence is
  /// widespread. Among few movements a small residual is no evidence, except beside a clock or a category.
  [[nodiscard]] SerialEffect effect(const SerialVariable& column, const RowNotes& notes) const {
    constexpr double log_p_white = -3;
    const bool is_white = !notes.is_widespread && column.spectra().log_p_white() > log_p_white;
    const double plain = std::max(is_white ? 1 : bartlett_effect(column.spectra(), variable_.spectra()),
                                  effect_of_few_runs(column, variable_));
    SerialEffect least{plain, plain};
    const auto take_in = [&](const SerialPredictor& predictor, const Spectra& residuals) {
      const SerialEffect found = predictor.effect(residuals, notes.is_widespread);
      least = {std::min(least.for_test, found.for_test), std::min(least.estimate, found.estimate)};
    };
    if (least.for_test > 1 && !notes.has_few_movements && fits_beyond_chance(variable_, column))
      take_in(predictor_, variable_.residuals_of(column));
    if (least.for_test > 1 && (!notes.has_few_movements || column.fits_each_level()) &&
        fits_beyond_chance(column, variable_))
      take_in(SerialPredictor(column), column.residuals_of(variable_));
    // Nothing is left of a sorted variable without its trend.
    if (!column.is_sorted() && !variable_.is_sorted()) {
      const double inflation = trend_inflation(column.spectra().series, variable_.spectra().series);
      least = {least.for_test * inflation, std::min(least.estimate * inflation, plain)};
    }
    return {for_all_rows(least.for_test, column), for_all_rows(least.estimate, column)};
  }

 private:
  /// The sampled rows show the lags that are multiples of the stride, each of which stands for a stride of
  /// lags. No shorter lag is taken to be more correlated than the first.
  [[nodiscard]] double for_all_rows(double sampled_effect, const SerialVariable& column) const {
    const auto stride = static_cast<double>(timeline_->stride());
    const double short_lags =
        std::clamp(2 * column.autocorrelation() * variable_.autocorrelation(), 0.0, 1.0);
    return 1 + stride * (sampled_effect - 1) + (stride - 1) * short_lags;
  }

  const Timeline* timeline_;
  SerialVariable variable_;
  SerialPredictor predictor_;
};

}  // namespace relieve::detail
