// TuRF (Moore and White, 2007): drop the worst columns and score the rest again, so that less and less noise
// decides who is a neighbour.
#pragma once

#include <vector>

#include "relieve/core/scores.hpp"

namespace relieve {

struct TurfOptions : Execution {
  /// The share of the remaining columns that a round drops, above 0 and below 1. It drops at least one.
  double drop_share = 0.2;
  /// The last round scores this many columns. Among very few, a column that matters only with others is lost.
  Index keep = 10;
};

struct TurfResult {
  /// Each column's score in the last round that it took part in. Only those of one round can be compared.
  Eigen::VectorXd weights;
  /// Every column once, best first: by how many rounds it lasted, and then by that score.
  std::vector<Index> ranking;
};

TurfResult turf(const Features& table, const Target& target, const Scorer& scorer,
                const TurfOptions& options = {});

}  // namespace relieve

#ifndef RELIEVE_SEPARATE_COMPILATION
#include "relieve/relief/turf_impl.hpp"
#endif
