#include "read/original.hpp"

#include <ostream>

namespace relieve::cli {
namespace {

using TypedRow = std::vector<std::string_view>;

/// Like `TableSource::for_each_row`, for the rows kept, with the columns from the target's file in their
/// places.
void for_each_typed_row(const Original::Parts& parts,
                        const std::map<Index, Original::Respelling>& respellings,
                        const std::vector<Index>& columns, const reading::TableSource::RowVisitor& visit) {
  const Index own = parts.source->cols();
  std::vector<Index> stand_ins = columns;
  for (Index& column : stand_ins) {
    detail::require_in_range(column, detail::size_of(parts.names), "column");
    if (column >= own) column = 0;
  }
  std::vector<const Original::Respelling*> respell(columns.size());
  for (std::size_t j = 0; j < columns.size(); ++j) {
    if (const auto found = respellings.find(columns[j]); found != respellings.end())
      respell[j] = &found->second;
  }
  Index row = -1;
  auto next_kept = parts.kept_rows.begin();
  TypedRow cells;
  std::vector<std::string> replaced(columns.size());
  parts.source->for_each_row(stand_ins, [&](const TypedRow& own_cells) {
    ++row;
    if (!parts.kept_rows.empty()) {
      if (next_kept == parts.kept_rows.end() || *next_kept != row) return;
      ++next_kept;
    }
    cells = own_cells;
    for (std::size_t j = 0; j < columns.size(); ++j) {
      const auto replace = [&](const std::string& text) {
        cells[j] = replaced[j] = reading::cell_for(text, parts.source->separator());
      };
      if (columns[j] >= own) replace(parts.target_file_columns[columns[j] - own][row]);
      if (respell[j] == nullptr) continue;
      if (const std::string* text = (*respell[j])(reading::text_of(cells[j]))) replace(*text);
    }
    visit(cells);
  });
}

/// A column's name as typed, unless that would not tell it from the others.
std::string heading_of(const Original::Parts& parts, Index column, bool is_first) {
  const reading::TableSource& source = *parts.source;
  if (column < source.cols() && source.has_header()) {
    const std::string text = reading::text_of(source.heading(column));
    if (text == parts.names[column]) return std::string(source.heading(column));
    if (text.empty() && column == 0 && is_first) return source.separator() == ' ' ? "\"\"" : "";
  }
  return reading::cell_for(parts.names[column], source.separator());
}

}  // namespace

Original::Original(std::shared_ptr<const Parts> parts)
    : parts_(std::move(parts)), place_of_([file = parts_](Index row) {
        return file->source->place(file->kept_rows.empty() ? row : file->kept_rows[row]);
      }) {}

const std::vector<std::string>& Original::names() const { return parts_->names; }
char Original::separator() const { return parts_->source->separator(); }
bool Original::needs_mark() const { return parts_->source->needs_mark(); }
char Original::decimal() const { return parts_->source->decimal(); }
bool Original::shows_decimal() const { return parts_->source->shows_decimal(); }
bool Original::has_header() const { return parts_->source->has_header(); }
std::optional<Index> Original::row_named_total() const { return parts_->source->row_named_total(); }
std::optional<Index> Original::totals_row() const { return parts_->source->totals_row(); }

const reading::Alleles* Original::alleles(Index column) const {
  const std::vector<reading::Alleles>& alleles = parts_->source->declared().alleles;
  return column < detail::size_of(alleles) ? &alleles[column] : nullptr;
}

bool Original::is_named(Index column) const {
  return column >= parts_->source->cols() || !parts_->source->is_unnamed(column);
}

std::vector<std::string> Original::places() const {
  std::vector<std::string> all = parts_->source->places();
  if (parts_->kept_rows.empty()) return all;
  std::vector<std::string> kept;
  for (const Index row : parts_->kept_rows) kept.push_back(all[row]);
  return kept;
}

void Original::for_each_row(const std::vector<Index>& columns, const RowVisitor& visit) const {
  std::vector<std::string> texts(columns.size());
  for_each_typed_row(*parts_, respellings_, columns, [&](const TypedRow& cells) {
    std::transform(cells.begin(), cells.end(), texts.begin(), reading::text_of);
    visit(texts);
  });
}

void Original::write(const std::vector<Index>& columns, std::ostream& out,
                     std::optional<char> separator) const {
  const char own = parts_->source->separator();
  const char between = separator == ',' && own != ',' && decimal() == ',' ? ';' : separator.value_or(own);
  std::string line;
  const auto write_line = [&](const TypedRow& cells) {
    line.clear();
    for (const std::string_view cell : cells) {
      if (between != own && cell.find(between) != std::string_view::npos) {
        line += reading::cell_for(reading::text_of(cell), between);
      } else if (reading::is_empty_line(cell, between) && (between == ' ' || cells.size() == 1)) {
        line += "\"\"";  // Bare, the cell or its whole row would be lost on reading.
      } else {
        line += cell;
      }
      line += between;
    }
    if (!line.empty()) line.pop_back();
    out << line << '\n';
  };
  std::vector<std::string> headings;
  for (const Index column : columns) {
    detail::require_in_range(column, detail::size_of(names()), "column");
    headings.push_back(heading_of(*parts_, column, headings.empty()));
  }
  if (needs_mark()) out << "\uFEFF";
  write_line({headings.begin(), headings.end()});
  for_each_typed_row(*parts_, respellings_, columns, write_line);
}

}  // namespace relieve::cli
