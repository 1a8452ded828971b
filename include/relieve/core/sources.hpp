// The storage behind `Features`: the only code that depends on the user's matrix type.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <numeric>
#include <type_traits>
#include <utility>
#include <vector>

#include "relieve/core/errors.hpp"

namespace relieve::detail {

/// `count` rows or columns from `first` on: of `list` if there is one, of the whole table otherwise.
struct Span {
  const Index* list;
  Index first;
  Index count;

  Index operator[](Index at) const { return list != nullptr ? list[first + at] : first + at; }
};

/// A cell of a sparse column.
struct Nonzero {
  Index row;
  double value;
};

/// A fixed count of turns is what compilers vectorise at -O2.
inline constexpr Index vector_run = 16;

/// Starts to load a line into the second cache.
inline void fetch_soon(const void* line) { __builtin_prefetch(line, 0, 2); }

/// Turns the cells that equal `code` into NaN.
inline void mark_missing(double* cells, Index count, double code) {
  const auto mark = [code](double& cell) { cell = cell == code ? missing : cell; };
  for (; count >= vector_run; count -= vector_run, cells += vector_run) {
    for (Index at = 0; at < vector_run; ++at) mark(cells[at]);
  }
  std::for_each(cells, cells + count, mark);
}

class Source {
 public:
  Source() = default;
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  Source(Source&&) = delete;
  Source& operator=(Source&&) = delete;
  virtual ~Source() = default;

  /// Writes the block to `out`, column after column.
  virtual void read(Span rows, Span columns, double* out) const = 0;
  /// The column in place, if it is stored as adjacent doubles.
  [[nodiscard]] virtual const double* stored_column(Index /*column*/) const { return nullptr; }
  [[nodiscard]] virtual bool is_row_major() const { return false; }
  /// What `read` gives for a cell that was set to `code`.
  [[nodiscard]] virtual double as_cell(double code) const { return code; }
};

template <class Scalar>
class DenseSource final : public Source {
 public:
  /// `owner`, if any, keeps the cells alive.
  template <class Matrix>
  DenseSource(const Matrix& matrix, std::shared_ptr<const void> owner)
      : cells_(matrix.data()),
        row_step_(matrix.rowStride()),
        column_step_(matrix.colStride()),
        owner_(std::move(owner)) {}

  void read(Span rows, Span columns, double* out) const override {
    const Index banded = is_row_major() && columns.count > 0 ? rows.count / band * band : 0;
    for (Index first = 0; first < banded; first += band) read_band(rows, first, columns, out);
    if (banded == rows.count) return;
    const Span rest{rows.list, rows.first + banded, rows.count - banded};
    for (Index j = 0; j < columns.count; ++j) {
      read_column(cells_ + columns[j] * column_step_, rest, out + j * rows.count + banded);
    }
  }

  [[nodiscard]] const double* stored_column([[maybe_unused]] Index column) const override {
    if constexpr (std::is_same_v<Scalar, double>) {
      if (row_step_ == 1) return cells_ + column * column_step_;
    }
    return nullptr;
  }

  [[nodiscard]] bool is_row_major() const override { return row_step_ > column_step_; }

  [[nodiscard]] double as_cell(double code) const override {
    using Limits = std::numeric_limits<Scalar>;
    const bool is_in_range =
        code >= static_cast<double>(Limits::lowest()) && code <= static_cast<double>(Limits::max());
    require(!Limits::is_integer || (is_in_range && code == std::floor(code)), "the missing code ", code,
            " is not a value that this table's cells can hold");
    return std::is_same_v<Scalar, float> && is_in_range ? static_cast<float>(code) : code;
  }

 private:
  /// The rows of a row-major table that are read together: a cache line of each column.
  static constexpr Index band = 8;
  static constexpr Index line_cells = band * sizeof(double) / sizeof(Scalar);

  /// Reads a band of the rows. The processor cannot foresee the jumps between rows, so it fetches a later
  /// band.
  void read_band(Span rows, Index first, Span columns, double* __restrict out) const {
    constexpr Index cells_ahead = 256;
    const Index later = std::min(first + std::max(band, cells_ahead / columns.count), rows.count - band);
    const Scalar* now[band];
    const Scalar* next[band];
    for (Index i = 0; i < band; ++i) {
      now[i] = cells_ + rows[first + i] * row_step_;
      next[i] = cells_ + rows[later + i] * row_step_;
    }
    out += first;
    for (Index j = 0; j < columns.count; ++j, out += rows.count) {
      const Index place = columns[j] * column_step_;
      if (j % line_cells == 0 || j + 1 == columns.count) {
        for (const Scalar* row : next) fetch_soon(row + place);
      }
#pragma GCC unroll 8
      for (Index i = 0; i < band; ++i) out[i] = static_cast<double>(now[i][place]);
    }
  }

