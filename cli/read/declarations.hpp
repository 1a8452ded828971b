// What a file's format says about its columns, where a CSV file leaves everything to be inferred.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "read/options.hpp"

namespace relieve::cli::reading {

/// The column that a format sets aside for the outcome.
struct DefaultTarget {
  Index column;
  Task task = Task::automatic;  ///< What the format says that the column holds. --task overrules it.
};

/// A variant's cells count the copies of one of its two alleles.
struct Alleles {
  std::string counted;
  std::string other;

  /// PLINK writes 0 or a dot for an allele that no sample has, which may be any but the other.
  [[nodiscard]] bool may_count(const std::string& allele) const {
    return counted == allele || ((counted == "0" || counted == ".") && other != allele);
  }
};

/// The last two are features only if --only names them. A `row_label` is kept in copies of the table.
enum class Declared : std::uint8_t { nothing, numeric, categorical, row_label, unused };

/// The user's options overrule all of these.
struct Declarations {
  std::vector<Declared> columns;  ///< The leading columns, or all.
  std::vector<Alleles> alleles;   ///< The leading columns, if they are variants.
  std::optional<DefaultTarget> target;
  /// The column that the format sets aside for the samples' names, if it is no feature by default.
  std::optional<Index> id_column;
  std::vector<std::string> missing;  ///< The format's own words for a missing cell.
  std::vector<std::string> labels;   ///< Declared labels that would otherwise mean a missing cell.
  bool has_exact_labels = false;     ///< Whether labels that differ by case or spaces are different.
  std::vector<std::string> notes;

  [[nodiscard]] FileOptions added_to(FileOptions options) const {
    options.missing.insert(options.missing.end(), missing.begin(), missing.end());
    options.not_missing.insert(options.not_missing.end(), labels.begin(), labels.end());
    return options;
  }

  Declared operator[](Index column) const {
    return column < static_cast<Index>(columns.size()) ? columns[column] : Declared::nothing;
  }
};

}  // namespace relieve::cli::reading
