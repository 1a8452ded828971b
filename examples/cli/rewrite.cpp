#include "rewrite.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <ostream>
#include <utility>

#include "job.hpp"
#include "output/files.hpp"
#include "read/cells.hpp"
#include "read/names.hpp"
#include "relieve/prepare/scalers.hpp"
#include "verbs.hpp"

namespace relieve::cli {
namespace {

/// A column of the file, or with `cells` a computed one, which has a cell for each row of the data set.
struct OutputColumn {
  Index typed = 0;
  const double* cells = nullptr;
  std::string name{};
  Texts levels{};
};

std::optional<char> separator_for(const std::string& path) {
  const std::u32string ending = folded(path.substr(std::min(path.rfind('.'), path.size())));
  if (ending == U".csv") return ',';
  return ending == U".tsv" ? std::optional('\t') : std::nullopt;
}

std::string computed_cell(const OutputColumn& column, Index row, char decimal) {
  const double cell = column.cells[row];
  if (std::isnan(cell)) return "";
  if (!column.levels.empty()) return column.levels[static_cast<Index>(cell)];
  std::string text = exact(cell);
  std::replace(text.begin(), text.end(), '.', decimal);
  return text;
}

/// The separator is the one that `path` ends for, or else `usual`, or else the file's own.
void write_columns(std::ostream& out, const std::string& path, const Dataset& data,
                   const std::vector<OutputColumn>& columns, std::optional<char> usual = {}) {
  const std::optional<char> wanted = separator_for(path) ? separator_for(path) : usual;
  const Original& original = data.original;
  std::vector<Index> typed;
  for (const OutputColumn& column : columns) {
    if (column.cells == nullptr) typed.push_back(column.typed);
  }
  if (typed.size() == columns.size()) return original.write(typed, out, wanted);

  char separator = wanted.value_or(original.separator() == ' ' ? ',' : original.separator());
  if (separator == original.decimal()) separator = ';';
  const auto write_line = [&](const auto& text_for) {
    std::string line;
    for (const OutputColumn& column : columns) {
      line += reading::cell_for(text_for(column), separator) + separator;
    }
    line.pop_back();
    out << (line.empty() ? "\"\"" : line) << '\n';  // A blank line would not be read as a row.
  };
  if (original.needs_mark() && !path.empty()) out << "\uFEFF";
  write_line([&](const OutputColumn& column) {
    if (column.cells != nullptr) return column.name;
    return original.is_named(column.typed) ? original.names()[column.typed] : "";
  });
  Index row = 0;
  original.for_each_row(typed, [&](const Texts& cells) {
    auto next = cells.begin();
    write_line([&](const OutputColumn& column) {
      return column.cells != nullptr ? computed_cell(column, row, original.decimal()) : *next++;
    });
    ++row;
  });
}

/// To the file that --output names, or else to standard output.
void deliver(const Request& request, Console& console, const std::function<void(std::ostream&)>& write) {
  if (request.paths.table.empty()) return write(console.out());
  write_whole(request.paths.table, write);
  console.say("Wrote " + request.paths.table + ".");
}

Selector load_selector(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  std::array<char, 65536> block{};
  while (file.read(block.data(), block.size()).gcount() > 0) {
    text.append(block.data(), file.gcount());
    // Anything else is most likely the table, which may be huge. A byte order mark may come first.
    if (text.find("relieve-selector") > 3) break;
  }
  detail::require<DataError>(file.is_open() && !file.bad(), "cannot read ", path);
  try {
    return Selector::load(text);
  } catch (const FormatError& error) {
    throw FormatError(path + ": " + error.what());
  }
}

/// Reads the selector's inputs, each as the kind of column that it was when fitted.
Dataset read_inputs(const Request& request, const Selector& selector, Console& console) {
  ReadOptions options = request.read;
  for (const SelectorInput& input : selector.inputs()) {
    options.only.push_back(input.label.name);
    (input.categorical ? options.categorical : options.numeric).push_back(input.label.name);
  }
  try {
    Dataset data = read_file(request, options, console);
    for (Index j = 0; j < detail::size_of(options.only); ++j) {
      if (folded(data.names[j]) == folded(options.only[j])) data.names[j] = options.only[j];
    }
    return data;
  } catch (const OptionError& error) {
    // The user gave none of these flags, so it is the file that is at fault.
    const std::string_view message = error.what();
    for (const std::string_view flag : {"--only: ", "--numeric: ", "--categorical: "}) {
      if (const std::size_t at = message.find(flag); at != std::string_view::npos) {
        detail::fail<DataError>(request.file,
                                " does not fit the selector: ", message.substr(at + flag.size()));
      }
    }
    throw;
  }
}

}  // namespace

std::vector<ColumnLabel> labels_of(const Dataset& data) {
  std::vector<ColumnLabel> labels;
  for (std::size_t j = 0; j < data.names.size(); ++j) labels.push_back({data.names[j], data.levels[j]});
  return labels;
}

void write_selected(std::ostream& out, const std::string& path, const Selector& selector, const Dataset& data,
                    const std::vector<Index>& carried) {
  const std::vector<ColumnLabel> labels = labels_of(data);
  const std::vector<Index> places = selector.find_inputs(labels);
  const std::vector<PreparedColumn>& prepared = selector.preparation().columns();
  const bool has_changes =
      !std::all_of(prepared.begin(), prepared.end(), std::mem_fn(&PreparedColumn::is_unchanged));
  const Eigen::MatrixXd cells =
      has_changes
          ? explained(data, data.names, [&] { return selector.transform_by_name(data.features, labels); })
          : Eigen::MatrixXd();
  const Texts names = selector.names();

  std::vector<OutputColumn> columns;
  std::vector<bool> is_there(data.original.names().size());
  const auto add_typed = [&](Index column) {
    if (!is_there[column]) columns.push_back({column});
    is_there[column] = true;
  };
  for (const Index column : data.label_columns) add_typed(column);
  for (Index j = 0; j < detail::size_of(prepared); ++j) {
    const Index input = selector.input_of(prepared[j].first.source);
    if (prepared[j].is_unchanged()) {
      add_typed(data.feature_columns[places[input]]);
      continue;
    }
    Texts levels = selector.inputs()[input].label.levels;
    levels.insert(levels.end(), data.levels[places[input]].begin(), data.levels[places[input]].end());
    columns.push_back({0, cells.col(j).data(), names[j], std::move(levels)});
  }
  for (const Index column : carried) add_typed(column);
  write_columns(out, path, data, columns);
}

void run_scale(const Request& request, Console& console) {
  ReadOptions options = request.read;
  options.task = Task::none;
  const Dataset data = read_file(request, options, console);
  const Eigen::MatrixXd scaled = explained(data, data.names, [&] {
    return Scaler(request.scaler).fit_transform(data.features, stage_of(request, console, "Scaling"));
  });
  std::vector<OutputColumn> columns(data.original.names().size());
  for (Index column = 0; column < detail::size_of(columns); ++column) columns[column].typed = column;
  for (Index j = 0; j < scaled.cols(); ++j) {
    if (!data.features.is_categorical(j)) {
      columns[data.feature_columns[j]] = {0, scaled.col(j).data(), data.names[j]};
    }
  }

  deliver(request, console,
          [&](std::ostream& out) { write_columns(out, request.paths.table, data, columns, ','); });
}

void run_apply(const Request& request, Console& console) {
  const Selector selector = load_selector(request.selector_file);
  detail::require<DataError>(!selector.inputs().empty(), request.selector_file, " keeps no feature");
  const Dataset data = read_inputs(request, selector, console);
  const reading::Names names(data.original.names());
  std::vector<Index> carried;
  for (const std::string& name : request.carried) carried.push_back(names.find(name, "--carry"));
  if (const auto target = selector.settings().find("target"); target != selector.settings().end()) {
    if (const std::optional<Index> column = names.named(target->second)) carried.push_back(*column);
  }
  deliver(request, console,
          [&](std::ostream& out) { write_selected(out, request.paths.table, selector, data, carried); });
}

}  // namespace relieve::cli
