// The table of features that every method takes.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "relieve/detail/base/column_list_source.hpp"
#include "relieve/detail/base/eigen_types.hpp"
#include "relieve/detail/base/label_codes.hpp"
#include "relieve/detail/base/plain_tables.hpp"
#include "relieve/detail/base/row_notes.hpp"
#include "relieve/detail/base/side_by_side_source.hpp"
#include "relieve/detail/base/sources.hpp"
#include "relieve/detail/base/sparse_source.hpp"
#include "relieve/errors.hpp"
#include "relieve/sequences.hpp"

namespace relieve {
namespace detail {

class ColumnReader;

}  // namespace detail

/// A read-only table: rows are samples, columns are features, NaN is a missing cell. Cheap to copy.
///
/// Any Eigen matrix, array or expression of a real or integer type converts to it. A dense matrix or block
/// that has a name is viewed in place, and so is a map or a block of one. Their cells must outlive the table
/// and every table made from it, unless that is an `owning_copy()`. A temporary matrix is moved in. Anything
/// else is copied: a sparse matrix, or an expression such as `X.transpose()`, which may refer to a temporary.
class Features {
 public:
  template <class Matrix, std::enable_if_t<detail::is_named_matrix<Matrix>, int> = 0>
  Features(Matrix&& matrix RELIEVE_LIFETIME_BOUND)  // NOLINT(*-explicit-*, *-forwarding-reference-overload)
      : rows_(matrix.rows()), cols_(matrix.cols()) {
    adopt(std::forward<Matrix>(matrix));
  }

  template <
      class Matrix,
      std::enable_if_t<detail::is_eigen<std::decay_t<Matrix>> && !detail::is_named_matrix<Matrix>, int> = 0>
  Features(Matrix&& matrix)  // NOLINT(*-explicit-*, *-forwarding-reference-overload)
      : rows_(matrix.rows()), cols_(matrix.cols()) {
    adopt(std::forward<Matrix>(matrix));
  }

  /// A compile error, since a vector does not say how its cells are laid out.
  template <class Item, class Allocator>
  Features(const std::vector<Item, Allocator>& /*bare*/) : rows_(0), cols_(0) {  // NOLINT(*-explicit-*)
    static_assert(
        sizeof(Item) == 0,
        "a vector is not a table: pass relieve::Features::from_rows(rows) for a vector of rows, or "
        "from_rows(cells.data(), rows, cols) or from_columns(cells.data(), rows, cols) for a flat one");
  }

  /// A view of a buffer that holds one row after another. The cells must outlive the table.
  template <class Scalar>
  static Features from_rows(const Scalar* cells RELIEVE_LIFETIME_BOUND, Index rows, Index cols) {
    return detail::map_buffer<Eigen::RowMajor>(cells, rows, cols);
  }

  /// A view of a buffer that holds one column after another. The cells must outlive the table.
  template <class Scalar>
  static Features from_columns(const Scalar* cells RELIEVE_LIFETIME_BOUND, Index rows, Index cols) {
    return detail::map_buffer<Eigen::ColMajor>(cells, rows, cols);
  }

  /// A view of columns that lie apart, each of `rows` adjacent cells, which must outlive the table. In a list
  /// in braces, such as `{ages.data(), heights.data()}`, the pointers may differ in type.
  static Features from_columns(std::vector<detail::ColumnPointer> columns, Index rows) {
    const Index cols = detail::size_of(columns);
    return {std::make_shared<detail::ColumnListSource>(std::move(columns), rows), rows, cols};
  }

  /// The same from a vector of pointers.
  template <class Scalar>
  static Features from_columns(const std::vector<Scalar*>& columns, Index rows) {
    return from_columns(std::vector<detail::ColumnPointer>(columns.begin(), columns.end()), rows);
  }

  /// A copy of a container of rows, each a container or Eigen vector of numbers, all of one length.
  template <class Rows>
  static Features from_rows(const Rows& rows) {
    return detail::stack_rows(rows);
  }

