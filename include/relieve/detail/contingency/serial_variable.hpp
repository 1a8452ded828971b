// A discretized variable as time series, and what is left of them once another variable is known.
#pragma once

#include <utility>
#include <vector>

#include "relieve/detail/base/ordering.hpp"
#include "relieve/detail/contingency/levels.hpp"
#include "relieve/detail/contingency/periodogram.hpp"
#include "relieve/detail/sampling/strata.hpp"

namespace relieve::detail {

/// A table's rows in the order of time. The periodograms of a long table take only every `stride`th row.
class Timeline {
 public:
  explicit Timeline(std::vector<Index> rows)
      : rows_(std::move(rows)), stride_(stride_for(size_of(rows_))), transform_(sampled()) {}

  [[nodiscard]] const std::vector<Index>& rows() const { return rows_; }
  [[nodiscard]] Index stride() const { return stride_; }
  [[nodiscard]] Index sampled() const { return (size_of(rows_) + stride_ - 1) / stride_; }
  [[nodiscard]] const FourierTransform& transform() const { return transform_; }

 private:
  /// A season is lost if its length divides the stride, so that has no small factor.
  static Index stride_for(Index rows) {
    constexpr Index most_sampled = 32'768;
    constexpr Index small_primes = 210;
    Index stride = (rows + most_sampled - 1) / most_sampled;
    while (std::gcd(stride, small_primes) > 1) ++stride;
    return stride;
  }

  std::vector<Index> rows_;
  Index stride_;
  FourierTransform transform_;
};

/// One or two scores for each level, which stand for all the contrasts that a test might pick. The first are
/// the normal scores, since even categories are often numbered in some order. The second are, for ordered
/// levels, whether a cell is missing or else how extreme it is, and for categories arbitrary.
inline std::vector<std::vector<double>> leading_contrasts(const Levels& levels) {
  constexpr double golden_angle = 2.399963229728653;
  const std::vector<double> scores = normal_scores(levels);
  std::vector<std::vector<double>> contrasts(2, scores);
  for (Index level = 0; level < levels.count(); ++level) {
    if (!levels.is_ordered()) {
      contrasts[1][level] = std::cos(golden_angle * static_cast<double>(level));
    } else {
      contrasts[1][level] =
          levels.has_missing ? static_cast<double>(level == levels.known()) : std::abs(scores[level]);
    }
  }
  if (levels.count() == 2) return {{0, 1}};
  return contrasts;
}

/// Standardized series, with their periodograms. A constant one is left out.
struct Spectra {
  std::vector<Series> series;
  std::vector<Periodogram> periodograms;
  /// Each one's variance before it was standardized.
  std::vector<double> variances;
  double oversampling;

  Spectra(std::vector<Series> all, const FourierTransform& transform)
      : oversampling(transform.oversampling()) {
    for (Series& one : all) {
      const double variance = standardize(one);
      if (variance == 0) continue;
      series.push_back(std::move(one));
      variances.push_back(variance);
    }
    periodograms = periodograms_of(series, transform);
  }

  /// Leaves the periodograms with the cycles of four rows or more.
  void drop_fast_frequencies() {
    for (Periodogram& powers : periodograms) {
      powers.resize(powers.size() / 2);
      scale_to_unit_mean(powers);
    }
  }

  /// The log p-value for the null that all of them are white noise.
  [[nodiscard]] double log_p_white() const {
    double best = 0;
    for (const Periodogram& powers : periodograms)
      best = std::min(best, whiteness_test(powers, oversampling) + std::log(size_of(periodograms)));
    return best;
  }
};

class SerialVariable {
 public:
  /// The timeline must outlive it. With `strata`, each series is what they leave unexplained.
  SerialVariable(const Levels& levels, const Level* of_row, const Timeline& timeline,
                 const Codes* strata = nullptr)
      : timeline_(&timeline),
        levels_(levels),
        sampled_(sample(of_row, timeline)),
        spectra_(contrast_series(strata), timeline.transform()) {
    const std::vector<Index>& rows = timeline.rows();
    const std::vector<double> scores = leading_contrasts(levels)[0];
    Index changes = 0;
    Index rises = 0;
    double sum = 0;
    double squares = 0;
    double steps = 0;
    for (Index at = 0; at < size_of(rows); ++at) {
      const Level level = of_row[rows[at]];
      const Level before = of_row[rows[std::max<Index>(at - 1, 0)]];
      const bool is_known = std::max(level, before) < levels.known();
      changes += static_cast<Index>(level != before);
      rises += is_known ? static_cast<Index>(level > before) - static_cast<Index>(level < before) : 0;
      sum += scores[level];
      squares += scores[level] * scores[level];
      steps += (scores[level] - scores[before]) * (scores[level] - scores[before]);
    }
    is_sorted_ = changes > 0 && changes < levels.count() &&
                 (!levels.is_ordered() || levels.count() == 2 || std::abs(rises) + 1 == levels.known());
    runs_ = changes + 1;
    squares -= sum * sum / static_cast<double>(rows.size());
    autocorrelation_ = changes > 0 && squares > 0 ? 1 - steps / (2 * squares) : 0;
  }

  [[nodiscard]] const Levels& levels() const { return levels_; }
  [[nodiscard]] const Spectra& spectra() const { return spectra_; }
  /// Whether each level's rows stand together, and ordered levels in ascending or descending order.
  [[nodiscard]] bool is_sorted() const { return is_sorted_; }
  /// Whether it keeps a value for many rows and seldom returns to it, as a set point does. Its levels are
  /// then little more than stretches of time.
  [[nodiscard]] bool has_few_runs() const {
    constexpr Index few_a_level = 4;
    return runs_ < few_a_level * levels_.count();
  }
  /// Between consecutive rows, all of which count here.
  [[nodiscard]] double autocorrelation() const { return autocorrelation_; }

