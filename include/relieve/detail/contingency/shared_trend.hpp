// Whether two time series are related only through their trends.
//
// Design effects take unrelated series to have unrelated phases. Trends do not: any two that rise steadily
// are correlated, however long they are. So a relation counts only as far as it remains once a smooth curve
// in time is taken off both sides.
#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "relieve/detail/contingency/periodogram.hpp"

namespace relieve::detail {

/// A standardized series' correlations with the Legendre polynomials of time, from the line to the quartic.
using Trend = Eigen::Vector4d;

inline Trend trend_of(const Series& series) {
  const auto rows = static_cast<double>(series.size());
  Trend sums = Trend::Zero();
  for (Index at = 0; at < size_of(series); ++at) {
    const double t = (2 * static_cast<double>(at) + 1) / rows - 1;
    sums += series[at] *
            Trend(t, (3 * t * t - 1) / 2, (5 * t * t - 3) * t / 2, ((35 * t * t - 30) * t * t + 3) / 8);
  }
  return sums.cwiseProduct(Trend(3, 5, 7, 9).cwiseSqrt()) / rows;
}

/// Whether a standardized series rises or falls enough for that alone to relate it to a column that trends.
inline bool has_slope(const Series& series) {
  constexpr double least_z = 2.2;
  return std::abs(trend_of(series)[0]) * std::sqrt(static_cast<double>(series.size())) > least_z;
}

/// How many times larger the statistic of two standardized series' correlation is than without their trends.
inline double trend_inflation(const Series& a, const Series& b) {
  constexpr double least_left = 1e-3;
  const Trend of_a = trend_of(a);
  const Trend of_b = trend_of(b);
  const double correlation = mean_product(a, b);
  const double without_trends = std::pow(correlation - of_a.dot(of_b), 2) /
                                std::max(1 - of_a.squaredNorm(), least_left) /
                                std::max(1 - of_b.squaredNorm(), least_left);
  const double by_chance = 1 / static_cast<double>(a.size());
  return std::max(correlation * correlation / std::max(without_trends, by_chance), 1.0);
}

/// The same for the two series, one from each list, that are most correlated.
inline double trend_inflation(const std::vector<Series>& columns, const std::vector<Series>& targets) {
  double strongest = 0;
  std::pair<const Series*, const Series*> chosen;
  for (const Series& column : columns) {
    for (const Series& target : targets) {
      const double strength = std::abs(mean_product(column, target));
      if (strength > std::exchange(strongest, std::max(strongest, strength))) chosen = {&column, &target};
    }
  }
  return strongest > 0 ? trend_inflation(*chosen.first, *chosen.second) : 1;
}

}  // namespace relieve::detail
