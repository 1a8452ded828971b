// Putting a table's numeric columns on one scale.
#pragma once

#include <cmath>
#include <vector>

#include "relieve/core/columns.hpp"
#include "relieve/core/target.hpp"
#include "relieve/prepare/scales.hpp"

namespace relieve {
namespace detail {

/// Writes `change(cell)` for each cell, and returns whether any result is infinite.
template <class Change>
bool change_cells(const double* cells, Index size, double* out, Change change) {
  portable::Longs infinite{};
  Index at = 0;
  for (; at + 2 <= size; at += 2) {
    const CellPair changed = change(portable::load<CellPair>(cells + at));
    infinite |= portable::abs(changed) == infinity;
    portable::store(out + at, changed);
  }
  if (at < size) out[at] = change(cells[at]);
  return (infinite[0] | infinite[1]) != 0 || std::isinf(out[size - 1]);
}

// Where a step on the way overflows, the column is done again in halves.

inline bool scale_cells(ColumnScale by, const double* cells, Index size, double* out) {
  const auto whole = [by](auto x) { return (x - by.center) / by.scale; };
  const auto halves = [by](auto x) { return (x / 2 - by.center / 2) / by.half_scale; };
  return (std::isfinite(by.scale) && !change_cells(cells, size, out, whole)) ||
         !change_cells(cells, size, out, halves);
}

inline bool unscale_cells(ColumnScale by, const double* cells, Index size, double* out) {
  const auto whole = [by](auto x) { return x * by.scale + by.center; };
  const auto halves = [by](auto x) { return (x * by.half_scale + by.center / 2) * 2; };
  return (std::isfinite(by.scale) && !change_cells(cells, size, out, whole)) ||
         !change_cells(cells, size, out, halves);
}

}  // namespace detail

/// Learns a center and a scale for each column, and maps cells to (cell - center) / scale and back.
///
/// Missing cells are ignored and stay missing. A scale of 0 becomes 1. Columns that are categorical in the
/// fitted table pass through unchanged. An infinite cell, or a result past the largest double, is a
/// `DataError`.
class Scaler {
 public:
  explicit Scaler(Scaling scaling = Scaling::minmax) : scaling_(scaling) {}

  /// Replaces what was learned before. If it throws, the scaler is unchanged.
  Scaler& fit(const Features& table, const Execution& execution = {}) {
    detail::require_cells(table);
    detail::Workers workers(execution, cells_of(table) * (scaling_ == Scaling::robust ? 8 : 0.5));
    std::vector<std::vector<double>> scratch(workers.size());
    std::vector<detail::ColumnScale> columns(table.cols());
    const auto fit_column = [&](Index column, const double* cells, int worker) {
      const detail::CellBounds bounds = detail::bounds_of(cells, table.rows());
      if (bounds.low == -detail::infinity || bounds.high == detail::infinity) {
        detail::require_finite(cells, table.rows(), column);
      }
      if (table.is_categorical(column)) return;
      columns[column] = detail::scale_of(scaling_, cells, table.rows(), bounds, scratch[worker]);
    };
    detail::for_each_column(table, workers, fit_column, 1);
    columns_ = std::move(columns);
    return *this;
  }

  [[nodiscard]] Eigen::MatrixXd transform(const Features& table, const Execution& execution = {}) const {
    return apply(detail::scale_cells, table, execution);
  }

  [[nodiscard]] Eigen::MatrixXd fit_transform(const Features& table, const Execution& execution = {}) {
    fit(table, detail::part_of(execution, 0, 0.5));
    return transform(table, detail::part_of(execution, 0.5, 1));
  }

  /// Undoes `transform`.
  [[nodiscard]] Eigen::MatrixXd inverse(const Features& scaled, const Execution& execution = {}) const {
    return apply(detail::unscale_cells, scaled, execution);
  }

  [[nodiscard]] Scaling scaling() const { return scaling_; }
  /// One a column; empty before `fit`.
  [[nodiscard]] Eigen::VectorXd centers() const { return gather(&detail::ColumnScale::center); }
  /// One a column. A spread past the largest double shows as infinity, and still transforms correctly.
  [[nodiscard]] Eigen::VectorXd scales() const { return gather(&detail::ColumnScale::scale); }

 private:
  /// Returns whether every result fits in a double.
  using Mapping = bool (*)(detail::ColumnScale, const double* cells, Index size, double* out);

  static double cells_of(const Features& table) {
    return static_cast<double>(table.rows()) * static_cast<double>(table.cols());
  }

  [[noreturn]] static void refuse_overflow(const double* cells, const double* out, Index column) {
    Index row = 0;
    while (!std::isinf(out[row])) ++row;
    if (std::isinf(cells[row])) detail::refuse_infinite_cell(cells[row], row, column);
    throw DataError(detail::message("column ", column, " holds ", cells[row], " in row ", row,
                                    ", which this scaling would take past the largest double"),
                    row, column);
  }

  [[nodiscard]] Eigen::MatrixXd apply(Mapping map, const Features& table, const Execution& execution) const {
    detail::require(!columns_.empty(), "the scaler has not been fitted");
    detail::require<DataError>(table.cols() == detail::size_of(columns_), "the table has ", table.cols(),
                               " columns and the scaler was fitted to ", columns_.size());
    Eigen::MatrixXd result(table.rows(), table.cols());
    if (table.rows() == 0) return result;
    detail::Workers workers(execution, cells_of(table));
    const auto map_column = [&](Index column, const double* cells, int /*worker*/) {
      double* out = result.data() + column * table.rows();
      if (!map(columns_[column], cells, table.rows(), out)) refuse_overflow(cells, out, column);
    };
    detail::for_each_column(table, workers, map_column, 1);
    return result;
  }

  [[nodiscard]] Eigen::VectorXd gather(double detail::ColumnScale::*field) const {
    Eigen::VectorXd values(detail::size_of(columns_));
    for (Index column = 0; column < values.size(); ++column) values[column] = columns_[column].*field;
    return values;
  }

  Scaling scaling_;
  std::vector<detail::ColumnScale> columns_;
};

}  // namespace relieve
