// Discretization by rank: every column becomes a byte a row, so that outliers and codes such as -999 count
// no more than any other cell.
//
// A numeric column keeps its values if they are few, and otherwise gets fine quantile bins. Categories stay
// as they are, and missing cells are one more level. Each test then merges these levels as it needs.
#pragma once

#include <vector>

#include "relieve/detail/base/columns.hpp"
#include "relieve/detail/contingency/levels.hpp"
#include "relieve/detail/information/counting/coded_table.hpp"
#include "relieve/detail/prepare/binning_edges.hpp"
#include "relieve/scores.hpp"

#define RELIEVE_KERNELS "relieve/detail/contingency/discretizing.inl"
#include "relieve/detail/simd/each_set.inl"

namespace relieve::detail {

/// A discretized column. A sparse one lists only the rows that it stores.
struct DiscreteColumn {
  Levels levels;
  /// For each row, or for each of `listed_rows`.
  std::vector<Level> cells;
  std::vector<Count> listed_rows;
  bool is_sparse = false;
  Level of_unlisted = 0;

  /// The level of each of its `rows` rows. A sparse column is written out to `room`.
  const Level* of_rows(Index rows, std::vector<Level>& room) const {
    if (!is_sparse) return cells.data();
    room.assign(rows, of_unlisted);
    for (Index at = 0; at < size_of(cells); ++at) room[listed_rows[at]] = cells[at];
    return room.data();
  }

  [[nodiscard]] Discrete whole(Index rows) const {
    std::vector<Level> room;
    const Level* of_row = of_rows(rows, room);
    return {levels, {of_row, of_row + rows}};
  }
};

/// One thread's means of discretizing columns of `rows` rows.
class Discretizer {
 public:
  Discretizer(Index rows, InstructionSet set)
      : rows_(rows), finder_(fine_bins(rows, set), rows), write_bins_(RELIEVE_KERNEL(set, write_bins)) {}

  DiscreteColumn discretize(const double* cells, Index number, bool is_categorical) {
    const CellBounds bounds = bounds_of(cells, rows_);
    if (bounds.low == -infinity || bounds.high == infinity) require_finite(cells, rows_, number);
    return discretize({cells, rows_, bounds}, is_categorical);
  }

  DiscreteColumn discretize(const std::vector<Nonzero>& stored, Index number, bool is_categorical) {
    std::vector<Count> rows;
    values_.clear();
    for (const Nonzero& cell : stored) {
      if (std::isinf(cell.value)) refuse_infinite_cell(cell.value, cell.row, number);
      rows.push_back(static_cast<Count>(cell.row));
      values_.push_back(cell.value);
    }
    if (size_of(stored) == rows_) return discretize(values_.data(), number, is_categorical);
    values_.push_back(0);
    const Index size = size_of(values_);
    DiscreteColumn column =
        discretize({values_.data(), size, bounds_of(values_.data(), size), rows_ - size}, is_categorical);
    column.is_sparse = true;
    column.listed_rows = std::move(rows);
    column.of_unlisted = column.cells.back();
    column.cells.pop_back();
    return column;
  }

  /// The least value of each level of the last numeric column but its first.
  [[nodiscard]] const std::vector<double>& edges() const { return edges_; }

 private:
  /// Codes such as postal districts have about this many values at most. Each keeps a level of its own.
  static constexpr Index most_values = 48;
  /// Two levels stay free, for the rarer categories and for missing cells.
  static constexpr Index most_categories = most_levels - 3;

  /// Normal scores on 16 bins keep 98% of the power of exact ones, and on 32 bins 99%.
  static BinningOptions fine_bins(Index rows, InstructionSet set) {
    constexpr Index long_table = 512;
    BinningOptions options;
    options.bins = rows < long_table ? 16 : 32;
    options.instruction_set = set;
    return options;
  }

  /// If there are `more_zeros`, the last cell is the zero that stands for them.
  DiscreteColumn discretize(const ColumnCells& cells, bool is_categorical) {
    constexpr Index least_rows_a_value = 3;
    DiscreteColumn column;
    column.cells.resize(cells.size);
    const Index few = is_categorical ? most_categories : std::min(most_values, rows_ / least_rows_a_value);
    const std::vector<double>* by_value = finder_.edges_by_value(cells, few);
    column.levels.kind = is_categorical        ? LevelKind::categories
                         : by_value != nullptr ? LevelKind::values
                                               : LevelKind::bins;
    Index missing_level = most_categories + 1;
    if (is_categorical && by_value == nullptr) {
      write_commonest_categories(cells, column.cells.data());
    } else {
      edges_ = by_value != nullptr ? *by_value : finder_.edges(cells);
      write_bins_(cells.data, cells.size, edges_.data(), size_of(edges_), column.cells.data());
      missing_level = size_of(edges_) + 1;
    }
    count_levels(column, missing_level, cells.more_zeros);
    return column;
  }