  /// The same table with its own copy of the cells that it shows, so that it may outlive their matrix.
  [[nodiscard]] Features owning_copy() const {
    if (is_sparse()) return *this;
    Features table = *this;
    table.source_ = source_->copy(span(row_list_, 0, rows_), span(column_list_, 0, cols_), cell_types());
    table.row_list_ = table.column_list_ = nullptr;
    return table;
  }

  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index cols() const { return cols_; }
  [[nodiscard]] bool is_sparse() const { return sparse_ != nullptr; }
  [[nodiscard]] bool is_categorical(Index column) const { return categorical_ && (*categorical_)[column]; }

  /// The same table with just these columns categorical: their values are only ever compared for equality.
  [[nodiscard]] Features with_categorical(const Indices& columns) const {
    std::vector<bool> flags(cols_);
    for (const Index column : columns) {
      detail::require_in_range(column, cols_, "categorical column");
      flags[column] = true;
    }
    return with_flags(std::move(flags));
  }

  [[nodiscard]] Features with_all_categorical() const { return with_flags(std::vector<bool>(cols_, true)); }

  /// The same table with cells equal to `code` missing. The code is rounded as each column's own type would
  /// store it. It replaces any code given before, except to tables that `beside` has since joined.
  [[nodiscard]] Features with_missing_code(double code) const {
    Features table = *this;
    table.missing_code_ = code;
    bool can_occur = cols_ == 0;
    for (Index j = 0; j < cols_; ++j) {
      const std::optional<double> stored = table.missing_code_in(j);
      detail::require(!is_sparse() || stored != 0.0, "0 cannot be the missing code of a sparse table");
      can_occur = can_occur || stored.has_value();
    }
    detail::require(can_occur, "the missing code ", code, " is not a value that this table's cells can hold");
    return table;
  }

  /// The same table with a group number for each row, or with none. Rows of one group, such as a patient,
  /// are never each other's neighbors, and stay together in folds, subsamples and shuffles.
  [[nodiscard]] Features with_groups(std::vector<int> groups) const {
    detail::require<DataError>(groups.empty() || detail::size_of(groups) == rows_, "the table has ", rows_,
                               " rows and there are ", groups.size(), " group numbers");
    Features table = *this;
    table.groups_ = groups.empty() ? nullptr : std::make_shared<const std::vector<int>>(std::move(groups));
    return table;
  }

  /// The same from labels of any other type that `<` orders, which get numbered from 0 in sorted order.
  template <class Labels, class = detail::ItemOf<Labels>>
  [[nodiscard]] Features with_groups(const Labels& labels) const {
    return with_groups(detail::sorted_codes(labels, "the group"));
  }

  /// Each row's group. Empty if there are none.
  [[nodiscard]] std::vector<int> groups() const { return groups_ ? *groups_ : std::vector<int>(); }

  /// The same table with a time for each row, or with none. Tests and folds take the rows in that order, and
  /// not in the table's, when they look for dependence between consecutive rows.
  [[nodiscard]] Features with_times(std::vector<double> times) const {
    detail::require<DataError>(times.empty() || detail::size_of(times) == rows_, "the table has ", rows_,
                               " rows and there are ", times.size(), " times");
    for (Index row = 0; row < detail::size_of(times); ++row)
      detail::require_known(times[row], "the time", row);
    detail::RowNotes notes;
    if (!times.empty()) notes.times = std::make_shared<const std::vector<double>>(std::move(times));
    return with_row_notes(std::move(notes));
  }

  /// The same from any other container or Eigen vector of numbers.
  template <class Times, class Time = detail::ItemOf<Times>>
  [[nodiscard]] Features with_times(const Times& times) const {
    std::vector<double> numbers;
    detail::for_each_item(times, "the time",
                          [&](Time time, Index) { numbers.push_back(static_cast<double>(time)); });
    return with_times(std::move(numbers));
  }

