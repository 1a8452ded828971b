// The table of features that every method takes.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "relieve/core/errors.hpp"
#include "relieve/core/sources.hpp"

namespace relieve {
namespace detail {

template <class T>
inline constexpr bool is_eigen = std::is_base_of_v<Eigen::EigenBase<T>, T>;

class ColumnReader;

}  // namespace detail

/// A read-only table: rows are samples, columns are features, NaN is a missing cell. Cheap to copy.
///
/// Any Eigen matrix, array or expression of a real or integer type converts to it. A named dense matrix, a
/// map or a block is viewed in place and must outlive the view. A temporary matrix is moved in, any other
/// expression is evaluated once, and a sparse matrix's stored cells are copied.
class Features {
 public:
  template <class Matrix, class = std::enable_if_t<detail::is_eigen<std::decay_t<Matrix>>>>
  Features(Matrix&& matrix)  // NOLINT(*-explicit-*, *-forwarding-reference-overload)
      : rows_(matrix.rows()), cols_(matrix.cols()) {
    using Type = std::decay_t<Matrix>;
    using Plain = typename Type::PlainObject;
    using Dense = detail::DenseSource<std::remove_const_t<typename Type::Scalar>>;
    static_assert(std::is_arithmetic_v<typename Type::Scalar>, "features must be real numbers or integers");
    detail::require<LimitError>(std::max(rows_, cols_) <= max_extent, "a table of ", rows_, " x ", cols_,
                                " is past the limit of ", max_extent, " rows or columns");
    constexpr bool is_plain = std::is_same_v<Type, Plain>;
    if constexpr (!std::is_base_of_v<Eigen::DenseBase<Type>, Type>) {
      const Plain& evaluated = matrix;
      adopt_sparse(std::make_shared<detail::SparseSource>(evaluated));
    } else if constexpr ((Type::Flags & Eigen::DirectAccessBit) != 0 &&
                         (std::is_lvalue_reference_v<Matrix> || !is_plain)) {
      source_ = std::make_shared<Dense>(matrix, nullptr);
    } else {
      const auto owned = std::make_shared<Plain>(std::forward<Matrix>(matrix));
      source_ = std::make_shared<Dense>(*owned, owned);
    }
  }

  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index cols() const { return cols_; }
  [[nodiscard]] bool is_sparse() const { return sparse_ != nullptr; }
  [[nodiscard]] bool is_categorical(Index column) const { return categorical_ && (*categorical_)[column]; }

  /// The same table with just these columns categorical: their values are only ever compared for equality.
  [[nodiscard]] Features with_categorical(const std::vector<Index>& columns) const {
    std::vector<bool> flags(cols_);
    for (const Index column : columns) {
      detail::require_in_range(column, cols_, "categorical column");
      flags[column] = true;
    }
    return with_flags(std::move(flags));
  }

  [[nodiscard]] Features with_all_categorical() const { return with_flags(std::vector<bool>(cols_, true)); }

  /// The same table with cells equal to `code` missing, for integer matrices, which cannot hold NaN.
  [[nodiscard]] Features with_missing_code(double code) const {
    detail::require(!is_sparse() || code != 0, "0 cannot be the missing code of a sparse table");
    Features table = *this;
    table.missing_code_ = code;
    return table;
  }

  /// A view of these rows, in this order.
  [[nodiscard]] Features take_rows(const std::vector<Index>& rows) const {
    Features table = *this;
    table.rows_ = detail::size_of(rows);
    table.row_list_ = compose(row_list_, rows, rows_, "row");
    if (is_sparse()) {
      table.adopt_sparse(std::make_shared<detail::SparseSource>(*sparse_, rows_, rows));
      table.row_list_ = nullptr;
    }
    return table;
  }

  /// A view of these columns, in this order. Categorical columns stay so.
  [[nodiscard]] Features take_columns(const std::vector<Index>& columns) const {
    Features table = *this;
    table.cols_ = detail::size_of(columns);
    table.column_list_ = compose(column_list_, columns, cols_, "column");
    std::vector<bool> flags(columns.size());
    for (Index j = 0; j < table.cols_; ++j) flags[j] = is_categorical(columns[j]);
    return table.with_flags(std::move(flags));
  }

  [[nodiscard]] std::vector<Index> categorical_columns() const {
    std::vector<Index> columns;
    for (Index j = 0; j < cols_; ++j) {
      if (is_categorical(j)) columns.push_back(j);
    }
    return columns;
  }

  [[nodiscard]] Eigen::VectorXd column(Index column) const {
    detail::require_in_range(column, cols_, "column");
    Eigen::VectorXd cells(rows_);
    read(0, rows_, column, 1, cells.data());
    return cells;
  }

  [[nodiscard]] Eigen::MatrixXd to_matrix() const {
    Eigen::MatrixXd cells(rows_, cols_);
    read(0, rows_, 0, cols_, cells.data());
    return cells;
  }

 private:
  friend class detail::ColumnReader;
  using List = std::shared_ptr<const std::vector<Index>>;

  static List compose(const List& outer, std::vector<Index> inner, Index count, std::string_view what) {
    for (Index& number : inner) {
      detail::require_in_range(number, count, what);
      if (outer) number = (*outer)[number];
    }
    return std::make_shared<const std::vector<Index>>(std::move(inner));
  }

  static detail::Span span(const List& list, Index first, Index count) {
    return {list ? list->data() : nullptr, first, count};
  }

  void adopt_sparse(std::shared_ptr<const detail::SparseSource> source) {
    sparse_ = source.get();
    source_ = std::move(source);
  }

  [[nodiscard]] Features with_flags(std::vector<bool> categorical) const {
    Features table = *this;
    table.categorical_ = std::make_shared<const std::vector<bool>>(std::move(categorical));
    return table;
  }

  void read(Index first_row, Index rows, Index first_column, Index columns, double* out) const {
    source_->read(span(row_list_, first_row, rows), span(column_list_, first_column, columns), out);
    if (!missing_code_) return;
    const double code = *missing_code_;
    for (Index at = 0; at < rows * columns; ++at) out[at] = out[at] == code ? detail::missing : out[at];
  }

  std::shared_ptr<const detail::Source> source_;
  const detail::SparseSource* sparse_ = nullptr;
  Index rows_;
  Index cols_;
  List row_list_;
  List column_list_;
  std::shared_ptr<const std::vector<bool>> categorical_;
  std::optional<double> missing_code_;
};

}  // namespace relieve
