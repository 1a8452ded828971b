// How numeric columns are cut into bins.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "relieve/core/errors.hpp"
#include "relieve/core/execution.hpp"

namespace relieve {

enum class Binning {
  uniform,   ///< bins of equal width
  quantile,  ///< bins of equal counts, where a value that fills several quantiles gets a bin of its own
};

/// The number of bins for a table of n rows.
enum class BinRule {
  automatic,    ///< the fourth root of n, rounded up, but from 5 to 8
  square_root,  ///< the square root of n, rounded up
  sturges,      ///< 1 + log2(n), rounded up
};

inline constexpr Index max_bins = 65'536;

struct BinningOptions : Execution {
  /// The most bins a column gets, from 2 to `max_bins`. If not set, `bin_rule` decides.
  std::optional<Index> bins;
  BinRule bin_rule = BinRule::automatic;
  Binning binning = Binning::quantile;
};

/// The number of bins that the options give a table of `rows` rows.
inline Index bin_count(const BinningOptions& options, Index rows) {
  if (options.bins) {
    detail::require(*options.bins >= 2, "bins must be 2 or more, not ", *options.bins);
    detail::require<LimitError>(*options.bins <= max_bins, *options.bins, " bins are past the limit of ",
                                max_bins);
    return *options.bins;
  }
  const auto n = static_cast<double>(std::max<Index>(rows, 2));
  const auto rounded_up = [](double count) { return static_cast<Index>(std::ceil(count)); };
  if (options.bin_rule == BinRule::square_root) return rounded_up(std::sqrt(n));
  if (options.bin_rule == BinRule::sturges) return rounded_up(1 + std::log2(n));
  return std::clamp<Index>(rounded_up(std::sqrt(std::sqrt(n))), 5, 8);
}

}  // namespace relieve
