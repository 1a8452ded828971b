// A fitted selector: it makes the kept columns of any new table, and can be saved.
#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "relieve/prepare/preparation.hpp"
#include "relieve/select/selector_format.hpp"

namespace relieve {
namespace detail {

/// The place in `columns` of each input's name.
inline std::vector<Index> places_by_name(const std::vector<SelectorInput>& inputs,
                                         const std::vector<ColumnLabel>& columns) {
  constexpr Index repeated = -1;
  std::map<std::string_view, Index> place_of;
  for (Index j = 0; j < size_of(columns); ++j) {
    if (!place_of.try_emplace(columns[j].name, j).second) place_of[columns[j].name] = repeated;
  }
  std::vector<Index> places;
  std::vector<bool> taken(columns.size());
  for (const SelectorInput& input : inputs) {
    const auto found = place_of.find(input.label.name);
    const std::string name = quoted_text(input.label.name);
    require<DataError>(found != place_of.end(), "the selector needs a column named ", name);
    require<DataError>(found->second != repeated && !taken[found->second], "several columns are named ",
                       name);
    taken[found->second] = true;
    places.push_back(found->second);
  }
  return places;
}

/// Turns codes of `given`'s levels into codes of `fitted`'s.
inline void recode_levels(double* cells, Index rows, Index column, const ColumnLabel& given,
                          const SelectorInput& fitted) {
  const std::vector<std::string>& known = fitted.label.levels;
  if (known.empty() && given.levels.empty()) return;
  const std::string name = quoted_text(given.name);
  require<DataError>(!known.empty(), "column ", name, " has named levels, and had none when fitted");
  std::map<std::string_view, Index> code_of;
  for (Index code = 0; code < size_of(known); ++code) code_of.try_emplace(known[code], code);
  for (Index row = 0; row < rows; ++row) {
    const double cell = cells[row];
    if (std::isnan(cell)) continue;
    if (cell < 0 || cell >= static_cast<double>(given.levels.size()) || cell != std::floor(cell)) {
      throw DataError(
          message("column ", name, " needs named levels, and has none for the ", cell, " in row ", row), row,
          column);
    }
    const auto found = code_of.find(given.levels[static_cast<Index>(cell)]);
    cells[row] = found != code_of.end() ? static_cast<double>(found->second)
                                        : static_cast<double>(known.size()) + cell;
  }
}

}  // namespace detail

/// A preparation that makes just the kept columns, with the names of its inputs and the settings used.
class Selector {
 public:
  Selector() = default;

  /// `labels` has one entry a source column, or none for the names x0, x1 and so on.
  explicit Selector(Preparation kept, const std::vector<ColumnLabel>& labels = {}, Settings settings = {})
      : parts_{std::move(kept), {}, std::move(settings)} {
    detail::require_labels(labels, preparation().source_count(), true);
    std::map<Index, bool> sources;
    for (const ColumnRecipe& recipe : preparation().recipes()) sources[recipe.source] = recipe.categorical;
    for (const auto& [column, categorical] : sources) {
      const ColumnLabel unnamed{"x" + std::to_string(column), {}};
      parts_.inputs.push_back({column, categorical, labels.empty() ? unnamed : labels[column]});
    }
  }

  /// Reads what `save` wrote, in this release or an earlier one. Anything else is a `FormatError`.
  static Selector load(std::string_view text) {
    Selector selector;
    selector.parts_ = detail::read_selector(text);
    return selector;
  }

  /// Text from which `load` makes the very same selector.
  [[nodiscard]] std::string save() const { return detail::write_selector(parts_); }

  [[nodiscard]] const Preparation& preparation() const { return parts_.preparation; }
  /// The source columns that it reads, in ascending order.
  [[nodiscard]] const std::vector<SelectorInput>& inputs() const { return parts_.inputs; }
  /// A record of how the columns were chosen. It has no effect on `transform`.
  [[nodiscard]] const Settings& settings() const { return parts_.settings; }

  /// The place in `inputs()` of a source column that it reads.
  [[nodiscard]] Index input_of(Index source) const {
    const Index place = detail::place_of_input(inputs(), source);
    detail::require(place >= 0, "the selector does not read column ", source);
    return place;
  }

  /// The names of the columns that it makes.
  [[nodiscard]] std::vector<std::string> names() const {
    std::vector<std::string> names;
    for (const PreparedColumn& column : preparation().columns()) {
      names.push_back(column.name([&](Index source) { return inputs()[input_of(source)].label.name; }));
    }
    return names;
  }

  /// The kept columns of a table whose columns stand as in the fitted one.
  [[nodiscard]] Eigen::MatrixXd transform(const Features& table, const Execution& execution = {}) const {
    return preparation().transform(table, execution);
  }

  /// The kept columns of a table whose columns, and their levels, are found by name. A level gets the code
  /// that it had when fitted; a new one gets its own code plus the number of fitted levels.
  [[nodiscard]] Eigen::MatrixXd transform_by_name(const Features& table,
                                                  const std::vector<ColumnLabel>& labels,
                                                  const Execution& execution = {}) const {
    detail::require_labels(labels, table.cols(), false);
    const std::vector<Index> places = detail::places_by_name(inputs(), labels);
    Eigen::MatrixXd cells = table.take_columns(places).to_matrix();
    for (Index j = 0; j < cells.cols() && cells.rows() > 0; ++j) {
      detail::require_finite(cells.col(j).data(), cells.rows(), places[j]);
      detail::recode_levels(cells.col(j).data(), cells.rows(), places[j], labels[places[j]], inputs()[j]);
    }
    std::vector<PreparedColumn> columns = preparation().columns();
    for (PreparedColumn& column : columns) {
      column.first.source = input_of(column.first.source);
      if (column.second) column.second->source = input_of(column.second->source);
    }
    return Preparation(cells.cols(), std::move(columns)).transform(cells, execution);
  }

 private:
  detail::SelectorParts parts_;
};

}  // namespace relieve
