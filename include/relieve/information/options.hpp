// The options that the mutual-information methods share.
#pragma once

#include <functional>
#include <vector>

#include "relieve/core/features.hpp"
#include "relieve/prepare/binning_options.hpp"

namespace relieve {

/// How mutual information is estimated. No estimate is below 0.
enum class Estimator {
  corrected,  ///< from the bins' counts, less the mean that shuffling the rows of one side would give
  plugin,     ///< from the bins' counts as they are
  neighbors,  ///< from distances to the nearest rows, without bins (Kraskov et al. 2004, Ross 2014)
};

/// The user's own estimate of the information, in nats, between the columns of `a`, taken jointly, and those
/// of `b`. A target comes as `b`, categorical if it holds classes. It is called from several threads at once.
using CustomEstimator = std::function<double(const Features& a, const Features& b)>;

/// Numeric columns and a target of amounts are binned; categories and classes are counted as they are.
/// A column's missing cells are one more level of it.
struct InformationOptions : BinningOptions {
  Estimator estimator = Estimator::corrected;
  /// k, for `Estimator::neighbors`.
  Index neighbors = 3;
  /// Replaces `estimator` if set.
  CustomEstimator custom_estimator;

  /// Columns that are picked first, in this order. They count towards the number of picks.
  std::vector<Index> forced;
  /// Columns that are never picked.
  std::vector<Index> excluded;
};

}  // namespace relieve
