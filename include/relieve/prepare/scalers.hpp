// Putting a table's numeric columns on one scale.
#pragma once

#include <cmath>
#include <vector>

#include "relieve/core/columns.hpp"
#include "relieve/core/target.hpp"
#include "relieve/prepare/scales.hpp"

namespace relieve {
namespace detail {

/// Calls `visit(column, first_row, cells, rows, worker)` for runs of cells that cover the table, in parallel.
/// The runs come in tiles that stay in cache while a row-major table is turned into columns.
template <class Visit>
void for_each_run(const Features& table, Workers& workers, const Visit& visit) {
  constexpr Index tile_cells = 32768;
  std::vector<ColumnReader> readers = one_each<ColumnReader>(workers, table);
  const Index height = std::clamp<Index>(table.rows(), 1, readers[0].is_row_major() ? 1000 : tile_cells);
  const Index width = tile_cells / height;
  const Index tiles_down = ceil_div(table.rows(), height);
  const Index tiles = tiles_down * ceil_div(table.cols(), width);
  const auto visit_tiles = [&](Index first, Index last, int worker) {
    for (Index tile = first; tile < last; ++tile) {
      const Index top = tile % tiles_down * height;
      const Index left = tile / tiles_down * width;
      const Index rows = std::min(height, table.rows() - top);
      const Index right = std::min(left + width, table.cols());
      readers[worker].load(top, rows, left, right - left);
      for (Index column = left; column < right; ++column)
        visit(column, top, readers[worker][column], rows, worker);
    }
  };
  // Long stretches keep two threads from clearing the same page of a fresh result.
  workers.run_ranges(tiles, 1 + tiles / (Index{4} * workers.size()), visit_tiles, 1);
}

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
    columns_ = scaling_ == Scaling::minmax ? ranges_of(table, workers) : scales_of(table, workers);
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

  static bool is_infinite(detail::CellBounds bounds) {
    return bounds.low == -detail::infinity || bounds.high == detail::infinity;
  }

  [[nodiscard]] std::vector<detail::ColumnScale> scales_of(const Features& table,
                                                           detail::Workers& workers) const {
    std::vector<std::vector<double>> scratch(workers.size());
    std::vector<detail::ColumnScale> columns(table.cols());
    const auto fit_column = [&](Index column, const double* cells, int worker) {
      const detail::CellBounds bounds = detail::bounds_of(cells, table.rows());
      if (is_infinite(bounds)) detail::require_finite(cells, table.rows(), column);
      if (table.is_categorical(column)) return;
      columns[column] = detail::scale_of(scaling_, cells, table.rows(), bounds, scratch[worker]);
    };
    detail::for_each_column(table, workers, fit_column, 1);
    return columns;
  }

  /// Min-max needs no whole columns, which are slow to gather from a row-major table.
  static std::vector<detail::ColumnScale> ranges_of(const Features& table, detail::Workers& workers) {
    auto seen = detail::one_each<std::vector<detail::CellBounds>>(workers, table.cols());
    detail::for_each_run(table, workers,
                         [&](Index column, Index, const double* cells, Index rows, int worker) {
                           seen[worker][column].take_in(detail::bounds_of(cells, rows));
                         });
    std::vector<detail::ColumnScale> columns(table.cols());
    for (Index column = 0; column < table.cols(); ++column) {
      detail::CellBounds bounds;
      for (const auto& part : seen) bounds.take_in(part[column]);
      if (is_infinite(bounds)) detail::require_finite(table.column(column).data(), table.rows(), column);
      if (!table.is_categorical(column)) columns[column] = detail::range_scale(bounds);
    }
    return columns;
  }

  [[noreturn]] static void refuse_overflow(const double* cells, const double* out, Index row, Index column) {
    for (; !std::isinf(*out); ++row, ++cells) ++out;
    if (std::isinf(*cells)) detail::refuse_infinite_cell(*cells, row, column);
    throw DataError(detail::message("column ", column, " holds ", *cells, " in row ", row,
                                    ", which this scaling would take past the largest double"),
                    row, column);
  }

  [[nodiscard]] Eigen::MatrixXd apply(Mapping map, const Features& table, const Execution& execution) const {
    detail::require(!columns_.empty(), "the scaler has not been fitted");
    detail::require<DataError>(table.cols() == detail::size_of(columns_), "the table has ", table.cols(),
                               " columns and the scaler was fitted to ", columns_.size());
    Eigen::MatrixXd result(table.rows(), table.cols());
    detail::advise_huge_pages(result.data(), result.size() * sizeof(double));
    detail::Workers workers(execution, cells_of(table));
    detail::for_each_run(table, workers,
                         [&](Index column, Index first_row, const double* cells, Index rows, int) {
                           double* out = result.data() + column * table.rows() + first_row;
                           if (!map(columns_[column], cells, rows, out))
                             refuse_overflow(cells, out, first_row, column);
                         });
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
