// A target that comes in a file of its own: reading that file, and pairing its rows with the table's.
#pragma once

#include <algorithm>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

#include "sheet.hpp"

namespace relieve::cli::reading {

inline constexpr Index unpaired = -1;

inline std::vector<std::string> column_texts(const Sheet& sheet, Index column) {
  std::vector<std::string> texts;
  sheet.for_each_row({column},
                     [&](const std::vector<std::string_view>& cells) { texts.push_back(text_of(cells[0])); });
  return texts;
}

/// The file has a row for each sample, or is a single line of labels, or is laid out as a transposed table
/// is.
inline Sheet open_target_sheet(const Sheet& table, const ReadOptions& options) {
  FileOptions plain;
  plain.encoding = options.encoding;
  plain.decimal = options.decimal;
  const Text text = as_utf8(open_bytes(options.target_file, plain), plain);
  Expected expected{options.target, table.decimal() == ',' && table.separator() != ',' ? "\t;|" : "\t;|,"};
  if (table.separator() == ' ') expected.separators = " \t;|,";
  const Index width = find_layout(text.bytes(), plain, expected).width;
  const Index lines = count_line_ends(trimmed(text.bytes())) + 1;
  plain.transpose = width >= table.rows() && lines < table.rows();
  if (plain.transpose) plain.header = width > table.rows();
  return {text, plain, expected};
}

/// The column named, or else the only one, or else the second of two.
inline Index find_target_column(const Sheet& sheet, const std::string& name) {
  if (sheet.cols() == 1 && !sheet.has_header()) return 0;
  if (!name.empty()) return sheet.names().find(name, "--target");
  require(sheet.cols() <= 2, "say with --target which column is the target: ", listed(sheet.names().all()));
  return sheet.cols() - 1;
}

/// For each name, the row that has it among `others`.
inline std::vector<Index> pair_by_name(const std::vector<std::string>& names,
                                       const std::vector<std::string>& others) {
  Dictionary known;
  for (Index row = 0; row < size_of(others); ++row) {
    if (known.add(others[row]) < row)
      fail<DataError>("the sample ", in_quotes(others[row]), " is listed twice");
  }
  std::vector<Index> partners;
  std::vector<bool> is_taken(others.size());
  for (const std::string& name : names) {
    const Index partner = known.find(name);
    partners.push_back(partner == Dictionary::absent ? unpaired : partner);
    if (partner == Dictionary::absent) continue;
    if (is_taken[partner]) fail<DataError>("the sample ", in_quotes(name), " is in the main table twice");
    is_taken[partner] = true;
  }
  return partners;
}

/// The columns, of the table and of the target's file, that name the samples, if both have one.
inline std::optional<std::pair<Index, Index>> find_sample_names(const Sheet& table, const Sheet& other,
                                                                Index target) {
  if (other.cols() == 1) return {};
  for (Index column = 0; column < other.cols(); ++column) {
    if (column == target || content_of(other.heading(column)).empty()) continue;
    if (const std::optional<Index> same = table.names().named(other.names()[column]))
      return {{*same, column}};
    break;
  }
  const Index first = target == 0 ? 1 : 0;
  const bool is_unnamed =
      table.has_header() && (table.is_transposed() || content_of(table.heading(0)).empty());
  if (is_unnamed || is_word(content_of(table.cell(0, 0)))) return {{0, first}};
  return {};
}

/// For each row of the table, its row in the target's file, or `unpaired`.
inline std::vector<Index> pair_rows(const Sheet& table, const Sheet& other, Index target, Notes& notes) {
  std::vector<Index> partners(table.rows());
  std::iota(partners.begin(), partners.end(), 0);
  if (const auto columns = find_sample_names(table, other, target)) {
    const std::vector<std::string> names = column_texts(table, columns->first);
    const std::vector<std::string> others = column_texts(other, columns->second);
    const bool are_words = is_word(names[0]);
    const bool are_row_numbers = content_of(other.heading(columns->second)).empty() && !is_word(others[0]);
    if (!(are_words && are_row_numbers)) {
      if (names != others) partners = pair_by_name(names, others);
      require<DataError>(std::count(partners.begin(), partners.end(), unpaired) < table.rows(),
                         "its samples (", listed(others), ") are not those of the main table (",
                         listed(names),
                         "): make them agree, or keep only the target's column to pair rows in order");
      notes.emplace_back("Paired the rows of the two files by the samples' names.");
      return partners;
    }
  }
  require<DataError>(other.rows() == table.rows(), "it has ", counted(other.rows(), "row"),
                     other.has_header() ? " under its header" : " and no header", ", and the main table has ",
                     table.rows(), table.cols() == other.rows() ? ": does that need --transpose?" : "");
  notes.emplace_back("Paired the rows of the two files in order.");
  return partners;
}

}  // namespace relieve::cli::reading
