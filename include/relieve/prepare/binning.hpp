// Cutting a table's numeric columns into bins.
#pragma once

#include <cmath>
#include <utility>
#include <vector>

#include "relieve/core/target.hpp"
#include "relieve/prepare/binning_edges.hpp"

namespace relieve {

/// Learns edges for each column, and maps a cell to its bin: the number of edges at or below it.
///
/// Missing cells are ignored and stay missing. Columns that are categorical in the fitted table pass through
/// unchanged. An infinite cell is a `DataError`.
class Binner {
 public:
  /// `fit` and `transform` run as the options say.
  explicit Binner(BinningOptions options = {}) : options_(std::move(options)) {}

  /// Replaces what was learned before. If it throws, the binner is unchanged.
  Binner& fit(const Features& table) { return fit(table, options_); }

  /// Cells beyond the fitted range fall in the first or last bin.
  [[nodiscard]] Eigen::MatrixXd transform(const Features& table) const { return transform(table, options_); }

  [[nodiscard]] Eigen::MatrixXd fit_transform(const Features& table) {
    return fit(table, detail::part_of(options_, 0, 0.5)).transform(table, detail::part_of(options_, 0.5, 1));
  }

  /// Ascending. Empty for a constant or categorical column.
  [[nodiscard]] const std::vector<double>& edges(Index column) const {
    detail::require_in_range(column, detail::size_of(columns_), "fitted column");
    return columns_[column].edges;
  }

 private:
  struct Column {
    bool is_categorical = false;
    std::vector<double> edges;
  };

  static double nanoseconds_for(const Features& table) {
    return 2 * static_cast<double>(table.rows()) * static_cast<double>(table.cols());
  }

  Binner& fit(const Features& table, const Execution& execution) {
    detail::require_cells(table);
    detail::Workers workers(execution, nanoseconds_for(table));
    auto finders = detail::one_each<detail::EdgeFinder>(workers, options_, table.rows());
    std::vector<Column> columns(table.cols());
    const auto fit_column = [&](Index column, const double* cells, int worker) {
      const detail::ColumnCells checked = detail::checked_cells(cells, table.rows(), column);
      columns[column].is_categorical = table.is_categorical(column);
      if (!table.is_categorical(column)) columns[column].edges = finders[worker].edges(checked);
    };
    detail::for_each_column(table, workers, fit_column, 1);
    columns_ = std::move(columns);
    return *this;
  }

  [[nodiscard]] Eigen::MatrixXd transform(const Features& table, const Execution& execution) const {
    detail::require(!columns_.empty(), "the binner has not been fitted");
    detail::require<DataError>(table.cols() == detail::size_of(columns_), "the table has ", table.cols(),
                               " columns and the binner was fitted to ", columns_.size());
    Eigen::MatrixXd bins(table.rows(), table.cols());
    if (table.rows() == 0) return bins;
    detail::Workers workers(execution, nanoseconds_for(table));
    const auto bin_column = [&](Index column, const double* cells, int /*worker*/) {
      detail::require_finite(cells, table.rows(), column);
      const Column& fitted = columns_[column];
      for (Index row = 0; row < table.rows(); ++row) {
        const bool passes = fitted.is_categorical || std::isnan(cells[row]);
        bins(row, column) =
            passes ? cells[row] : static_cast<double>(detail::bin_of(fitted.edges, cells[row]));
      }
    };
    detail::for_each_column(table, workers, bin_column, 1);
    return bins;
  }

  BinningOptions options_;
  std::vector<Column> columns_;
};

}  // namespace relieve
