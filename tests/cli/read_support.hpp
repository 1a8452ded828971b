// A sample table, ways to write it, and ways to compare what is read.
#pragma once

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "read/dataset.hpp"
#include "support/catch.hpp"

namespace read_tests {

using relieve::DataError;
using relieve::Index;
using relieve::LimitError;
using relieve::OptionError;
using relieve::cli::Dataset;
using relieve::cli::ReadOptions;
using relieve::cli::Task;
using Texts = std::vector<std::string>;

inline constexpr const char* clean_table =
    "length,mass,color,kind\n"
    "1.5,1200,red,cat\n"
    "-2.25,35,blue,dog\n"
    "0.125,,red,dog\n"
    "40.5,2500.5,green,cat\n"
    "7,18,blue,cat\n"
    "3.75,990,green,dog\n";

inline std::string replaced(std::string text, const std::string& from, const std::string& to) {
  REQUIRE(text.find(from) != std::string::npos);
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

/// The clean table with every `from` replaced.
inline std::string clean_with(const std::string& from, const std::string& to) {
  return replaced(clean_table, from, to);
}

/// The text with these cells put at the start of its lines.
inline std::string with_first_cells(const std::string& text, const Texts& cells) {
  std::istringstream lines(text);
  std::string result;
  std::string line;
  for (const std::string& cell : cells) {
    std::getline(lines, line);
    result += cell + line + '\n';
  }
  return result;
}

/// A table of these cells as column "x", and alternating classes as "kind".
inline std::string column_of(const Texts& cells, char separator = ',') {
  std::string text = std::string("x") + separator + "kind\n";
  for (std::size_t row = 0; row < cells.size(); ++row) {
    text += cells[row] + separator + (row % 2 == 0 ? "a\n" : "b\n");
  }
  return text;
}

inline ReadOptions targeting(const std::string& target) {
  ReadOptions options;
  options.target = target;
  return options;
}

class TemporaryFile {
 public:
  explicit TemporaryFile(const std::string& bytes)
      : path_(std::filesystem::temp_directory_path() / "relieve-test-XXXXXX") {
    close(mkstemp(path_.data()));
    std::ofstream(path_, std::ios::binary) << bytes;
  }
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile() { unlink(path_.c_str()); }

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
};

inline Dataset load(const std::string& bytes, const ReadOptions& options = targeting("kind")) {
  return relieve::cli::read_dataset(TemporaryFile(bytes).path(), options);
}

/// The message of the `Fault` that `action` throws.
template <class Fault, class Action>
std::string message_from(const Action& action) {
  try {
    action();
  } catch (const Fault& fault) {
    return fault.what();
  }
  return "nothing was thrown";
}

template <class Fault = DataError>
std::string refusal(const std::string& bytes, const ReadOptions& options = targeting("kind")) {
  return message_from<Fault>([&] { load(bytes, options); });
}

inline std::string notes_of(const Dataset& data) {
  std::string all;
  for (const std::string& note : data.notes) all += note + '\n';
  return all;
}

/// Each feature's cells, with levels in place of their numbers, and then the target's.
inline std::string cells_of(const Dataset& data) {
  std::ostringstream text;
  text.precision(15);
  for (Index j = 0; j < data.features.cols(); ++j) {
    for (const double cell : data.features.column(j)) {
      if (std::isnan(cell)) {
        text << "? ";
      } else if (data.features.is_categorical(j)) {
        text << cell << '=' << data.levels[j].at(static_cast<Index>(cell)) << ' ';
      } else {
        text << cell << ' ';
      }
    }
    text << "| ";
  }
  if (!data.target) return text.str();
  for (const int code : data.target->codes()) text << data.class_names.at(code) << ' ';
  for (const double value : data.target->values()) text << value << ' ';
  return text.str();
}

inline constexpr const char* clean_cells =
    "1.5 -2.25 0.125 40.5 7 3.75 | 1200 35 ? 2500.5 18 990 | 2=red 0=blue 2=red 1=green 0=blue 1=green | "
    "cat dog dog cat cat dog ";

inline bool is_clean(const Dataset& data) {
  UNSCOPED_INFO(cells_of(data) << '\n' << notes_of(data));
  return cells_of(data) == clean_cells && data.names == Texts{"length", "mass", "color"};
}

inline std::string written(const Dataset& data, const std::vector<Index>& columns) {
  std::ostringstream out;
  data.original.write(columns, out);
  return out.str();
}

}  // namespace read_tests
