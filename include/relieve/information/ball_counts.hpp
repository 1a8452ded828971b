// How many points lie in a box around each of them.
#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <functional>
#include <numeric>
#include <vector>

#include "relieve/information/coded_column.hpp"
#include "relieve/prepare/binning_edges.hpp"

namespace relieve::detail {

/// The places from `first` up to `last` among ascending values.
struct Window {
  Index first;
  Index last;
};

inline Window window_around(const std::vector<double>& sorted, double center, double radius) {
  return {count_before(sorted, center - radius, std::less<>()), bin_of(sorted, center + radius)};
}

/// Counts marks by place, as a Fenwick tree.
class Marks {
 public:
  explicit Marks(Index places) : sums_(places + 1) {}

  void add(Index place) {
    for (Index at = place + 1; at < size_of(sums_); at += at & -at) ++sums_[at];
  }

  [[nodiscard]] Index within(Window window) const {
    Index count = 0;
    for (; window.last > window.first; window.last &= window.last - 1) count += sums_[window.last];
    for (; window.first > window.last; window.first &= window.first - 1) count -= sums_[window.first];
    return count;
  }

 private:
  std::vector<Count> sums_;
};

/// For two axes. A sweep along the first marks the points on the second, and looks as it enters and leaves
/// each strip.
inline std::vector<Index> count_by_sweep(const Eigen::MatrixXd& points, const std::vector<double>& radii,
                                         const std::vector<Window>& strips) {
  const Index size = points.rows();
  std::vector<double> heights(points.col(1).begin(), points.col(1).end());
  std::sort(heights.begin(), heights.end());
  Codes ends{{}, size + 1};
  std::vector<Window> windows;
  for (Index at = 0; at < size; ++at) {
    ends.of_row.push_back(static_cast<Count>(strips[at].first));
    ends.of_row.push_back(static_cast<Count>(strips[at].last));
    windows.push_back(window_around(heights, points(at, 1), radii[at]));
  }
  std::vector<Count> order(2 * size);
  std::iota(order.begin(), order.end(), 0);
  Marks marks(size);
  Index marked = 0;
  std::vector<Index> counts(size);
  for (const Count end : sorted_by(ends, order)) {
    while (marked < ends.of_row[end]) marks.add(bin_of(heights, points(marked++, 1)) - 1);
    counts[end / 2] = marks.within(windows[end / 2]) - counts[end / 2];
  }
  return counts;
}

/// For any number of axes, by looking at every point of each strip.
inline std::vector<Index> count_by_scan(const Eigen::MatrixXd& points, const std::vector<double>& radii,
                                        const std::vector<Window>& strips) {
  std::vector<Index> counts(points.rows());
  Eigen::ArrayXd gaps(points.rows());
  for (Index at = 0; at < points.rows(); ++at) {
    const Index size = counts[at] = strips[at].last - strips[at].first;
    if (points.cols() == 1) continue;
    gaps.head(size) = 0;
    for (Index axis = 1; axis < points.cols(); ++axis) {
      const auto others = points.col(axis).segment(strips[at].first, size).array();
      gaps.head(size) = gaps.head(size).max((others - points(at, axis)).abs());
    }
    counts[at] = (gaps.head(size) <= radii[at]).count();
  }
  return counts;
}

/// For each point, how many are within its radius on every axis. They come in order of the first axis.
inline std::vector<Index> count_within(const Eigen::MatrixXd& points, const std::vector<double>& radii) {
  const std::vector<double> sorted(points.col(0).begin(), points.col(0).end());
  std::vector<Window> strips;
  strips.reserve(sorted.size());
  for (Index at = 0; at < points.rows(); ++at) strips.push_back(window_around(sorted, sorted[at], radii[at]));
  return points.cols() == 2 ? count_by_sweep(points, radii, strips) : count_by_scan(points, radii, strips);
}

}  // namespace relieve::detail
