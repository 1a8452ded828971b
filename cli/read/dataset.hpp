// From a file to a typed data set: the main header of this folder.
//
// `open_table` (formats.hpp) maps the file's bytes (input/) to a `TableSource`, with one reader a format
// (text/ and binary/). `DatasetBuilder` (columns/) then gives each column its role and type, in the same way
// for every format. The result does not depend on the number of threads, and a file that reads two ways is
// refused.
#pragma once

#include <functional>
#include <iosfwd>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "read/declarations.hpp"
#include "read/options.hpp"
#include "relieve/features.hpp"
#include "relieve/target.hpp"

namespace relieve::cli {

/// The file behind a data set, for going back to its cells. Its columns are all those of the file, features
/// or not, and then any taken from the target file. Its rows are those of the data set.
class Original {
 public:
  struct Parts;
  using RowVisitor = std::function<void(const std::vector<std::string>& cells)>;

  /// Given a cell's text, returns the text to write in its place, or null to keep it as typed.
  using Respelling = std::function<const std::string*(std::string_view text)>;

  /// For a table that came from no file. Only `place_of` may be called, and it counts rows from 0.
  Original() = default;
  explicit Original(std::shared_ptr<const Parts> parts);

  /// The columns' names, made distinct.
  [[nodiscard]] const std::vector<std::string>& names() const;
  [[nodiscard]] char separator() const;
  /// The file's decimal mark, '.' or ','.
  [[nodiscard]] char decimal() const;
  /// False if neither the options nor any number gave the mark.
  [[nodiscard]] bool shows_decimal() const;
  [[nodiscard]] bool has_header() const;
  /// Under `Task::none`, a last row that is named "Total" or the like, and that row if it holds the sums.
  [[nodiscard]] std::optional<Index> row_named_total() const;
  [[nodiscard]] std::optional<Index> totals_row() const;
  /// Whether a copy of the table needs a byte-order mark to open in a spreadsheet as the file does.
  [[nodiscard]] bool needs_mark() const;
  /// False for a column with an empty cell in the header, such as an index.
  [[nodiscard]] bool is_named(Index column) const;
  /// Null unless the file says which allele the column counts.
  [[nodiscard]] const reading::Alleles* alleles(Index column) const;
  /// Where a row of the data set stands in the file, such as "line 12".
  [[nodiscard]] std::string place_of(Index row) const { return place_of_(row); }
  [[nodiscard]] std::vector<std::string> places() const;

  /// Changes what `for_each_row` and `write` give for a column.
  void respell(Index column, Respelling respelling) { respellings_[column] = std::move(respelling); }

  /// Calls `visit` for each row with the text of these columns, without quotes and the spaces around it.
  void for_each_row(const std::vector<Index>& columns, const RowVisitor& visit) const;
  /// Writes a header and these columns of each row exactly as typed, in UTF-8. The separator is the file's
  /// unless another is given, and a semicolon in place of a comma if numbers have decimal commas.
  void write(const std::vector<Index>& columns, std::ostream& out, std::optional<char> separator = {}) const;

 private:
  std::shared_ptr<const Parts> parts_;
  std::function<std::string(Index)> place_of_ = [](Index row) { return "row " + std::to_string(row); };
  std::map<Index, Respelling> respellings_;
};

struct Dataset {
  /// Valid while this data set, or a copy of it, lives. A categorical cell is the number of its level.
  /// It has the rows' times, or their declared independence.
  Features features;
  Original original;

  std::vector<std::string> names{};                ///< One a feature, distinct.
  std::vector<std::vector<std::string>> levels{};  ///< One list a feature, sorted; empty for a numeric one.
  /// By name, the numeric features that are not written as bare numbers.
  std::map<std::string, Notation> notations{};
  Index missing_cells = 0;
  /// The bytes that a table made from this one may take.
  double memory_limit = std::numeric_limits<double>::infinity();

  std::optional<Target> target{};  ///< Absent if none was asked for, or under `Task::none`.
  std::string target_name{};
  std::vector<std::string> class_names{};  ///< By class code.
  bool has_class_labels = false;           ///< Whether the classes were read as labels, not as numbers.
  std::vector<std::string> covariate_names{};
  std::vector<int> groups{};  ///< One a row, from 0, if asked for.
  std::vector<int> folds{};   ///< Likewise.

  /// Column numbers in `original`. `label_columns` were left out as an index, or as text that hardly repeats.
  std::vector<Index> feature_columns{};
  std::vector<Index> label_columns{};
  std::optional<Index> target_column{};
  std::optional<Index> group_column{};
  std::optional<Index> fold_column{};
  std::optional<Index> time_column{};
  std::vector<Index> design_columns{};  ///< The covariates, and then the event.

  /// For standard error, one sentence each: what was read, the task and why, then all that was left out,
  /// resolved or suspicious. Control characters from the file are escaped.
  std::vector<std::string> notes{};
};

/// Reads a file of any known format; the path "-" is standard input. Bad usage is an `OptionError`: an
/// unknown column, or a choice that only the user can make. Bad data is a `DataError` or a `LimitError`.
Dataset read_dataset(const std::string& path, const ReadOptions& options);

/// The same for a file's bytes, which must outlive the result.
Dataset parse_dataset(std::string_view bytes, const ReadOptions& options);

}  // namespace relieve::cli