  void read_column(const Scalar* column, Span rows, double* __restrict out) const {
    Index i = 0;
    if (rows.list == nullptr && row_step_ == 1) {
      for (const Scalar* cells = column + rows.first; i + vector_run <= rows.count; i += vector_run) {
        for (Index r = 0; r < vector_run; ++r) out[i + r] = static_cast<double>(cells[i + r]);
      }
    }
    for (; i < rows.count; ++i) out[i] = static_cast<double>(column[rows[i] * row_step_]);
  }

  const Scalar* cells_;
  Index row_step_;
  Index column_step_;
  std::shared_ptr<const void> owner_;
};

/// A copy of a sparse matrix's stored cells, by column and then by row.
class SparseSource final : public Source {
 public:
  SparseSource() : starts_{0} {}

  template <class Matrix>
  explicit SparseSource(const Matrix& matrix) : starts_(matrix.cols() + 1) {
    const auto for_each_cell = [&](auto visit) {
      for (Index outer = 0; outer < matrix.outerSize(); ++outer) {
        for (typename Matrix::InnerIterator cell(matrix, outer); cell; ++cell) visit(cell);
      }
    };
    for_each_cell([&](const auto& cell) { ++starts_[cell.col() + 1]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    cells_.resize(starts_.back());
    std::vector<Index> next = starts_;
    for_each_cell([&](const auto& cell) {
      cells_[next[cell.col()]++] = {cell.row(), static_cast<double>(cell.value())};
    });
  }

  void read(Span rows, Span columns, double* out) const override {
    std::fill_n(out, rows.count * columns.count, 0.0);
    for (Index j = 0; j < columns.count; ++j, out += rows.count) {
      const Nonzero* last = end(columns[j]);
      const auto from = [&](Index row) {
        return std::partition_point(begin(columns[j]), last, [row](Nonzero cell) { return cell.row < row; });
      };
      if (rows.list == nullptr) {
        for (const Nonzero* cell = from(rows.first); cell != last && cell->row < rows.first + rows.count;
             ++cell) {
          out[cell->row - rows.first] = cell->value;
        }
        continue;
      }
      for (Index i = 0; i < rows.count; ++i) {
        if (const Nonzero* cell = from(rows[i]); cell != last && cell->row == rows[i]) out[i] = cell->value;
      }
    }
  }

  /// Row `i` of the result is row `rows[i]` of this table, which has `own_rows`.
  SparseSource(const SparseSource& whole, Index own_rows, const std::vector<Index>& rows) : starts_{0} {
    std::vector<std::vector<Index>> places(own_rows);
    for (Index i = 0; i < size_of(rows); ++i) places[rows[i]].push_back(i);
    for (Index j = 0; j + 1 < size_of(whole.starts_); ++j) {
      for (const Nonzero* cell = whole.begin(j); cell != whole.end(j); ++cell) {
        for (const Index place : places[cell->row]) cells_.push_back({place, cell->value});
      }
      std::sort(cells_.begin() + starts_.back(), cells_.end(),
                [](Nonzero a, Nonzero b) { return a.row < b.row; });
      starts_.push_back(size_of(cells_));
    }
  }

  /// Adds a column of `other`, in which cells equal to `missing_code` are missing.
  void append_column(const SparseSource& other, Index column, double missing_code) {
    for (const Nonzero* cell = other.begin(column); cell != other.end(column); ++cell) {
      cells_.push_back({cell->row, cell->value == missing_code ? missing : cell->value});
    }
    starts_.push_back(size_of(cells_));
  }

  [[nodiscard]] const Nonzero* begin(Index column) const { return cells_.data() + starts_[column]; }
  [[nodiscard]] const Nonzero* end(Index column) const { return begin(column + 1); }

 private:
  std::vector<Index> starts_;
  std::vector<Nonzero> cells_;
};

}  // namespace relieve::detail
