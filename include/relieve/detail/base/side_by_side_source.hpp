// The storage of two tables that stand side by side.
#pragma once

#include <utility>
#include <vector>

#include "relieve/detail/base/sources.hpp"
#include "relieve/sequences.hpp"

namespace relieve::detail {

/// `Table` is `Features`, which is defined after its sources. If the left table's columns can be read in
/// place, the right one is copied, so that all can.
template <class Table>
class SideBySideSource final : public Source {
 public:
  SideBySideSource(Table left, const Table& right, std::vector<CellType> types)
      : Source(std::move(types)),
        left_(std::move(left)),
        in_place_(left_.cols() > 0 && left_.stored_column(0) != nullptr),
        right_(in_place_ ? Table(right.to_column_major()) : right) {}

  void read(Span rows, Span columns, double* out) const override {
    if (rows.list == nullptr) return read_runs(left_, right_, rows, columns, out);
    const Indices listed = std::vector<Index>(rows.list + rows.first, rows.list + rows.first + rows.count);
    read_runs(left_.take_rows(listed), right_.take_rows(listed), {nullptr, 0, rows.count}, columns, out);
  }

  [[nodiscard]] const double* stored_column(Index column) const override {
    if (!in_place_) return nullptr;
    return column < left_.cols() ? left_.stored_column(column) : right_.stored_column(column - left_.cols());
  }

  [[nodiscard]] bool is_row_major() const override { return left_.source_->is_row_major(); }

 private:
  static void read_runs(const Table& left, const Table& right, Span rows, Span columns, double* out) {
    for (Index j = 0, run = 1; j < columns.count; j += run) {
      const Index first = columns[j];
      run = 1;
      while (j + run < columns.count && columns[j + run] == first + run && first + run != left.cols()) ++run;
      const bool on_left = first < left.cols();
      (on_left ? left : right)
          .read(rows.first, rows.count, on_left ? first : first - left.cols(), run, out + j * rows.count);
    }
  }

  Table left_;
  bool in_place_;
  Table right_;
};

}  // namespace relieve::detail
