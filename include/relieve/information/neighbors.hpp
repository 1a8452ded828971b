// Mutual information from distances to the nearest rows.
//
// One formula covers Kraskov, Stoegbauer and Grassberger's first estimator (2004) and Ross's (2014), because
// rows of different categories count as infinitely far apart. Each row's ball reaches up to its k-th nearest
// row in the joint space. With m rows strictly inside it, itself included, and m_a and m_b as near by `a`
// alone and by `b` alone, I = psi(n) + mean(psi(m) - psi(m_a) - psi(m_b)). Without ties m is k; with them
// this is the form of Gao et al. (2017), and needs no added noise.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "relieve/core/scores.hpp"
#include "relieve/information/ball_counts.hpp"
#include "relieve/information/counter.hpp"
#include "relieve/search/nearest.hpp"

namespace relieve::detail {

/// A variable as a category and a point for each row. Being missing is part of the category.
struct Mixed {
  Codes categories;
  /// Numeric columns in standard deviations, with 0 where missing.
  std::vector<Eigen::VectorXd> axes;

  explicit Mixed(const Features& table) : categories{std::vector<Count>(table.rows()), 1} {
    for (Index column = 0; column < table.cols(); ++column) {
      Eigen::VectorXd cells = table.column(column);
      const CellBounds bounds = checked_cells(cells.data(), cells.size(), column).bounds;
      if (!table.is_categorical(column) && bounds.low < bounds.high) split_off_axis(cells, bounds);
      categories = combine(categories, joint_codes(Features(cells).with_all_categorical(), {}));
    }
  }

 private:
  /// Leaves in `cells` only whether each is missing.
  void split_off_axis(Eigen::VectorXd& cells, CellBounds bounds) {
    const double deviation = standard_scale(cells.data(), cells.size(), bounds).scale;
    Eigen::VectorXd& axis = axes.emplace_back(cells.size());
    for (Index row = 0; row < cells.size(); ++row) {
      axis[row] = std::isnan(cells[row]) ? 0 : cells[row] / deviation;
      cells[row] *= 0;
    }
  }
};

/// The given rows of each category.
inline std::vector<std::vector<Index>> rows_by_category(const Codes& categories,
                                                        const std::vector<Index>& rows) {
  std::vector<std::vector<Index>> groups(categories.levels);
  for (const Index row : rows) groups[categories.of_row[row]].push_back(row);
  return groups;
}

inline Eigen::MatrixXd points_of(const std::vector<Eigen::VectorXd>& axes, const std::vector<Index>& rows) {
  Eigen::MatrixXd points(size_of(rows), size_of(axes));
  for (Index axis = 0; axis < points.cols(); ++axis) {
    for (Index at = 0; at < points.rows(); ++at) points(at, axis) = axes[axis][rows[at]];
  }
  return points;
}

/// A row's ball: the rows of its category that are at most `radius` from it on every axis.
struct Ball {
  double radius = 0;
  Index rows = 0;
};

/// Sets the balls of the rows of one joint category, two or more.
inline void find_balls(const std::vector<Eigen::VectorXd>& axes, const std::vector<Index>& rows,
                       Index neighbors, const Execution& execution, std::vector<Ball>& balls) {
  const Eigen::MatrixXd points = points_of(axes, rows);
  NearestOptions options;
  static_cast<Execution&>(options) = execution;
  options.neighbors = std::min(neighbors, size_of(rows) - 1);
  options.metric = Metric::chebyshev;
  options.scaling = Scaling::none;
  options.outliers = Outliers::keep;
  const std::vector<std::vector<NearRow>> nearest = nearest_rows(points, options);
  for (Index at = 0; at < points.rows(); ++at) {
    const double reach = nearest[at].back().distance;
    const double rounding = (points.row(at).cwiseAbs().maxCoeff() + reach) * 0x1p-49;
    Ball ball{std::max(0.0, reach - rounding), 1};
    for (const NearRow& near : nearest[at]) ball.rows += near.distance <= ball.radius ? near.copies : 0;
    balls[rows[at]] = ball;
  }
}

/// Adds 1 to `tally[m]` for each of these rows, of one category, where m of them are within its radius.
inline void tally_within(const std::vector<Eigen::VectorXd>& axes, std::vector<Index>& rows,
                         const std::vector<Ball>& balls, std::vector<Index>& tally) {
  if (axes.empty()) {
    tally[rows.size()] += size_of(rows);
    return;
  }
  std::sort(rows.begin(), rows.end(), [&](Index a, Index b) { return axes[0][a] < axes[0][b]; });
  std::vector<double> radii(rows.size());
  std::transform(rows.begin(), rows.end(), radii.begin(), [&](Index row) { return balls[row].radius; });
  for (const Index count : count_within(points_of(axes, rows), radii)) ++tally[count];
}

/// The estimate, which may be below 0. Rows alone in their joint category are left out, as Ross does.
inline double neighbor_information(const Features& a, const Features& b, Index neighbors,
                                   const Execution& execution) {
  const Mixed sides[] = {Mixed(a), Mixed(b)};
  std::vector<Eigen::VectorXd> axes = sides[0].axes;
  axes.insert(axes.end(), sides[1].axes.begin(), sides[1].axes.end());
  if (axes.empty()) return joint_dependence(a, b, nullptr, {}, true).net;

  std::vector<Ball> balls(a.rows());
  std::vector<Index> kept;
  for (const auto& rows :
       rows_by_category(combine(sides[0].categories, sides[1].categories), first_numbers(a.rows()))) {
    if (rows.size() < 2) continue;
    find_balls(axes, rows, neighbors, execution, balls);
    kept.insert(kept.end(), rows.begin(), rows.end());
  }
  if (kept.empty()) return 0;

  // The sum is of psi(m) times a whole number for each m, so it does not depend on the order of rows.
  std::vector<Index> tally(kept.size() + 1);
  for (const Mixed& side : sides) {
    for (auto& rows : rows_by_category(side.categories, kept)) tally_within(side.axes, rows, balls, tally);
  }
  for (const Index row : kept) --tally[balls[row].rows];
  tally.back() -= size_of(kept);
  double psi = 0;  // up to a constant, which cancels
  double sum = 0;
  for (Index m = 1; m < size_of(tally); psi += 1 / static_cast<double>(m++))
    sum -= psi * static_cast<double>(tally[m]);
  return sum / static_cast<double>(kept.size());
}

}  // namespace relieve::detail