  /// Whether it explains another variable by a mean for each level. Otherwise it does so by a cubic, since a
  /// freer curve would mistake much of a drift for its own effect.
  [[nodiscard]] bool fits_each_level() const { return levels_.kind != LevelKind::bins || is_sorted_; }
  /// The degrees of freedom of that fit.
  [[nodiscard]] Index freedom() const {
    return std::min(levels_.count() - 1,
                    fits_each_level() ? most_levels : cubic + static_cast<Index>(levels_.has_missing));
  }

  /// What this variable leaves unexplained of the other's series. Their `variances` are the shares left.
  [[nodiscard]] Spectra residuals_of(const SerialVariable& other) const {
    return residuals_of(other, fits_each_level());
  }

  [[nodiscard]] Spectra residuals_of(const SerialVariable& other, bool by_level) const {
    std::vector<Series> all = other.spectra_.series;
    for (Series& series : all) {
      auto [sizes, means] = means_by_level(series);
      if (!by_level && levels_.known() > cubic + 1) fit_cubic(sizes, means);
      for (Index at = 0; at < size_of(series); ++at) series[at] -= means[sampled_[at]];
    }
    return {std::move(all), timeline_->transform()};
  }

  /// The sum of squares of a standardized series that the means of this variable's levels explain.
  [[nodiscard]] double explained_squares(const Series& series) const {
    const auto [sizes, means] = means_by_level(series);
    double squares = 0;
    for (Index level = 0; level < levels_.count(); ++level)
      squares += sizes[level] * means[level] * means[level];
    return squares;
  }

  /// The mean of that over shifts of the series in time, which keep its memory and break any relation. Past
  /// its end the series runs backward, so that it has no jump there.
  [[nodiscard]] double explained_by_chance(const Series& series) const {
    constexpr Index shifts = 12;
    const Index rows = size_of(series);
    Series mirrored = series;
    mirrored.insert(mirrored.end(), series.rbegin(), series.rend());
    mirrored.insert(mirrored.end(), series.begin(), series.end());
    double sum = 0;
    for (Index shift = 1; shift <= shifts; ++shift) {
      const auto first = mirrored.begin() + shift * 2 * rows / (shifts + 1);
      Series shifted(first, first + rows);
      standardize(shifted);
      sum += explained_squares(shifted);
    }
    return sum / shifts;
  }

 private:
  static constexpr Index cubic = 3;

  /// Each level's number of rows, and the series' mean in them.
  [[nodiscard]] std::pair<std::vector<double>, std::vector<double>> means_by_level(
      const Series& series) const {
    std::vector<double> sizes(levels_.count());
    std::vector<double> means(levels_.count());
    for (Index at = 0; at < size_of(series); ++at) {
      ++sizes[sampled_[at]];
      means[sampled_[at]] += series[at];
    }
    for (Index level = 0; level < levels_.count(); ++level) means[level] /= std::max(sizes[level], 1.0);
    return {std::move(sizes), std::move(means)};
  }

  static std::vector<Level> sample(const Level* of_row, const Timeline& timeline) {
    std::vector<Level> levels(timeline.sampled());
    for (Index at = 0; at < size_of(levels); ++at)
      levels[at] = of_row[timeline.rows()[at * timeline.stride()]];
    return levels;
  }

  [[nodiscard]] std::vector<Series> contrast_series(const Codes* strata) const {
    const auto stratum_at = [&](Index at) {
      return strata->of_row[timeline_->rows()[at * timeline_->stride()]];
    };
    std::vector<Series> all;
    for (const std::vector<double>& scores : leading_contrasts(levels_)) {
      Series& series = all.emplace_back(sampled_.size());
      std::transform(sampled_.begin(), sampled_.end(), series.begin(),
                     [&](Level level) { return scores[level]; });
      if (strata == nullptr) continue;
      std::vector<double> sums(strata->levels);
      std::vector<double> sizes(strata->levels);
      for (Index at = 0; at < size_of(series); ++at) {
        sums[stratum_at(at)] += series[at];
        ++sizes[stratum_at(at)];
      }
      for (Index at = 0; at < size_of(series); ++at)
        series[at] -= sums[stratum_at(at)] / sizes[stratum_at(at)];
    }
    return all;
  }

  /// Replaces the known levels' means by the nearest cubic in their normal scores, by way of orthogonal
  /// polynomials.
  void fit_cubic(const std::vector<double>& sizes, std::vector<double>& means) const {
    using Values = Eigen::ArrayXd;
    const Index known = levels_.known();
    const std::vector<double> all_scores = normal_scores(levels_);
    const auto head = [&](const std::vector<double>& values) -> Values {
      return Eigen::Map<const Values>(values.data(), known);
    };
    const Values weights = head(sizes);
    const auto projection = [&](const Values& values, const Values& onto) -> Values {
      constexpr double rounding = 1e-12;
      return onto * ((weights * values * onto).sum() / ((weights * onto.square()).sum() + rounding));
    };
    Values fitted = Values::Zero(known);
    Values before = Values::Zero(known);
    Values polynomial = Values::Ones(known);
    for (Index degree = 0; degree <= cubic; ++degree) {
      fitted += projection(head(means), polynomial);
      const Values raised = polynomial * head(all_scores);
      before = raised - projection(raised, polynomial) - projection(raised, before);
      before.swap(polynomial);
    }
    std::copy_n(fitted.data(), known, means.begin());
  }

  const Timeline* timeline_;
  Levels levels_;
  std::vector<Level> sampled_;
  Spectra spectra_;
  bool is_sorted_ = false;
  Index runs_ = 0;
  double autocorrelation_ = 0;
};

}  // namespace relieve::detail
