// Simulated tables whose rows depend on each other, for the tests and the study.
#pragma once

#include <cmath>
#include <utility>
#include <vector>

#include "relieve/detail/base/ordering.hpp"
#include "select/tables.hpp"

namespace simulated {

/// Columns with a variance of 1, in which consecutive rows have this correlation.
inline Eigen::MatrixXd autoregressive(Index rows, Index columns, double correlation, Random& random) {
  Eigen::MatrixXd cells = gaussian(rows, columns, random);
  const double fresh = std::sqrt(1 - correlation * correlation);
  for (Index j = 0; j < columns; ++j) {
    for (Index row = 1; row < rows; ++row)
      cells(row, j) = correlation * cells(row - 1, j) + fresh * cells(row, j);
  }
  return cells;
}

inline Eigen::MatrixXd walks(Index rows, Index columns, Random& random) {
  Eigen::MatrixXd cells = gaussian(rows, columns, random);
  for (Index row = 1; row < rows; ++row) cells.row(row) += cells.row(row - 1);
  return cells;
}

/// The last column becomes a regression target.
inline Table last_as_target(const Eigen::MatrixXd& cells) {
  return {Eigen::MatrixXd(cells.leftCols(cells.cols() - 1)), relieve::amounts(cells.col(cells.cols() - 1)),
          0};
}

inline Table on_rows(const Table& table, const std::vector<Index>& rows) {
  return {table.features.take_rows(rows), table.target.take_rows(rows), table.true_columns};
}

/// The rows are drawn with replacement from half as many.
inline Table copied_noise(Index rows, Index columns, Random& random) {
  std::vector<Index> drawn(rows);
  for (Index& row : drawn) row = random.below(rows / 2);
  return on_rows(pure_noise(rows / 2, columns, random), drawn);
}

/// A tenth of the first half is of the rare class, and the second half copies those rows.
inline Table oversampled_noise(Index rows, Index columns, Random& random) {
  std::vector<Index> drawn = relieve::detail::first_numbers(rows / 2);
  while (relieve::detail::size_of(drawn) < rows) drawn.push_back(10 * random.below(rows / 20));
  random.shuffle(drawn);
  return on_rows(unbalanced_noise(rows / 2, columns, random), drawn);
}

/// Subjects with 1 to 11 visits in consecutive rows, and a class each, which shifts the true columns.
inline Table visits(Index rows, Index columns, double spread, Index true_columns, Random& random) {
  Eigen::MatrixXd cells = spread * gaussian(rows, columns, random);
  std::vector<Index> labels(rows);
  for (Index row = 0; row < rows;) {
    const Index label = random.below(2);
    Eigen::MatrixXd subject = gaussian(1, columns, random);
    subject.leftCols(true_columns).array() += 2 * static_cast<double>(label);
    for (const Index last = std::min(row + 1 + random.below(11), rows); row < last; ++row) {
      cells.row(row) += subject;
      labels[row] = label;
    }
  }
  return {std::move(cells), relieve::classes(labels), true_columns};
}

inline Table close_visits(Index rows, Index columns, Random& random) {
  return visits(rows, columns, 0.3, 0, random);
}
inline Table loose_visits(Index rows, Index columns, Random& random) {
  return visits(rows, columns, 1, 0, random);
}
inline Table telling_visits(Index rows, Index columns, Random& random) {
  return visits(rows, columns, 0.3, 2, random);
}

template <int Percent>
Table serial_noise(Index rows, Index columns, Random& random) {
  return last_as_target(autoregressive(rows, columns + 1, Percent / 100.0, random));
}

inline Table random_walks(Index rows, Index columns, Random& random) {
  return last_as_target(walks(rows, columns + 1, random));
}

/// A walk that moves about as far in all as the noise does in a row.
inline Table drift_under_noise(Index rows, Index columns, Random& random) {
  const Eigen::MatrixXd drift =
      walks(rows, columns + 1, random) * (2.5 / std::sqrt(static_cast<double>(rows)));
  return last_as_target(drift + gaussian(rows, columns + 1, random));
}

/// Everything has a season of 24 rows, each column with a phase of its own.
inline Table seasons(Index rows, Index columns, Random& random) {
  constexpr double turn = 6.283185307179586;
  Eigen::MatrixXd cells = 0.5 * gaussian(rows, columns + 1, random);
  for (Index j = 0; j <= columns; ++j) {
    const double phase = random.uniform();
    for (Index row = 0; row < rows; ++row)
      cells(row, j) += std::sin(turn * (static_cast<double>(row) / 24 + phase));
  }
  return last_as_target(cells);
}

/// Each column comes from `make`, and the last becomes a regression target.
template <class Make>
Table of_series(Index rows, Index columns, const Make& make) {
  Eigen::MatrixXd cells(rows, columns + 1);
  for (Index j = 0; j <= columns; ++j) cells.col(j) = make();
  return last_as_target(cells);
}

/// Straight trends under noise. From first row to last, a usual one rises or falls by `Rise` deviations.
template <int Rise>
Table trends(Index rows, Index columns, Random& random) {
  return of_series(rows, columns, [&]() -> Eigen::VectorXd {
    const double rise = Rise * normal(random);
    return Eigen::VectorXd::LinSpaced(rows, 0, rise) + gaussian(rows, 1, random);
  });
}

/// Each column settles toward a level at a pace of its own, as a machine's do after it starts.
inline Table warm_ups(Index rows, Index columns, Random& random) {
  return of_series(rows, columns, [&]() -> Eigen::VectorXd {
    const Eigen::ArrayXd times = Eigen::ArrayXd::LinSpaced(rows, 0, 1 / (0.05 + 0.25 * random.uniform()));
    const double start = random.below(2) == 0 ? 10 : -10;
    return (start * (-times).exp()).matrix() + gaussian(rows, 1, random);
  });
}

/// Each column keeps its value for about 33 rows, as a set point does.
inline Table held_values(Index rows, Index columns, Random& random) {
  return of_series(rows, columns, [&]() {
    Eigen::VectorXd cells = gaussian(rows, 1, random);
    for (Index row = 1; row < rows; ++row) {
      if (random.uniform() > 0.03) cells[row] = cells[row - 1];
    }
    return cells;
  });
}

inline Table set_points_beside_walk(Index rows, Index columns, Random& random) {
  return {held_values(rows, columns, random).features, random_walks(rows, 1, random).target, 0};
}

/// Smooth curves whose slopes are random walks.
inline Table summed_walks(Index rows, Index columns, Random& random) {
  Eigen::MatrixXd cells = walks(rows, columns + 1, random);
  for (Index row = 1; row < rows; ++row) cells.row(row) += cells.row(row - 1);
  return last_as_target(cells);
}

/// The class changes seven times, while the columns drift.
inline Table labels_in_blocks(Index rows, Index columns, Random& random) {
  std::vector<Index> labels(rows);
  for (Index row = 0; row < rows; ++row) labels[row] = 8 * row / rows % 2;
  return {autoregressive(rows, columns, 0.9, random), relieve::classes(labels), 0};
}

/// Faults come in episodes. Three of the drifting sensors respond to them, 0, 2 and 4 rows late.
inline Table late_sensors(Index rows, Index columns, Random& random) {
  Eigen::MatrixXd cells = autoregressive(rows, columns, 0.9, random);
  const Eigen::VectorXd faults = (autoregressive(rows, 1, 0.9, random).array() > 0.7).cast<double>();
  for (Index j = 0; j < 3; ++j) cells.col(j).tail(rows - 2 * j) += 1.5 * faults.head(rows - 2 * j);
  return {std::move(cells), relieve::classes(faults), 3};
}

inline Table sum_of_walks(Index rows, Index columns, Random& random) {
  Eigen::MatrixXd cells = walks(rows, columns, random);
  const Eigen::VectorXd sums = cells.col(0) + cells.col(1) + gaussian(rows, 1, random);
  return {std::move(cells), relieve::amounts(sums), 2};
}

inline Table sum_of_trends(Index rows, Index columns, Random& random) {
  Eigen::MatrixXd cells = trends<3>(rows, columns, random).features.to_matrix();
  const Eigen::VectorXd sums = cells.col(0) + cells.col(1) + 2 * gaussian(rows, 1, random);
  return {std::move(cells), relieve::amounts(sums), 2};
}

/// The first column is one of three modes, which changes about eight times and shifts the target. The others
/// drift.
inline Table telling_modes(Index rows, Index columns, Random& random) {
  Eigen::MatrixXd cells = autoregressive(rows, columns, 0.9, random);
  for (Index row = 0, mode = 0; row < rows; ++row) {
    if (random.below(rows) < 8) mode = (mode + 1 + random.below(2)) % 3;
    cells(row, 0) = static_cast<double>(mode);
  }
  const Eigen::VectorXd values = 1.5 * cells.col(0) + gaussian(rows, 1, random);
  return {std::move(cells), relieve::amounts(values), 1};
}

/// Three correlated columns make the target, and the rows are sorted by it or by the first of them.
template <bool ByTarget>
Table only_sorted(Index rows, Index columns, Random& random) {
  Eigen::MatrixXd cells = gaussian(rows, columns, random);
  cells.col(1) += cells.col(0);
  cells.col(2) += cells.col(0);
  const Eigen::VectorXd values = 0.4 * cells.leftCols(3).rowwise().sum() + gaussian(rows, 1, random);
  const std::vector<Index> order =
      relieve::detail::ascending_order(ByTarget ? values.data() : cells.data(), rows);
  return on_rows({std::move(cells), relieve::amounts(values), 3}, order);
}

}  // namespace simulated
