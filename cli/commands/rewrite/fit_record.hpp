// What a saved selector remembers of how its table was read, so that `apply` reads new rows the same way.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "read/dataset.hpp"
#include "relieve/selector.hpp"

namespace relieve::cli {

/// Adds what the reader worked out for itself to the settings, which hold the options that were given.
void record_reading(const Dataset& data, const Preparation& kept, Settings& settings);

/// A selector's settings, as far as they are about reading. Any of them may be absent.
struct FitRecord {
  explicit FitRecord(const Settings& settings);

  std::vector<std::string> missing;
  std::vector<std::string> not_missing;
  bool exact_labels = false;
  FittedReading reading;
  std::vector<std::string> row_labels;  ///< The columns that named the rows.
  std::vector<std::string> roles;       ///< The covariates, the event, the groups, the folds and the target.
  std::string target;
  std::vector<std::string> classes;  ///< Empty unless the target held labels.
  /// By name, the allele that each variant counted.
  std::map<std::string, std::string> alleles;
  /// The options that described the fitted file's layout. They may not hold for another file.
  std::vector<std::string> layout_options;
};

}  // namespace relieve::cli
