// What a selector is made of, and its saved form. Every later release must read every version written here.
#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "relieve/prepare/preparation.hpp"
#include "relieve/select/saved_text.hpp"

namespace relieve {

/// The name of a column and, if it is categorical, of its levels: a cell that holds 2 is `levels[2]`.
struct ColumnLabel {
  std::string name;
  std::vector<std::string> levels = {};  // NOLINT(*-redundant-member-init): lets {"name"} pass -Wextra
};

/// A source column that a selector reads.
struct SelectorInput {
  /// Its number in the fitted table.
  Index column = 0;
  bool categorical = false;
  ColumnLabel label;
};

/// Any text, by name.
using Settings = std::map<std::string, std::string>;

namespace detail {

inline constexpr Index selector_version = 1;

struct SelectorParts {
  Preparation preparation;
  std::vector<SelectorInput> inputs;
  Settings settings;
};

inline void require_labels(const std::vector<ColumnLabel>& labels, Index columns, bool may_be_empty) {
  require<DataError>(size_of(labels) == columns || (may_be_empty && labels.empty()), "the table has ",
                     columns, " columns and there are ", labels.size(), " labels");
}

/// The place of a source column among ascending inputs, or -1.
inline Index place_of_input(const std::vector<SelectorInput>& inputs, Index source) {
  const auto found = std::partition_point(inputs.begin(), inputs.end(),
                                          [&](const SelectorInput& input) { return input.column < source; });
  return found != inputs.end() && found->column == source ? found - inputs.begin() : -1;
}

inline std::string write_recipe(const ColumnRecipe& recipe) {
  std::string text = message(recipe.source);
  if (!std::isnan(recipe.fill)) text += " fill " + exact_text(recipe.fill);
  if (std::isfinite(recipe.low) || std::isfinite(recipe.high)) {
    text += message(" clip ", exact_text(recipe.low), " ", exact_text(recipe.high));
  }
  return recipe.log1p ? text + " log1p" : text;
}

inline std::string write_selector(const SelectorParts& parts) {
  std::string text =
      message("relieve-selector ", selector_version, "\ncolumns ", parts.preparation.source_count(), "\n");
  for (const auto& [name, value] : parts.settings) {
    text += message("setting ", quoted_text(name), " ", quoted_text(value), "\n");
  }
  for (const SelectorInput& input : parts.inputs) {
    text += message("input ", input.column, " ", quoted_text(input.label.name),
                    input.categorical ? " categorical" : " numeric");
    for (const std::string& level : input.label.levels) text += " " + quoted_text(level);
    text += '\n';
  }
  for (const PreparedColumn& column : parts.preparation.columns()) {
    text += "output " + write_recipe(column.first);
    if (column.second) text += " times " + write_recipe(*column.second);
    text += '\n';
  }
  return text + message("checksum ", checksum_of(text), "\n");
}

inline void read_version(SavedTextReader& reader) {
  require<FormatError>(reader.accept("relieve-selector"),
                       "this is not a saved selector: it does not begin with \"relieve-selector\"");
  const Index saved = reader.whole_number();
  require<FormatError>(saved <= selector_version, "the selector was saved by a newer release, in format ",
                       saved, "; relieve ", version, " reads formats up to ", selector_version);
  reader.check(saved >= 1, "there is no format 0");
}

inline SelectorInput read_input(SavedTextReader& reader, Index least, Index columns) {
  SelectorInput input;
  input.column = reader.whole_number();
  reader.check(input.column >= least && input.column < columns, "the input is out of order or out of range");
  input.label.name = reader.text();
  input.categorical = reader.accept("categorical");
  if (!input.categorical) reader.expect("numeric");
  while (reader.at_text()) input.label.levels.push_back(reader.text());
  return input;
}

inline ColumnRecipe read_recipe(SavedTextReader& reader, const std::vector<SelectorInput>& inputs) {
  ColumnRecipe recipe;
  recipe.source = reader.whole_number();
  const Index place = place_of_input(inputs, recipe.source);
  reader.check(place >= 0, "column ", recipe.source, " is not an input");
  recipe.categorical = inputs[place].categorical;
  if (reader.accept("fill")) recipe.fill = reader.number(missing);
  if (reader.accept("clip")) {
    recipe.low = reader.number(-infinity);
    recipe.high = reader.number(infinity);
    reader.check(recipe.low < recipe.high, "the lower bound is not below the upper bound");
  }
  recipe.log1p = reader.accept("log1p");
  return recipe;
}

inline SelectorParts read_selector(std::string_view text) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (text.substr(0, byte_order_mark.size()) == byte_order_mark) text.remove_prefix(byte_order_mark.size());
  SavedTextReader reader(text);
  read_version(reader);
  reader.expect("columns");
  const Index source_count = reader.whole_number();
  reader.check(source_count <= max_extent, "there are too many columns");

  SelectorParts parts;
  while (reader.accept("setting")) {
    const std::string name = reader.text();
    parts.settings[name] = reader.text();
  }
  while (reader.accept("input")) {
    const Index least = parts.inputs.empty() ? 0 : parts.inputs.back().column + 1;
    parts.inputs.push_back(read_input(reader, least, source_count));
  }
  std::vector<PreparedColumn> columns;
  while (reader.accept("output")) {
    columns.push_back({read_recipe(reader, parts.inputs), {}});
    if (reader.accept("times")) columns.back().second = read_recipe(reader, parts.inputs);
  }
  parts.preparation = Preparation(source_count, std::move(columns));

  const Index checksum = checksum_of(reader.text_read());
  reader.expect("checksum");
  require<FormatError>(reader.whole_number() == checksum,
                       "the saved selector is damaged or was edited: its checksum does not match");
  reader.check(reader.at_end(), "there is more after the checksum");
  return parts;
}

}  // namespace detail
}  // namespace relieve
