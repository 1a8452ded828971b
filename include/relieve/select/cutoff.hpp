// Where a ranking is cut.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "relieve/core/scores.hpp"
#include "relieve/prepare/quantiles.hpp"
#include "relieve/prepare/steps.hpp"

namespace relieve {

/// A rule for how many of the best columns to keep. The default is `significance()`.
class Cutoff {
 public:
  enum class Kind { significance, false_discovery, top, fraction, threshold, quantile, weight_share, elbow };

  Cutoff() = default;

  /// `value` is the argument of the function below that has the kind's name.
  Cutoff(Kind kind, double value) : kind_(kind), value_(value) {
    if (kind == Kind::top) {
      detail::require(value >= 1 && value == std::floor(value), "the top cut-off must be 1 or more, not ",
                      value);
    } else if (kind == Kind::threshold) {
      detail::require(!std::isnan(value), "the threshold must be a number");
    } else if (needs_test()) {
      detail::require(value > 0 && value < 1, "the ", name(), " level must be between 0 and 1, not ", value);
    } else if (kind != Kind::elbow) {
      detail::require(value >= 0 && value <= 1, "the ", name(), " cut-off must be from 0 to 1, not ", value);
    }
  }

  /// The columns that beat noise. At most `level` of tables have any noise column kept.
  static Cutoff significance(double level = 0.05) { return {Kind::significance, level}; }
  /// The columns that beat noise. On average at most `level` of those kept are noise.
  static Cutoff false_discovery(double level = 0.05) { return {Kind::false_discovery, level}; }
  /// The best `count`, or all if there are fewer.
  static Cutoff top(Index count) { return {Kind::top, static_cast<double>(count)}; }
  /// The best `share` of the columns, rounded up.
  static Cutoff fraction(double share) { return {Kind::fraction, share}; }
  /// The columns that score above `score`.
  static Cutoff threshold(double score) { return {Kind::threshold, score}; }
  /// The columns that score at least the scores' quantile `q`.
  static Cutoff quantile(double q) { return {Kind::quantile, q}; }
  /// The fewest columns that hold `share` of the sum of the positive scores.
  static Cutoff weight_share(double share) { return {Kind::weight_share, share}; }
  /// The columns before the one that lies furthest below the line from the best score to the worst.
  static Cutoff elbow() { return {Kind::elbow, 0}; }

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] double value() const { return value_; }
  /// Whether it takes a test on the table, and not just the scores.
  [[nodiscard]] bool needs_test() const {
    return kind_ == Kind::significance || kind_ == Kind::false_discovery;
  }

  [[nodiscard]] std::string name() const {
    switch (kind_) {
      case Kind::significance: return "significance";
      case Kind::false_discovery: return "false_discovery";
      case Kind::top: return "top";
      case Kind::fraction: return "fraction";
      case Kind::threshold: return "threshold";
      case Kind::quantile: return "quantile";
      case Kind::weight_share: return "weight_share";
      default: return "elbow";
    }
  }

 private:
  Kind kind_ = Kind::significance;
  double value_ = 0.05;
};

namespace detail {

/// How many of `columns` a top or fraction cut-off keeps, and all of them for any other.
inline Index most_kept(const Cutoff& cutoff, Index columns) {
  const auto all = static_cast<double>(columns);
  if (cutoff.kind() == Cutoff::Kind::top) return static_cast<Index>(std::min(cutoff.value(), all));
  if (cutoff.kind() != Cutoff::Kind::fraction) return columns;
  return static_cast<Index>(std::ceil(cutoff.value() * all * (1 - 1e-12)));  // 0.07 x 100 is just above 7
}

/// The scores over the largest of their sizes, so that sums and differences stay finite.
inline std::vector<double> relative_scores(std::vector<double> scores) {
  double largest = std::numeric_limits<double>::min();
  for (const double score : scores) largest = std::max(largest, std::abs(score));
  for (double& score : scores) score /= largest;
  return scores;
}

inline Index count_holding_share(const std::vector<double>& scores, double share) {
  double total = 0;
  for (const double score : scores) total += std::max(score, 0.0);
  Index count = 0;
  for (double held = 0; held < share * total * (1 - 1e-12); ++count) held += std::max(scores[count], 0.0);
  return count;
}

/// With no score below the line there is no elbow, and all are kept.
inline Index count_before_elbow(const std::vector<double>& scores) {
  Index elbow = size_of(scores);
  double deepest = 1e-12;
  for (Index at = 1; at + 1 < size_of(scores); ++at) {
    const double along = static_cast<double>(at) / static_cast<double>(size_of(scores) - 1);
    const double depth = scores.front() + (scores.back() - scores.front()) * along - scores[at];
    if (depth <= deepest) continue;
    deepest = depth;
    elbow = at;
  }
  return elbow;
}

/// How many to keep from the front of finite scores, at least one, that stand in rank order and may rise.
inline Index count_kept(const std::vector<double>& scores, const Cutoff& cutoff) {
  const auto count_above = [&](double bound) {
    return std::find_if(scores.begin(), scores.end(), [&](double s) { return s <= bound; }) - scores.begin();
  };
  switch (cutoff.kind()) {
    case Cutoff::Kind::threshold: return count_above(cutoff.value());
    case Cutoff::Kind::weight_share: return count_holding_share(relative_scores(scores), cutoff.value());
    case Cutoff::Kind::elbow: return count_before_elbow(relative_scores(scores));
    case Cutoff::Kind::quantile: {
      std::vector<double> copy = scores;
      return count_above(std::nextafter(quantile(copy, cutoff.value()), -infinity));
    }
    default: return size_of(scores);
  }
}

/// The front of `ranking` that the cut-off keeps.
inline std::vector<Index> cut_ranking(std::vector<Index> ranking, const Eigen::VectorXd& scores,
                                      const Cutoff& cutoff) {
  require(!cutoff.needs_test(), "the ", cutoff.name(), " cut-off needs the table: call select");
  ranking.resize(most_kept(cutoff, size_of(ranking)));
  std::vector<double> ranked;
  for (const Index column : ranking) {
    if (std::isnan(scores[column])) break;
    ranked.push_back(within_doubles(scores[column]));
  }
  ranking.resize(ranked.empty() ? 0 : count_kept(ranked, cutoff));
  return ranking;
}

}  // namespace detail

/// The columns that the cut-off keeps, best first. Ties go to the lower column, and NaN is never kept.
inline std::vector<Index> cut(const Eigen::VectorXd& scores, const Cutoff& cutoff) {
  return detail::cut_ranking(ranking_of(scores), scores, cutoff);
}

}  // namespace relieve
