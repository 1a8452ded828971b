// Iterated Relief: each round measures distance mostly along the columns that the rounds before favoured.
#pragma once

#include "relieve/relief/methods.hpp"

namespace relieve {

struct IteratedOptions : ReliefOptions {
  /// The most rounds to run, the plain first one included.
  int rounds = 10;
  /// Stop once no column's distance weight moves by more than this. The largest is about 1.
  double tolerance = 0.01;
};

/// The last round's result. After each round the distance weights, at first `options.distance_weights` or all
/// 1, move halfway to the positive weights divided by the largest; going all the way would let one unlucky
/// round shut a true column out. It stops early if no weight is positive.
inline ReliefResult iterated_relief(const Features& table, const Target& target, ReliefMethod method,
                                    const IteratedOptions& options = {}) {
  detail::require(options.rounds >= 1, "rounds must be at least 1, not ", options.rounds);
  detail::require(options.tolerance >= 0, "tolerance must be 0 or more, not ", options.tolerance);
  ReliefOptions round_options = static_cast<const ReliefOptions&>(options);
  Eigen::VectorXd& shape = round_options.distance_weights;
  for (int round = 1;; ++round) {
    static_cast<Execution&>(round_options) =
        detail::part_of(options, (round - 1.0) / options.rounds, 1.0 * round / options.rounds);
    ReliefResult result = weigh(table, target, method, round_options);
    const double best = result.weights[result.ranking.front()];
    if (shape.size() == 0) shape.setOnes(table.cols());
    double largest_step = 0;
    for (Index j = 0; j < shape.size() && best > 0; ++j) {
      const double step = (std::max(result.weights[j], 0.0) / best - shape[j]) / 2;
      shape[j] += step;
      largest_step = std::max(largest_step, std::abs(step));
    }
    if (round < options.rounds && largest_step > options.tolerance) continue;
    if (options.progress && !options.progress(1)) throw Cancelled();
    return result;
  }
}

}  // namespace relieve