  /// The same table with its rows declared independent, apart from any groups. Nothing then looks for copies
  /// or at the rows' order. It replaces any times.
  [[nodiscard]] Features with_independent_rows() const {
    detail::RowNotes notes;
    notes.are_examined = notes.are_declared_independent = true;
    return with_row_notes(std::move(notes));
  }

  /// The same table with the groups, the times and all else that is known of the rows of `other`.
  [[nodiscard]] Features with_rows_of(const Features& other) const {
    detail::require<DataError>(other.rows_ == rows_, "tables of ", rows_, " and ", other.rows_,
                               " rows cannot have the same rows");
    Features table = with_row_notes(other.row_notes_);
    table.groups_ = other.groups_;
    return table;
  }

  /// For the library's own tools.
  [[nodiscard]] const detail::RowNotes& row_notes() const { return row_notes_; }
  [[nodiscard]] Features with_row_notes(detail::RowNotes notes) const {
    Features table = *this;
    table.row_notes_ = std::move(notes);
    return table;
  }

  /// A view of these rows, in this order. They keep their groups and times.
  [[nodiscard]] Features take_rows(const Indices& rows) const {
    Features table = *this;
    table.rows_ = detail::size_of(rows);
    table.row_list_ = compose(row_list_, rows, rows_, "row");
    if (is_sparse()) {
      table.adopt_sparse(std::make_shared<detail::SparseSource>(*sparse_, rows_, rows));
      table.row_list_ = nullptr;
    }
    table.groups_ = take_items(groups_, rows);
    table.row_notes_.times = take_items(row_notes_.times, rows);
    return table;
  }

  /// A view of these columns, in this order. Categorical columns stay so.
  [[nodiscard]] Features take_columns(const Indices& columns) const {
    Features table = *this;
    table.cols_ = detail::size_of(columns);
    table.column_list_ = compose(column_list_, columns, cols_, "column");
    std::vector<bool> flags(columns.size());
    for (Index j = 0; j < table.cols_; ++j) flags[j] = is_categorical(columns[j]);
    return table.with_flags(std::move(flags));
  }

  /// This table's columns, then those of `right`. The groups and times are this table's.
  [[nodiscard]] Features beside(const Features& right) const;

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

  [[nodiscard]] Eigen::MatrixXd to_matrix() const { return to_column_major(); }

 private:
  friend class detail::ColumnReader;
  friend class detail::SideBySideSource<Features>;
  using List = std::shared_ptr<const std::vector<Index>>;

  Features(std::shared_ptr<const detail::Source> source, Index rows, Index cols)
      : source_(std::move(source)), rows_(rows), cols_(cols) {
    require_within_limit();
  }

  void require_within_limit() const {
    detail::require<LimitError>(std::max(rows_, cols_) <= max_extent, "a table of ", rows_, " x ", cols_,
                                " is past the limit of ", max_extent, " rows or columns");
  }

  template <class Matrix>
  void adopt(Matrix&& matrix) {
    using Type = std::decay_t<Matrix>;
    using Plain = typename Type::PlainObject;
    using Dense = detail::DenseSource<std::remove_const_t<typename Type::Scalar>>;
    static_assert(std::is_arithmetic_v<typename Type::Scalar>, "features must be real numbers or integers");
    require_within_limit();
    if constexpr (std::is_base_of_v<Eigen::SparseMatrixBase<Type>, Type>) {
      adopt_sparse(std::make_shared<detail::SparseSource>(matrix));
    } else {
      if constexpr (detail::has_strides<Type> && !detail::may_dangle<Matrix>) {
        if (detail::has_true_strides(matrix)) {
          source_ = std::make_shared<Dense>(matrix, nullptr);
          return;
        }
      }
      const auto owned = std::make_shared<Plain>(std::forward<Matrix>(matrix));
      source_ = std::make_shared<Dense>(*owned, owned);
    }
  }

