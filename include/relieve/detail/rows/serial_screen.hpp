// Whether consecutive rows are alike in a way that would mislead a test.
//
// That takes both the target and some columns to depend on the rows before, beyond what each explains of the
// other. A table that is only sorted, by its target or by a column, does not.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "relieve/detail/base/workers.hpp"
#include "relieve/detail/contingency/serial_effect.hpp"

namespace relieve::detail {

/// The log of the level at which a series counts as dependent.
inline constexpr double log_p_dependent = -4.6;

/// Whether the rows between those that a long table's periodograms take show dependence.
inline bool has_short_memory(double autocorrelation, const Timeline& timeline) {
  constexpr double least = 0.05;
  return timeline.stride() > 1 && autocorrelation > least;
}

inline bool is_white(const SerialVariable& variable, const Timeline& timeline) {
  return variable.spectra().log_p_white() > log_p_dependent &&
         !has_short_memory(variable.autocorrelation(), timeline);
}

inline double lagged_product(const Series& a, Index lag) {
  return std::inner_product(a.begin() + lag, a.end(), a.begin(), 0.0) / static_cast<double>(a.size());
}

class SerialScreen {
 public:
  /// `columns` are a sample of the table's. All the arguments must outlive it.
  SerialScreen(const std::vector<Discrete>& columns, const SerialTarget& target, const Timeline& timeline,
               Workers& workers)
      : target_(&target), timeline_(&timeline), workers_(&workers), columns_(columns.size()) {
    const SerialVariable& known = target.variable();
    workers.run(size_of(columns), [&](Index at, int) {
      Screened& column = columns_[at];
      const SerialVariable& own =
          column.variable.emplace(columns[at].levels, columns[at].of_row.data(), timeline);
      const Spectra& residuals = column.residuals.emplace(known.residuals_of(own));
      column.is_explained = is_explained(residuals, known);
      if (!column.is_explained) column.log_p = std::max(own.spectra().log_p_white(), residuals.log_p_white());
      const double inherited =
          residuals.series.empty() ? 1 : (1 - residuals.variances[0]) * known.autocorrelation();
      if (!column.is_explained && has_short_memory(own.autocorrelation() - inherited, timeline))
        column.log_p = -infinity;
    });
    const double level = log_p_dependent - std::log(size_of(columns));
    for (Index at = 0; at < size_of(columns); ++at)
      (columns_[at].log_p <= level ? dependent_ : others_).push_back(at);
    const auto doubtful = std::count_if(columns_.begin(), columns_.end(), [](const Screened& column) {
      return column.log_p <= log_p_dependent;
    });
    is_widespread_ = (doubtful > 1 && 3 * doubtful > size_of(columns)) || are_dependent_together(others_);
  }

  [[nodiscard]] bool finds_dependence() const { return is_widespread_ || !dependent_.empty(); }
  [[nodiscard]] bool is_widespread() const { return is_widespread_; }

  /// Between consecutive rows, in the mean column and beyond what the target explains.
  [[nodiscard]] double mean_autocorrelation() const {
    double sum = 0;
    for (const Screened& column : columns_) {
      if (column.is_explained) continue;
      sum += timeline_->stride() > 1 ? column.variable->autocorrelation()
                                     : lagged_product(column.residuals->series[0], 1);
    }
    return sum / static_cast<double>(columns_.size());
  }

  /// Whether the rows are sorted by this column, and it explains the order of the target and of most others.
  [[nodiscard]] bool is_only_sorted_by(Index key) const {
    static constexpr Index most_categories = 12;  // with more, they may well be subjects
    const SerialVariable& sorted = *columns_[key].variable;
    if (!sorted.is_sorted()) return false;
    const auto is_left_dependent = [&](const SerialVariable& other) {
      Spectra residuals = sorted.residuals_of(other, sorted.levels().count() <= most_categories);
      residuals.drop_fast_frequencies();  // rows that alternate, as pairs do, are a layout and no series
      return residuals.log_p_white() <= log_p_dependent;
    };
    if (is_left_dependent(target_->variable()) ||
        has_short_memory(target_->variable().autocorrelation() - sampled_autocorrelation(), *timeline_))
      return false;
    const std::vector<Index> others = evenly_spaced(size_of(columns_), 2 * most_measured);
    const auto left = std::count_if(others.begin(), others.end(), [&](Index at) {
      return !columns_[at].variable->is_sorted() && is_left_dependent(*columns_[at].variable);
    });
    return 2 * left <= size_of(others);
  }

  /// The design effects of some evenly spaced columns, in ascending order. There is at least one.
  [[nodiscard]] std::vector<double> usual_effects(bool is_widespread) const {
    return effects_of(evenly_spaced(size_of(columns_), most_measured), is_widespread);
  }

  /// The same for a few of the clearly dependent columns.
  [[nodiscard]] std::vector<double> clear_effects(bool is_widespread) const {
    std::vector<Index> chosen = evenly_spaced(size_of(dependent_), most_measured / 4);
    for (Index& at : chosen) at = dependent_[at];
    return effects_of(std::move(chosen), is_widespread);
  }