  /// The commonest categories get a level each, and the others share the next. One of a single row is never
  /// among the commonest, or an identifier's first values would pass for a category.
  void write_commonest_categories(const ColumnCells& cells, Level* out) {
    std::vector<double> sorted;
    std::copy_if(cells.data, cells.data + cells.size, std::back_inserter(sorted),
                 [](double cell) { return !std::isnan(cell); });
    std::sort(sorted.begin(), sorted.end());
    std::vector<std::pair<Index, double>> by_size;
    for (auto first = sorted.begin(), last = first; first != sorted.end(); first = last) {
      last = std::upper_bound(first, sorted.end(), *first);
      const Index size = last - first + (*first == 0 ? cells.more_zeros : 0);
      if (size > 1) by_size.emplace_back(-size, *first);
    }
    std::sort(by_size.begin(), by_size.end());
    std::vector<double> kept(std::min(size_of(by_size), most_categories));
    for (Index at = 0; at < size_of(kept); ++at) kept[at] = by_size[at].second;
    std::sort(kept.begin(), kept.end());
    std::transform(cells.data, cells.data + cells.size, out, [&](double cell) {
      if (std::isnan(cell)) return static_cast<Level>(most_categories + 1);
      const Index place = bin_of(kept, cell) - 1;
      return static_cast<Level>(place >= 0 && kept[place] == cell ? place : most_categories);
    });
  }

  /// Counts the levels, and numbers afresh those that have rows.
  void count_levels(DiscreteColumn& column, Index missing_level, Index more_zeros) {
    constexpr Index copies = 4;  // so that a run of equal cells does not wait on one counter
    std::vector<Level>& cells = column.cells;
    counts_.assign(copies * (missing_level + 1), 0);
    for (Index at = 0; at < size_of(cells); ++at) ++counts_[copies * cells[at] + at % copies];
    counts_[copies * cells.back()] += static_cast<Count>(more_zeros);
    std::array<Level, most_levels> numbers{};
    std::vector<Count>& sizes = column.levels.sizes;
    bool has_gaps = false;
    for (Index level = 0; level <= missing_level; ++level) {
      const Count size =
          std::accumulate(&counts_[copies * level], &counts_[copies * level] + copies, Count{0});
      if (size == 0) continue;
      has_gaps = has_gaps || size_of(sizes) != level;
      numbers[level] = static_cast<Level>(sizes.size());
      sizes.push_back(size);
      column.levels.has_missing = level == missing_level;
    }
    if (has_gaps)
      std::transform(cells.begin(), cells.end(), cells.begin(), [&](Level l) { return numbers[l]; });
  }

  Index rows_;
  EdgeFinder finder_;
  decltype(&portable::write_bins) write_bins_;
  std::vector<double> values_;
  std::vector<double> edges_;
  std::vector<Count> counts_;
};

/// A rough time for discretizing the table on one thread.
inline double discretizing_nanoseconds(const Features& table) { return 5 * coding_nanoseconds(table); }

class DiscreteTable {
 public:
  /// Moves progress on to `until`. The table has rows and columns, and is not needed afterwards.
  DiscreteTable(const Features& table, Workers& workers, double until = 0)
      : rows_(table.rows()), columns_(table.cols()) {
    std::vector<Discretizer> discretizers = one_each<Discretizer>(workers, rows_, workers.instruction_set());
    const auto discretize = [&](Index column, const auto& cells, int worker) {
      columns_[column] = discretizers[worker].discretize(cells, column, table.is_categorical(column));
    };
    if (!table.is_sparse()) {
      for_each_column(table, workers, discretize, until);
      return;
    }
    std::vector<ColumnReader> readers = one_each<ColumnReader>(workers, table);
    workers.run(
        cols(),
        [&](Index column, int worker) { discretize(column, readers[worker].nonzeros(column), worker); },
        until);
  }

  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index cols() const { return size_of(columns_); }
  const DiscreteColumn& operator[](Index column) const { return columns_[column]; }

  [[nodiscard]] Discrete whole(Index column) const { return columns_[column].whole(rows_); }

  [[nodiscard]] Discrete merged(Index column, const Resolution& resolution) const {
    std::vector<Level> room;
    return merge_levels(columns_[column].levels, resolution)
        .applied_to(columns_[column].of_rows(rows_, room), rows_);
  }

  /// The same on some of the rows. The levels are merged as for all of them.
  [[nodiscard]] Discrete merged(Index column, const Resolution& resolution,
                                const std::vector<Index>& rows) const {
    std::vector<Level> room;
    const Level* fine = columns_[column].of_rows(rows_, room);
    const Merging merging = merge_levels(columns_[column].levels, resolution);
    Discrete some{merging.levels, std::vector<Level>(rows.size())};
    std::fill(some.levels.sizes.begin(), some.levels.sizes.end(), 0);
    for (Index at = 0; at < size_of(rows); ++at)
      ++some.levels.sizes[some.of_row[at] = merging.to[fine[rows[at]]]];
    return some;
  }

 private:
  Index rows_;
  std::vector<DiscreteColumn> columns_;
};

/// One column of numbers, or of categories, discretized like any other.
template <class Number>
Discrete discretized(const std::vector<Number>& numbers, bool is_categorical) {
  const std::vector<double> cells(numbers.begin(), numbers.end());
  DiscreteColumn column =
      Discretizer(size_of(cells), InstructionSet::automatic).discretize(cells.data(), 0, is_categorical);
  return {std::move(column.levels), std::move(column.cells)};
}

inline Discrete discretized(const Target& target) {
  return target.is_classes() ? discretized(target.codes(), true) : discretized(target.values(), false);
}

}  // namespace relieve::detail
