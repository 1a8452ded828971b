// `relieve apply`: a saved selector's features, made from another file.
#include <algorithm>
#include <array>
#include <fstream>

#include "commands/input.hpp"
#include "commands/rewrite/output_columns.hpp"
#include "commands/rewrite/rewrite.hpp"
#include "commands/verbs.hpp"
#include "read/names.hpp"

namespace relieve::cli {

namespace {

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

/// How to read the selector's inputs, each as the kind of column that it was when fitted.
ReadOptions options_for_inputs(const Request& request, const Selector& selector, const FitRecord& fit) {
  ReadOptions options = request.read;
  options.task = Task::none;
  options.missing = fit.missing;
  options.not_missing = fit.not_missing;
  options.exact_labels = true;  // The fitted levels decide which labels are one, not the new rows.
  FittedReading& fitted = options.fitted.emplace(fit.reading);
  for (const Texts* names : {&fit.roles, &request.carried}) {
    fitted.not_row_labels.insert(fitted.not_row_labels.end(), names->begin(), names->end());
  }
  for (const SelectorInput& input : selector.inputs()) {
    options.only.push_back(input.label.name);
    // The fitted file's format may have declared NA a label.
    for (const std::string& level : input.label.levels) {
      if (reading::means_missing(level)) options.not_missing.push_back(level);
    }
    (input.categorical ? options.categorical : options.numeric).push_back(input.label.name);
  }
  return options;
}

Dataset read_inputs(const Request& request, const Selector& selector, const FitRecord& fit,
                    Console& console) {
  const ReadOptions options = options_for_inputs(request, selector, fit);
  try {
    Dataset data = read_file(request, options, console);
    for (std::size_t j = 0; j < std::min(options.only.size(), data.names.size()); ++j) {
      if (folded(data.names[j]) == folded(options.only[j])) data.names[j] = options.only[j];
    }
    return data;
  } catch (const UnknownColumn& error) {
    if (error.flag != "--only" && error.flag != "--numeric" && error.flag != "--categorical") throw;
    // The user gave none of these flags, so it is the file that is at fault.

    const std::string hint =
        fit.layout_options.empty()
            ? ""
            : " (the fitted file needed " + printable(joined(fit.layout_options, " ")) + ")";
    detail::fail<DataError>(request.file, " does not fit the selector: ", error.problem, hint);
  }
}

/// PLINK puts the rarer allele first in each file that it writes, so two files may count opposite ones.
void require_fitted_alleles(const FitRecord& fit, const Dataset& data) {
  for (Index j = 0; j < detail::size_of(data.names); ++j) {
    const reading::Alleles* found = data.original.alleles(data.feature_columns[j]);
    const auto fitted = fit.alleles.find(data.names[j]);
    if (found == nullptr || fitted == fit.alleles.end() || found->may_count(fitted->second)) continue;
    detail::fail<DataError>("the variant ", in_quotes(data.names[j]), " counts the allele ",
                            in_quotes(found->counted), ", but the selector was fitted on counts of ",
                            in_quotes(fitted->second),
                            ": rewrite the file with plink --a1-allele FITTED.bim 5 2 --make-bed");
  }
}

void note_new_labels(const Selector& selector, const FitRecord& fit, const Dataset& data, Console& console) {
  const std::vector<Index> places = selector.find_inputs(labels_of(data));
  int notes_left = 8;
  for (Index input = 0; input < detail::size_of(places) && notes_left > 0; ++input) {
    const reading::LevelMatcher matcher = matcher_of(selector.inputs()[input].label.levels, fit, data);
    Texts unknown;
    for (const std::string& level : data.levels[places[input]]) {
      if (!matcher.is_level(level) && matcher.respell(level) == nullptr) unknown.push_back(level);
    }
    if (unknown.empty()) continue;
    --notes_left;
    console.note("Labels in " + in_quotes(data.names[places[input]]) +
                 " that the fit did not see stay as they are: " + listed(unknown) + ".");
  }
}

}  // namespace

void run_apply(const Request& request, Console& console) {
  const Selector selector = load_selector(request.selector_file);
  detail::require<DataError>(!selector.inputs().empty(), request.selector_file, " keeps no feature");
  FitRecord fit(selector.settings());
  fit.missing.insert(fit.missing.end(), request.read.missing.begin(), request.read.missing.end());
  const Texts& kept_words = request.read.not_missing;
  fit.not_missing.insert(fit.not_missing.end(), kept_words.begin(), kept_words.end());
  fit.exact_labels = fit.exact_labels || request.read.exact_labels;
  Dataset data = read_inputs(request, selector, fit, console);
  require_fitted_alleles(fit, data);
  note_new_labels(selector, fit, data, console);

  const reading::Names names(data.original.names());
  const auto find_other = [&](const std::string& name) {
    const std::optional<Index> column = names.named(name);
    const bool is_input =
        column && std::count(data.feature_columns.begin(), data.feature_columns.end(), *column) > 0;
    return is_input ? std::nullopt : column;
  };
  for (const std::string& name : fit.row_labels) {
    if (const std::optional<Index> column = find_other(name)) data.label_columns.push_back(*column);
  }
  std::sort(data.label_columns.begin(), data.label_columns.end());
  std::vector<Index> carried;
  for (const std::string& name : request.carried) carried.push_back(names.find(name, "--carry"));
  for (const std::string& name : fit.roles) {
    if (const std::optional<Index> column = find_other(name)) carried.push_back(*column);
  }
  data.target_column = find_other(fit.target);
  write_output(request, console, [&](std::ostream& out) {
    write_fitted(out, request.paths.table, selector, fit, data, carried);
  });
}

}  // namespace relieve::cli
