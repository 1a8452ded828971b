// A text seen as rows of samples and named columns, whichever way round the file has them.
#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "blocks.hpp"
#include "decimal.hpp"
#include "layout.hpp"

namespace relieve::cli::reading {

/// Holds where the blocks start, and no cell.
class Sheet {
 public:
  using RowVisitor = std::function<void(const std::vector<std::string_view>& cells)>;

  Sheet(Text text, const FileOptions& options, const Expected& expected)
      : text_(std::move(text)), is_transposed_(options.transpose), unit_(expected.unit) {
    std::string_view bytes = text_.bytes();
    while (strip_start(bytes, "\uFEFF")) has_mark_ = true;
    has_mark_ = has_mark_ || !options.encoding.empty();
    strip_end(bytes, "\x1A");  // the end of a file, to DOS
    layout_ = find_layout(bytes, options, expected);
    index(between(layout_.first.text.data(), end_of(bytes)), options);
    require<DataError>(rows() > 0, "the file has a header and no rows");
    require_room(rows(), cols(), text_.bytes().size());
    decimal_ = options.decimal ? *options.decimal : find_decimal_mark(text_, blocks_, separator());
    read_names();
  }

  [[nodiscard]] Index rows() const { return is_transposed_ ? cells_a_record() : records_; }
  [[nodiscard]] Index cols() const { return is_transposed_ ? records_ : cells_a_record(); }
  [[nodiscard]] Index cells_a_record() const { return layout_.width - (names_start_records() ? 1 : 0); }
  [[nodiscard]] bool is_transposed() const { return is_transposed_; }
  [[nodiscard]] bool has_header() const { return layout_.has_header; }
  /// Whether a copy of the table needs a byte-order mark to open as the original does.
  [[nodiscard]] bool needs_mark() const { return has_mark_; }
  [[nodiscard]] char separator() const { return layout_.separator; }
  [[nodiscard]] char decimal() const { return decimal_; }
  [[nodiscard]] const Text& text() const { return text_; }
  [[nodiscard]] const std::vector<Block>& blocks() const { return blocks_; }
  [[nodiscard]] const Names& names() const { return names_; }
  [[nodiscard]] const Notes& notes() const { return notes_; }
  /// A column's name as typed.
  [[nodiscard]] std::string_view heading(Index column) const { return has_header() ? headings_[column] : ""; }
  /// Whether the header has an empty cell for this column.
  [[nodiscard]] bool is_unnamed(Index column) const {
    return has_header() && content_of(heading(column)).empty();
  }

  [[nodiscard]] Records records_of(const Block& block) const { return {block.text, separator(), block.line}; }

  /// The cells of the record with this number, after the name that a transposed record starts with.
  [[nodiscard]] Cells cells_of(const Record& record, Index number) const {
    Cells cells(record.text, separator());
    if (names_start_records() && !(layout_.lacks_corner && number == 0)) cells.next();
    return cells;
  }

  [[nodiscard]] std::string_view cell(Index row, Index column) const {
    if (is_transposed_) std::swap(row, column);
    Cells cells = cells_of(record(row), row);
    for (; column > 0; --column) cells.next();
    return cells.next();
  }

  [[nodiscard]] std::string place(Index row) const {
    if (is_transposed_) return message("sample ", row + 1);
    return message(unit_, " ", unit_ == "line" ? record(row).line : row + 1);
  }

  /// "line 7: column 'age' holds 'ten'".
  [[nodiscard]] std::string describe(Index row, Index column) const {
    return message(is_transposed_ ? message("line ", record(column).line, ", ") : "", place(row), ": column ",
                   in_quotes(names_[column]), " holds ", in_quotes(text_of(cell(row, column))));
  }

  [[noreturn]] void refuse_width(const Record& record) const {
    const Index cells = count_cells(record, separator());
    fail<DataError>("line ", record.line, " has ", counted(cells, "cell"), " where the table has ",
                    layout_.width,
                    cells > layout_.width ? ": put cells that hold the separator in quotes"
                                          : ": it may be cut short, or be no part of the table");
  }

  /// Throws if a cell is too long, or has lost its closing quote.
  static void require_sound(std::string_view cell, Index line) {
    require_short(cell, line);
    if (has_open_quote(cell)) {
      fail<DataError>("line ", line, ": the quote in ", in_quotes(cell), " is not closed");
    }
  }

  /// Calls `visit` with these cells of each row, as typed.
  void for_each_row(const std::vector<Index>& columns, const RowVisitor& visit) const {
    text_.require_unchanged();
    if (is_transposed_) return walk_across(columns, visit);
    std::vector<std::string_view> all(
        columns.empty() ? 0 : 1 + *std::max_element(columns.begin(), columns.end()));
    std::vector<std::string_view> chosen(columns.size());
    for_each_record([&](const Record& record, Index number) {
      Cells cells = cells_of(record, number);
      for (std::string_view& cell : all) cell = cells.next();
      for (Index j = 0; j < size_of(columns); ++j) chosen[j] = all[columns[j]];
      visit(chosen);
    });
  }

