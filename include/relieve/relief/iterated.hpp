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

/// The mean of the rounds' results. A round's distance weights are the mean of the first ones (all 1 unless
/// given) and of each earlier round's positive weights divided by their largest.
///
/// Single rounds do not settle: of two columns that interact, misses differ in whichever is nearer, so the
/// one that weighed less in one round takes all the credit in the next.
inline ReliefResult iterated_relief(const Features& table, const Target& target, ReliefMethod method,
                                    const IteratedOptions& options = {}) {
  detail::require(options.rounds >= 1, "rounds must be at least 1, not ", options.rounds);
  detail::require(options.tolerance >= 0, "tolerance must be 0 or more, not ", options.tolerance);
  ReliefOptions round_options = static_cast<const ReliefOptions&>(options);
  Eigen::VectorXd& shape = round_options.distance_weights;
  ReliefResult mean;
  for (int round = 1; round <= options.rounds; ++round) {
    static_cast<Execution&>(round_options) =
        detail::part_of(options, (round - 1.0) / options.rounds, 1.0 * round / options.rounds);
    const ReliefResult latest = weigh(table, target, method, round_options);
    if (round == 1) mean = latest;
    mean.weights += (latest.weights - mean.weights) / round;
    mean.contributions += (latest.contributions - mean.contributions) / round;

    const double best = latest.weights[latest.ranking.front()];
    if (shape.size() == 0) shape.setOnes(table.cols());
    double largest_step = 0;
    for (Index j = 0; j < shape.size() && best > 0; ++j) {
      const double step = (std::max(latest.weights[j], 0.0) / best - shape[j]) / (round + 1);
      shape[j] += step;
      largest_step = std::max(largest_step, std::abs(step));
    }
    if (largest_step <= options.tolerance) break;
  }
  mean.ranking = ranking_of(mean.weights);
  if (options.progress && !options.progress(1)) throw Cancelled();
  return mean;
}

}  // namespace relieve