  /// Bartlett's formula takes the series to change at unrelated moments. Where they change together, as
  /// between subjects, their product is more autocorrelated than it says, by this factor.
  [[nodiscard]] double shared_jumps() const {
    constexpr double most = 2.5;
    constexpr double faded = 0.02;
    std::vector<Series> products;
    std::vector<const Series*> residuals;
    const std::vector<Series>& target = target_->variable().spectra().series;
    for (const Screened& column : columns_) {
      if (size_of(products) == 2 * most_measured || column.is_explained || target.empty()) continue;
      residuals.push_back(column.residuals->series.data());
      Series& product = products.emplace_back(target[0]);
      for (Index at = 0; at < size_of(product); ++at) product[at] *= (*residuals.back())[at];
    }
    double found = 0;
    double expected = 0;
    for (Index lag = 1, step = 1; !products.empty() && lag < timeline_->sampled() / 8;
         lag += step = 1 + lag / 2) {
      double own_found = 0;
      double own_expected = 0;
      for (Index at = 0; at < size_of(products); ++at) {
        own_found += lagged_product(products[at], lag);
        own_expected += lagged_product(*residuals[at], lag);
      }
      own_expected *= lagged_product(target[0], lag);
      found += static_cast<double>(step) * own_found;
      expected += static_cast<double>(step) * own_expected;
      if (std::max(own_found, own_expected) < faded * static_cast<double>(products.size())) break;
    }
    const double prior = 0.1 * static_cast<double>(products.size());  // draws a ratio of small sums toward 1
    return expected > 0 ? std::clamp((found + prior) / (expected + prior), 1.0, most) : 1;
  }

 private:
  static constexpr Index most_measured = 16;

  struct Screened {
    std::optional<SerialVariable> variable;
    std::optional<Spectra> residuals;  // given the target
    bool is_explained = false;
    double log_p = 0;  // that it is white noise, alone or given the target
  };

  [[nodiscard]] std::vector<double> effects_of(std::vector<Index> chosen, bool is_widespread) const {
    const auto tells_nothing = [&](Index at) {
      return columns_[at].is_explained || columns_[at].variable->is_sorted();
    };
    chosen.erase(std::remove_if(chosen.begin(), chosen.end(), tells_nothing), chosen.end());
    RowNotes notes;
    notes.is_widespread = is_widespread;
    std::vector<double> effects(std::max<std::size_t>(chosen.size(), 1), 1);
    workers_->run(size_of(chosen), [&](Index at, int) {
      effects[at] = target_->effect(*columns_[chosen[at]].variable, notes).estimate;
    });
    std::sort(effects.begin(), effects.end());
    return effects;
  }

  /// Whether what is left may be no more than the coarseness of the levels.
  static bool is_explained(const Spectra& residuals, const SerialVariable& known) {
    constexpr double least_share = 0.03;
    constexpr double least_autocorrelation = 0.25;
    if (residuals.series.empty() ||
        *std::max_element(residuals.variances.begin(), residuals.variances.end()) < least_share)
      return true;
    if (!known.is_sorted() || known.levels().kind != LevelKind::bins) return false;
    return residuals.variances[0] < least_share ||
           lagged_product(residuals.series[0], 1) < least_autocorrelation;
  }

  /// The autocorrelation of the target's sampled rows, which are too far apart to show a short memory.
  [[nodiscard]] double sampled_autocorrelation() const {
    const std::vector<Series>& target = target_->variable().spectra().series;
    return target.empty() ? 0 : lagged_product(target[0], 1);
  }

  /// Tests the mean periodogram, which shows a dependence that is too weak to see in any one column.
  [[nodiscard]] bool are_dependent_together(std::vector<Index> chosen) const {
    static constexpr Index most_rows = 1024;
    chosen.erase(
        std::remove_if(chosen.begin(), chosen.end(), [&](Index at) { return columns_[at].is_explained; }),
        chosen.end());
    chosen.resize(std::min(size_of(chosen), 2 * most_measured));
    if (chosen.size() < 2) return false;
    const auto count = static_cast<double>(chosen.size());
    const auto is_dependent = [&](const auto& spectra_of) {
      Periodogram mean(spectra_of(chosen[0]).periodograms[0].size());
      const Index step = 1 + timeline_->sampled() / most_rows;
      Eigen::MatrixXd sample(timeline_->sampled() / step, size_of(chosen));
      for (Index at = 0; at < size_of(chosen); ++at) {
        const Spectra& spectra = spectra_of(chosen[at]);
        for (Index k = 0; k < size_of(mean); ++k) mean[k] += spectra.periodograms[0][k] / count;
        for (Index row = 0; row < sample.rows(); ++row) sample(row, at) = spectra.series[0][row * step];
      }
      // Columns that are correlated count as fewer.
      double overlap = count;
      for (Index a = 0; a < sample.cols(); ++a) {
        for (Index b = 0; b < a; ++b)
          overlap += 2 * std::pow(sample.col(a).dot(sample.col(b)) / static_cast<double>(sample.rows()), 2);
      }
      return whiteness_test(mean, timeline_->transform().oversampling(),
                            std::max(count * count / overlap, 1.0)) <= log_p_dependent;
    };
    return is_dependent([&](Index at) -> const Spectra& { return *columns_[at].residuals; }) &&
           is_dependent([&](Index at) -> const Spectra& { return columns_[at].variable->spectra(); });
  }

  const SerialTarget* target_;
  const Timeline* timeline_;
  Workers* workers_;
  std::vector<Screened> columns_;
  std::vector<Index> dependent_;
  std::vector<Index> others_;
  bool is_widespread_ = false;
};

}  // namespace relieve::detail