 private:
  [[nodiscard]] bool names_start_records() const { return is_transposed_ && has_header(); }

  template <class Visit>
  void for_each_record(const Visit& visit) const {
    for (const Block& block : blocks_) {
      Records records = records_of(block);
      Record record;
      for (Index at = 0; at < block.count && records.next(record); ++at) visit(record, block.first + at);
      text_.release(block.text);
    }
  }

  void walk_across(const std::vector<Index>& columns, const RowVisitor& visit) const {
    std::vector<Cells> all;
    for_each_record([&](const Record& record, Index number) { all.push_back(cells_of(record, number)); });
    std::vector<Cells> cursors(columns.size());
    for (Index j = 0; j < size_of(columns); ++j) cursors[j] = all[columns[j]];
    std::vector<std::string_view> chosen(columns.size());
    for (Index row = 0; row < rows(); ++row) {
      for (Index j = 0; j < size_of(columns); ++j) chosen[j] = cursors[j].next();
      visit(chosen);
    }
  }

  [[nodiscard]] Record record(Index number) const {
    text_.require_unchanged();
    const Block& block = *std::partition_point(
        blocks_.begin(), blocks_.end(), [&](const Block& one) { return one.first + one.count <= number; });
    Records records = records_of(block);
    Record record;
    for (Index at = block.first; at <= number; ++at) records.next(record);
    return record;
  }

  void index(std::string_view bytes, const FileOptions& options) {
    Records records(bytes, separator(), layout_.first.line);
    Record header;
    if (has_header() && !is_transposed_) records.next(header);
    require_utf8(between(text_.bytes().data(), records.rest().data()), 1);
    blocks_ = find_blocks(text_, records.rest(), records.line(), separator(), options);
    records_ = blocks_.empty() ? 0 : blocks_.back().first + blocks_.back().count;
    if (layout_.titles > 0) {
      notes_.push_back(message("Skipped ", counted(layout_.titles, "title line"),
                               ": the table starts on line ", layout_.first.line,
                               " (--skip says otherwise)."));
    }
    for (const Block& block : blocks_) {
      if (block.spanning_line < 0) continue;
      notes_.push_back(
          message("A quoted cell on line ", block.line + block.spanning_line, " runs over several lines."));
      break;
    }
    if (records_ > 2) look_for_totals();
  }

  void look_for_totals() {
    const auto is_totals = [&](const Record& record) {
      const std::u32string label = folded(content_of(Cells(record.text, separator()).next()).substr(0, 20));
      return label == U"total" || label == U"totals" || label == U"grand total" || label == U"sum";
    };
    const Record last = record(records_ - 1);
    if (!is_totals(last)) return;
    Index alike = 0;
    for_each_record([&](const Record& record, Index) { alike += static_cast<Index>(is_totals(record)); });
    if (alike > 1) return;
    if (is_transposed_) {
      notes_.push_back(
          message("Possibly a line of totals: line ", last.line, " (--ignore last leaves it out)."));
      return;
    }
    --records_;
    --blocks_.back().count;
    notes_.push_back(message("Left out line ", last.line, ", a row of totals."));
  }

  void read_names() {
    std::vector<std::string> given(cols());
    const auto name_next_column = [&](Cells& cells, Index line) {
      const bool is_corner = layout_.lacks_corner && headings_.empty();
      headings_.push_back(is_corner ? "" : cells.next());
      require_sound(headings_.back(), line);
      given[headings_.size() - 1] = text_of(headings_.back());
    };
    if (!has_header()) {
      notes_.emplace_back("Found no header: the columns are named column1, column2 and so on.");
    } else if (is_transposed_) {
      for_each_record([&](const Record& record, Index) {
        Cells cells(record.text, separator());
        name_next_column(cells, record.line);
      });
    } else {
      Cells cells(layout_.first.text, separator());
      while (size_of(headings_) < cols()) {
        if (cells.is_done()) refuse_width(layout_.first);
        name_next_column(cells, layout_.first.line);
      }
    }
    if (names_start_records() && !is_whole(read_number(given.back(), decimal_).value_or(0))) {
      notes_.push_back(message("Each line's first cell names its feature, even ", in_quotes(given.back()),
                               " (--no-header reads these as values)."));
    }
    names_ = Names(std::move(given));
    if (names_.repeated().empty()) return;
    notes_.push_back(message("Names that repeat get .2, .3 and so on: ", listed(names_.repeated()), "."));
  }

  Text text_;
  bool is_transposed_;
  std::string_view unit_;
  bool has_mark_ = false;
  Layout layout_;
  char decimal_ = '.';
  Index records_ = 0;
  std::vector<Block> blocks_;
  std::vector<std::string_view> headings_;
  Names names_;
  Notes notes_;
};

}  // namespace relieve::cli::reading
