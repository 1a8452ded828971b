#include "commands/rewrite/fit_record.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <string_view>

#include "read/text/cells.hpp"

namespace relieve::cli {
namespace {

/// Saves the texts as one line of CSV.
void record_list(Settings& settings, const std::string& name, const std::vector<std::string>& texts) {
  if (texts.empty()) return;
  std::string& line = settings[name] = "";
  for (const std::string& text : texts) line += reading::cell_for(text, ',') + ',';
  line.pop_back();
}

std::vector<std::string> recorded_list(std::string_view line) {
  std::vector<std::string> texts;
  for (reading::Cells cells(line, ','); !line.empty() && !cells.is_done();) {
    texts.push_back(reading::text_of(cells.next()));
  }
  return texts;
}

/// An option's values are saved with ", " between them, and hold no comma.
std::vector<std::string> option_values(std::string_view text) {
  std::vector<std::string> values;
  while (!text.empty()) {
    text.remove_prefix(values.emplace_back(text.substr(0, text.find(", "))).size());
    reading::strip_start(text, ", ");
  }
  return values;
}

constexpr std::array<std::string_view, 5> kind_names{"number", "date", "time", "quantity", "duration"};

/// Saves four texts a column: its name, its kind, its unit, and its date order or decimal mark.
void record_notations(const Dataset& data, Settings& settings) {
  std::vector<std::string> texts;
  for (const auto& [name, notation] : data.notations) {
    std::string reading = notation.order ? name_of(*notation.order) : "";
    if (notation.decimal) reading = notation.decimal == ',' ? "comma" : "point";
    const std::string kind(kind_names[static_cast<std::size_t>(notation.kind)]);
    texts.insert(texts.end(), {name, kind, notation.unit, reading});
  }
  settings["read-notations"] = "none";
  record_list(settings, "read-notations", texts);
}

std::map<std::string, Notation> recorded_notations(const std::vector<std::string>& texts) {
  std::map<std::string, Notation> notations;
  for (std::size_t at = 0; at + 4 <= texts.size(); at += 4) {
    const auto* const kind = std::find(kind_names.begin(), kind_names.end(), texts[at + 1]);
    detail::require<FormatError>(kind != kind_names.end(), "the selector reads ", in_quotes(texts[at]),
                                 " as ", in_quotes(texts[at + 1]), ", which needs a later release");
    Notation& notation = notations[texts[at]];
    notation = {static_cast<Notation::Kind>(kind - kind_names.begin()), texts[at + 2]};
    const std::string& reading = texts[at + 3];
    for (const DateOrder order : {DateOrder::day_first, DateOrder::month_first, DateOrder::year_first}) {
      if (reading == name_of(order)) notation.order = order;
    }
    if (reading == "comma" || reading == "point") notation.decimal = reading == "comma" ? ',' : '.';
  }
  return notations;
}

/// Saves two texts for each variant that is used: its name and the allele that it counts.
void record_alleles(const Dataset& data, const Preparation& kept, Settings& settings) {
  std::vector<std::string> texts;
  std::set<Index> features;
  for (const ColumnRecipe& recipe : kept.recipes()) features.insert(recipe.source);
  for (const Index feature : features) {
    if (const reading::Alleles* alleles = data.original.alleles(data.feature_columns[feature]))
      texts.insert(texts.end(), {data.names[feature], alleles->counted});
  }
  record_list(settings, "read-alleles", texts);
}

}  // namespace

void record_reading(const Dataset& data, const Preparation& kept, Settings& settings) {
  const Original& original = data.original;
  const std::vector<std::string>& names = original.names();
  if (data.time_column) settings["time"] = names[*data.time_column];
  if (data.group_column) settings["groups"] = names[*data.group_column];
  if (data.fold_column) settings["folds-from"] = names[*data.fold_column];
  std::vector<std::string> design;
  design.reserve(data.design_columns.size());
  for (const Index column : data.design_columns) design.push_back(names[column]);
  record_list(settings, "read-design", design);
  if (original.shows_decimal()) settings["read-decimal"] = original.decimal() == ',' ? "comma" : "point";
  if (!original.has_header()) settings["read-header"] = "no";
  if (data.has_class_labels) record_list(settings, "read-classes", data.class_names);

  std::vector<std::string> row_labels;
  row_labels.reserve(data.label_columns.size());
  for (const Index column : data.label_columns) row_labels.push_back(names[column]);
  record_list(settings, "read-row-labels", row_labels);
  std::vector<std::string> categorical;
  for (Index j = 0; j < data.features.cols(); ++j) {
    if (data.features.is_categorical(j)) categorical.push_back(data.names[j]);
  }
  record_list(settings, "read-categorical", categorical);
  record_notations(data, settings);
  record_alleles(data, kept, settings);
}

FitRecord::FitRecord(const Settings& settings) {
  const auto setting = [&](const std::string& name) {
    const auto found = settings.find(name);
    return found == settings.end() ? std::string() : found->second;
  };
  missing = option_values(setting("missing"));
  not_missing = option_values(setting("not-missing"));
  exact_labels = setting("exact-labels") == "yes";
  reading.decimal_was_given = !setting("decimal").empty();
  const std::string mark = setting(reading.decimal_was_given ? "decimal" : "read-decimal");
  if (!mark.empty()) reading.decimal = mark == "comma" ? ',' : '.';
  reading.had_header = setting("no-header") != "yes" && setting("read-header") != "no";
  reading.not_row_labels = recorded_list(setting("read-categorical"));
  if (!setting("read-notations").empty()) {
    reading.notations = recorded_notations(recorded_list(setting("read-notations")));
    for (const auto& [name, notation] : *reading.notations) reading.not_row_labels.push_back(name);
  }
  const std::vector<std::string> variants = recorded_list(setting("read-alleles"));
  for (std::size_t at = 0; at + 2 <= variants.size(); at += 2) alleles[variants[at]] = variants[at + 1];
  row_labels = recorded_list(setting("read-row-labels"));
  target = setting("target");
  classes = recorded_list(setting("read-classes"));
  roles = recorded_list(setting("read-design"));
  for (const std::string name : {"time", "groups", "folds-from", "target"}) {
    const bool is_new = std::count(roles.begin(), roles.end(), setting(name)) == 0;
    if (!setting(name).empty() && is_new) roles.push_back(setting(name));
  }
  if (setting("transpose") == "yes") layout_options.emplace_back("--transpose");
  for (const std::string name : {"encoding", "separator", "skip", "variable", "sheet"}) {
    if (!setting(name).empty()) layout_options.push_back("--" + name + " " + setting(name));
  }
}

}  // namespace relieve::cli
