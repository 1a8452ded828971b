// The storage behind `Features`: the only code that depends on the user's matrix type.
#pragma once

#include <algorithm>
#include <cmath>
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
    // Short runs keep the rows of a row-major table in cache from one column to the next.
    const Index run = is_row_major() ? 64 : rows.count;
    for (Index first = 0; first < rows.count; first += run) {
      const Span part{rows.list, rows.first + first, std::min(run, rows.count - first)};
      for (Index j = 0; j < columns.count; ++j) {
        read_column(cells_ + columns[j] * column_step_, part, out + j * rows.count + first);
      }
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
    for (Index j = 0; j < columns.count; ++j) {
      const Nonzero* first = begin(columns[j]);
      const Nonzero* last = end(columns[j]);
      for (Index i = 0; i < rows.count; ++i) {
        const Nonzero* cell = std::partition_point(first, last, [&](Nonzero c) { return c.row < rows[i]; });
        *out++ = cell != last && cell->row == rows[i] ? cell->value : 0;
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
