// Preprocessing that is fitted once and then applied to any rows, and the definitions for preparation.hpp.
//
// The inputs are a table and the steps: dropping, imputation, clipping, logarithms and products. The output
// is a recipe for each prepared column. A recipe learns nothing from the rows that it is applied to, so new
// rows get exactly the treatment that the fitted ones got.
#pragma once

#include <Eigen/SparseCore>
#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "relieve/detail/base/columns.hpp"
#include "relieve/detail/prepare/moving_median.hpp"
#include "relieve/detail/prepare/recipes.hpp"
#include "relieve/preparation.hpp"
#include "relieve/scores.hpp"

namespace relieve {
namespace detail {

/// The recipes of the columns that the steps keep.
inline std::vector<PreparedColumn> fit_columns(const Features& table, const PreparationSteps& steps,
                                               const Execution& execution) {
  std::vector<PreparedColumn> columns(table.cols());
  for (Index j = 0; j < table.cols(); ++j) {
    columns[j].first = {j, table.is_categorical(j), steps.log1p && !table.is_categorical(j)};
  }
  if (!learns_from_cells(steps)) return columns;

  static constexpr Index dropped = -1;
  constexpr double nanoseconds_a_cell = 8;
  constexpr double nanoseconds_a_sparse_column = 200;
  Workers workers(execution, table.is_sparse()
                                 ? static_cast<double>(table.cols()) * nanoseconds_a_sparse_column
                                 : cells_of(table) * nanoseconds_a_cell);
  std::vector<KnownCells> known(workers.size());
  std::vector<ColumnReader> readers = one_each<ColumnReader>(workers, table);
  const auto learn = [&](Index j, int worker) {
    if (!learn_recipe(columns[j].first, known[worker], table.rows(), steps))
      columns[j].first.source = dropped;
  };
  const auto fit_dense = [&](Index j, const double* cells, int worker) {
    require_finite(cells, table.rows(), j);
    known[worker].clear(0);
    for (Index row = 0; row < table.rows(); ++row) known[worker].add(cells[row]);
    learn(j, worker);
  };
  const auto fit_sparse = [&](Index j, int worker) {
    const std::vector<Nonzero>& cells = readers[worker].nonzeros(j);
    known[worker].clear(table.rows() - size_of(cells));
    for (const Nonzero& cell : cells) {
      if (std::isinf(cell.value)) refuse_infinite_cell(cell.value, cell.row, j);
      known[worker].add(cell.value);
    }
    learn(j, worker);
  };
  if (table.is_sparse()) {
    workers.run(table.cols(), fit_sparse, 1);
  } else {
    for_each_column(table, workers, fit_dense, 1);
  }
  const auto is_dropped = [](const PreparedColumn& column) { return column.first.source == dropped; };
  columns.erase(std::remove_if(columns.begin(), columns.end(), is_dropped), columns.end());
  return columns;
}

inline void add_squares_and_products(std::vector<PreparedColumn>& columns, const PreparationSteps& steps) {
  if (!steps.squares && !steps.products) return;
  std::vector<ColumnRecipe> numeric;
  for (const PreparedColumn& column : columns) {
    if (!column.first.categorical) numeric.push_back(column.first);
  }
  const Index count = size_of(numeric);
  const Index added = (steps.squares ? count : 0) + (steps.products ? count * (count - 1) / 2 : 0);
  require<LimitError>(added <= max_added_columns, count, " numeric columns have ", added,
                      " squares and products, past the limit of ", max_added_columns);
  for (Index a = 0; steps.squares && a < count; ++a) columns.push_back({numeric[a], numeric[a]});
  for (Index a = 0; steps.products && a < count; ++a) {
    for (Index b = a + 1; b < count; ++b) columns.push_back({numeric[a], numeric[b]});
  }
}

/// A moving median takes the rows as they stand, so any times must only rise, or only fall, within a group.
inline void require_time_order(const Features& table) {
  if (!table.row_notes().times) return;
  const std::vector<double>& times = *table.row_notes().times;
  const std::vector<int> groups = table.groups();
  double direction = 0;
  for (Index row = 1; row < table.rows(); ++row) {
    if (!groups.empty() && groups[row] != groups[row - 1]) continue;
    const double step = times[row] - times[row - 1];
    if (direction == 0 && step != 0) direction = std::copysign(1, step);
    require<DataError>(!(step * direction < 0), "a moving median needs the rows in time order, and ",
                       RowNumber{row}, " is out of it: sort the table first");
  }
}

/// Calls `visit(row, value)` with each of a source column's cells after its recipe.
template <class Visit>
void for_each_prepared(const ColumnRecipe recipe, ColumnReader& reader, Index rows, Visit visit) {
  const double* cells = reader.column(recipe.source);
  require_finite(cells, rows, recipe.source);
  MovingMedian median(cells, rows, recipe.fill_window);
  for (Index row = 0; row < rows; ++row) {
    visit(row, recipe(recipe.fill_window > 0 && std::isnan(cells[row]) ? median.around(row) : cells[row]));
  }
}

inline void write_prepared(const PreparedColumn& column, ColumnReader& reader, Index rows, double* out) {
  for_each_prepared(column.first, reader, rows, [out](Index row, double value) { out[row] = value; });
  if (!column.second) return;
  for_each_prepared(*column.second, reader, rows,
                    [out](Index row, double value) { out[row] = within_doubles(out[row] * value); });
}

}  // namespace detail

RELIEVE_INLINE Preparation::Preparation(const Features& table, const PreparationSteps& steps,
                                        const Execution& execution)
    : source_count_(table.cols()) {
  detail::require_cells(table);
  detail::require_valid(steps);
  if (steps.fill == Fill::moving_median) detail::require_time_order(table);
  columns_ = detail::fit_columns(table, steps, execution);
  detail::add_squares_and_products(columns_, steps);
}

RELIEVE_INLINE Preparation::Preparation(Index source_count, std::vector<PreparedColumn> columns)
    : source_count_(source_count), columns_(std::move(columns)) {
  for (const ColumnRecipe& recipe : recipes()) {
    detail::require_in_range(recipe.source, source_count, "source column");
    detail::require(recipe.low < recipe.high && !std::isinf(recipe.fill), "source column ", recipe.source,
                    " needs a finite fill and a lower bound below its upper bound");
    detail::require(recipe.fill_window >= 0 && recipe.fill_window <= max_extent, "source column ",
                    recipe.source, " cannot have a fill window of ", recipe.fill_window, " rows");
  }
}

RELIEVE_INLINE std::vector<ColumnRecipe> Preparation::recipes() const {
  std::vector<ColumnRecipe> recipes;
  for (const PreparedColumn& column : columns_) {
    recipes.push_back(column.first);
    if (column.second) recipes.push_back(*column.second);
  }
  return recipes;
}

RELIEVE_INLINE Preparation Preparation::take_columns(const Indices& columns) const {
  Preparation part;
  part.source_count_ = source_count_;
  for (const Index column : columns) {
    detail::require_in_range(column, detail::size_of(columns_), "prepared column");
    part.columns_.push_back(columns_[column]);
  }
  return part;
}

RELIEVE_INLINE std::vector<std::string> Preparation::names(
    const std::vector<std::string>& source_names) const {
  detail::require_same_columns("preparation", source_count_, detail::size_of(source_names));
  std::vector<std::string> names(columns_.size());
  for (Index j = 0; j < detail::size_of(names); ++j) {
    names[j] = columns_[j].name([&](Index source) { return source_names[source]; });
  }
  return names;
}

RELIEVE_INLINE Eigen::MatrixXd Preparation::transform(const Features& table,
                                                      const Execution& execution) const {
  detail::require_same_columns("preparation", source_count_, table.cols());
  detail::ColumnMajorMatrix result(table.rows(), detail::size_of(columns_));
  if (result.size() == 0) return result;
  constexpr double nanoseconds_a_cell = 3;
  detail::Workers workers(execution, static_cast<double>(result.size()) * nanoseconds_a_cell);
  std::vector<detail::ColumnReader> readers = detail::one_each<detail::ColumnReader>(workers, table);
  const auto write_column = [&](Index j, int worker) {
    detail::write_prepared(columns_[j], readers[worker], table.rows(), result.data() + j * table.rows());
  };
  workers.run(result.cols(), write_column, 1);
  return result;
}

namespace detail {

/// A prepared column of a sparse table. If zero stays zero and no cell depends on other rows or columns, only
/// the stored cells are visited.
inline std::vector<Nonzero> prepared_nonzeros(const PreparedColumn& column, ColumnReader& reader,
                                              Index rows) {
  const auto& [first, second] = column;
  std::vector<Nonzero> cells = reader.nonzeros(first.source);
  const bool has_window = first.fill_window > 0 || (second && second->fill_window > 0);
  const auto is_plain = [&](const Nonzero& cell) {
    return has_window ? std::isfinite(cell.value) : !std::isinf(cell.value);
  };
  if ((!second || second->source == first.source) && first(0) == 0 &&
      std::all_of(cells.begin(), cells.end(), is_plain)) {
    for (Nonzero& cell : cells)
      cell.value = second ? within_doubles(first(cell.value) * (*second)(cell.value)) : first(cell.value);
  } else {
    std::vector<double> all(rows);
    write_prepared(column, reader, rows, all.data());
    cells.clear();
    for (Index row = 0; row < rows; ++row) {
      if (all[row] != 0) cells.push_back({row, all[row]});
    }
  }
  return cells;
}

inline Features prepared_sparse(const std::vector<PreparedColumn>& columns, const Features& table,
                                const Execution& execution) {
  constexpr double nanoseconds_a_column = 200;
  Workers workers(execution, static_cast<double>(columns.size()) * nanoseconds_a_column);
  std::vector<ColumnReader> readers = one_each<ColumnReader>(workers, table);
  std::vector<std::vector<Nonzero>> cells(columns.size());
  const auto prepare = [&](Index j, int worker) {
    cells[j] = prepared_nonzeros(columns[j], readers[worker], table.rows());
  };
  workers.run(size_of(columns), prepare, 1);

  Eigen::SparseMatrix<double, Eigen::ColMajor, Index> matrix(table.rows(), size_of(columns));
  for (Index j = 0; j < matrix.cols(); ++j) {
    matrix.startVec(j);
    for (const Nonzero& cell : std::exchange(cells[j], {})) {
      if (cell.value != 0) matrix.insertBack(cell.row, j) = cell.value;
    }
  }
  matrix.finalize();
  return matrix;
}

}  // namespace detail

RELIEVE_INLINE Features Preparation::features(const Features& table, const Execution& execution) const {
  detail::require_same_columns("preparation", source_count_, table.cols());
  std::vector<Index> sources;
  std::vector<Index> categorical;
  for (Index j = 0; j < detail::size_of(columns_); ++j) {
    if (columns_[j].is_unchanged()) sources.push_back(columns_[j].first.source);
    if (columns_[j].first.categorical) categorical.push_back(j);
  }
  if (sources.size() < columns_.size()) {
    const Features changed = table.is_sparse() ? detail::prepared_sparse(columns_, table, execution)
                                               : Features(transform(table, execution));
    return changed.with_categorical(categorical).with_rows_of(table);
  }
  const bool is_whole = sources == detail::first_numbers(source_count_);
  return (is_whole ? table : table.take_columns(sources)).with_categorical(categorical);
}

}  // namespace relieve