  static List compose(const List& outer, std::vector<Index> inner, Index count, std::string_view what) {
    for (Index& number : inner) {
      detail::require_in_range(number, count, what);
      if (outer) number = (*outer)[number];
    }
    return std::make_shared<const std::vector<Index>>(std::move(inner));
  }

  template <class Item>
  static std::shared_ptr<const std::vector<Item>> take_items(
      const std::shared_ptr<const std::vector<Item>>& items, const std::vector<Index>& rows) {
    if (!items || rows.empty()) return nullptr;
    std::vector<Item> taken(rows.size());
    for (Index i = 0; i < detail::size_of(rows); ++i) taken[i] = (*items)[rows[i]];
    return std::make_shared<const std::vector<Item>>(std::move(taken));
  }

  static detail::Span span(const List& list, Index first, Index count) {
    return {list ? list->data() : nullptr, first, count};
  }

  [[nodiscard]] Index source_column(Index column) const { return span(column_list_, column, 1)[0]; }

  [[nodiscard]] std::vector<detail::CellType> cell_types() const {
    std::vector<detail::CellType> types(cols_);
    for (Index j = 0; j < cols_; ++j) types[j] = source_->cell_type(source_column(j));
    return types;
  }

  /// The value that marks a missing cell in this column, if there is one.
  [[nodiscard]] std::optional<double> missing_code_in(Index column) const {
    return missing_code_ ? source_->cell_type(source_column(column))(*missing_code_) : std::nullopt;
  }

  /// The column in place, if it is stored as adjacent doubles that need no change.
  [[nodiscard]] const double* stored_column(Index column) const {
    return row_list_ || missing_code_ ? nullptr : source_->stored_column(source_column(column));
  }

  [[nodiscard]] detail::ColumnMajorMatrix to_column_major() const {
    detail::ColumnMajorMatrix cells(rows_, cols_);
    read(0, rows_, 0, cols_, cells.data());
    return cells;
  }

  void append_columns_to(detail::SparseSource& joined) const {
    for (Index j = 0; j < cols_; ++j) joined.append_column(*sparse_, source_column(j), missing_code_in(j));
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
    for (Index j = 0; missing_code_ && j < columns; ++j) {
      if (const auto code = missing_code_in(first_column + j))
        detail::mark_missing(out + j * rows, rows, *code);
    }
  }

  std::shared_ptr<const detail::Source> source_;
  const detail::SparseSource* sparse_ = nullptr;
  Index rows_;
  Index cols_;
  List row_list_;
  List column_list_;
  std::shared_ptr<const std::vector<bool>> categorical_;
  std::shared_ptr<const std::vector<int>> groups_;
  detail::RowNotes row_notes_;
  std::optional<double> missing_code_;
};

inline Features Features::beside(const Features& right) const {
  detail::require<DataError>(right.rows_ == rows_, "tables of ", rows_, " and ", right.rows_,
                             " rows cannot stand side by side");
  Features table = *this;
  table.cols_ += right.cols_;
  table.row_list_ = table.column_list_ = nullptr;
  table.missing_code_.reset();
  std::vector<detail::CellType> types = cell_types();
  const std::vector<detail::CellType> right_types = right.cell_types();
  types.insert(types.end(), right_types.begin(), right_types.end());
  if (is_sparse() && right.is_sparse()) {
    const auto joined = std::make_shared<detail::SparseSource>(std::move(types));
    append_columns_to(*joined);
    right.append_columns_to(*joined);
    table.adopt_sparse(joined);
  } else {
    table.sparse_ = nullptr;
    table.source_ = std::make_shared<detail::SideBySideSource<Features>>(*this, right, std::move(types));
  }
  std::vector<bool> flags(table.cols_);
  for (Index j = 0; j < table.cols_; ++j) {
    flags[j] = j < cols_ ? is_categorical(j) : right.is_categorical(j - cols_);
  }
  return table.with_flags(std::move(flags));
}

}  // namespace relieve
