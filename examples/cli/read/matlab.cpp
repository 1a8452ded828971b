#include "matlab.hpp"

#ifdef RELIEVE_HAVE_MATIO

#include <matio.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <memory>

#include "cells.hpp"
#include "names.hpp"

namespace relieve::cli::reading {
namespace {

using MatFile = std::unique_ptr<mat_t, decltype(&Mat_Close)>;
using MatVariable = std::unique_ptr<matvar_t, decltype(&Mat_VarFree)>;

/// What the file says of a variable before its data is read.
struct Listing {
  std::string name;
  Index rows;
  Index cols;
  matio_classes type;

  [[nodiscard]] bool is_text() const { return type == MAT_C_CELL || type == MAT_C_CHAR; }
  [[nodiscard]] bool is_matrix() const { return !is_text() && rows > 1 && cols > 1; }
  /// The items of a vector, or 0. A character matrix has an item in each row.
  [[nodiscard]] Index length() const {
    return type == MAT_C_CHAR ? rows : std::min(rows, cols) == 1 ? rows * cols : 0;
  }
};

/// matio makes up the end of a variable that is cut short, so the lengths of version 5 are checked here.
void require_whole(std::string_view bytes) {
  const bool is_little_endian = bytes[126] == 'I';
  if (bytes[is_little_endian ? 125 : 124] != 1) return;
  std::size_t at = 128;
  while (at + 8 <= bytes.size()) {
    std::size_t length = 0;
    for (int i = 0; i < 4; ++i) {
      length = length << 8U | static_cast<unsigned char>(bytes[at + (is_little_endian ? 7 - i : 4 + i)]);
    }
    at += 8 + length;
  }
  require<DataError>(at <= bytes.size(), "this .mat file is damaged or cut short");
}

std::vector<Listing> list_variables(mat_t& file) {
  std::vector<Listing> listings;
  while (const MatVariable variable{Mat_VarReadNextInfo(&file), Mat_VarFree}) {
    const matio_classes type = variable->class_type;
    const bool is_plain = type == MAT_C_CELL || (type >= MAT_C_CHAR && type <= MAT_C_UINT64);
    if (!is_plain || variable->name == nullptr || variable->rank != 2 || variable->isComplex != 0) continue;
    const Listing listing{variable->name, static_cast<Index>(variable->dims[0]),
                          static_cast<Index>(variable->dims[1]), type};
    if (!listing.name.empty() && std::max(listing.rows, listing.cols) > 1) listings.push_back(listing);
  }
  return listings;
}

template <class Number>
std::string digits_of(const void* numbers, Index at) {
  std::array<char, 32> digits{};
  return {digits.data(),
          std::to_chars(digits.begin(), digits.end(), static_cast<const Number*>(numbers)[at]).ptr};
}

std::string number_at(const void* numbers, matio_types type, Index at) {
  switch (type) {
    case MAT_T_DOUBLE: return digits_of<double>(numbers, at);
    case MAT_T_SINGLE: return digits_of<float>(numbers, at);
    case MAT_T_INT8: return digits_of<std::int8_t>(numbers, at);
    case MAT_T_UINT8: return digits_of<std::uint8_t>(numbers, at);
    case MAT_T_INT16: return digits_of<std::int16_t>(numbers, at);
    case MAT_T_UINT16: return digits_of<std::uint16_t>(numbers, at);
    case MAT_T_INT32: return digits_of<std::int32_t>(numbers, at);
    case MAT_T_UINT32: return digits_of<std::uint32_t>(numbers, at);
    case MAT_T_INT64: return digits_of<std::int64_t>(numbers, at);
    case MAT_T_UINT64: return digits_of<std::uint64_t>(numbers, at);
    default: fail<DataError>("a variable holds numbers of an unknown type");
  }
}

std::string sparse_number_at(const matvar_t& variable, Index row, Index column) {
  const auto& sparse = *static_cast<const mat_sparse_t*>(variable.data);
  require<DataError>(column + 1 < sparse.njc && sparse.jc[column] <= sparse.jc[column + 1] &&
                         sparse.jc[column + 1] <= std::min(sparse.nir, sparse.ndata),
                     "a sparse variable is damaged");
  auto* const last = sparse.ir + sparse.jc[column + 1];
  const auto* const found = std::lower_bound(sparse.ir + sparse.jc[column], last, row);
  return found != last && *found == row ? number_at(sparse.data, variable.data_type, found - sparse.ir) : "0";
}

std::string characters_in_row(const matvar_t& variable, Index row) {
  const std::size_t unit = Mat_SizeOf(variable.data_type);
  const std::string_view all(static_cast<const char*>(variable.data), variable.nbytes);
  require<DataError>(
      unit > 0 && (variable.dims[0] == 1 || all.size() == unit * variable.dims[0] * variable.dims[1]),
      "a character matrix cannot be read: save it with cellstr");
  std::string bytes;
  for (std::size_t at = row * unit; at < all.size(); at += variable.dims[0] * unit) {
    bytes += all.substr(at, unit);
  }
  return unit == 1 ? bytes : to_utf8(bytes, unit == 2 ? "UTF-16" : "UTF-32");
}

/// The item at this place, counted down the columns, as a cell of CSV.
std::string item_at(const matvar_t& variable, Index at) {
  const auto rows = static_cast<Index>(variable.dims[0]);
  if (variable.class_type == MAT_C_SPARSE) return sparse_number_at(variable, at % rows, at / rows);
  if (variable.class_type == MAT_C_CHAR) return cell_for(characters_in_row(variable, at), ',');
  if (variable.class_type != MAT_C_CELL) return number_at(variable.data, variable.data_type, at);
  const matvar_t* const item = static_cast<matvar_t**>(variable.data)[at];
  const bool is_simple = item != nullptr && item->data != nullptr && item->nbytes > 0 && item->rank == 2 &&
                         item->dims[0] == 1 && item->isComplex == 0 && item->class_type != MAT_C_SPARSE &&
                         item->class_type >= MAT_C_CHAR && item->class_type <= MAT_C_UINT64;
  return is_simple && (item->class_type == MAT_C_CHAR || item->dims[1] == 1) ? item_at(*item, 0) : "NA";
}

std::vector<std::string> names_of(const std::vector<Listing>& listings) {
  std::vector<std::string> names;
  names.reserve(listings.size());
  for (const Listing& listing : listings) names.push_back(listing.name);
  return names;
}

class MatReader {
 public:
  MatReader(const std::string& path, const ReadOptions& options)
      : file_(Mat_Open(path.c_str(), MAT_ACC_RDONLY), Mat_Close), options_(options) {
    require<DataError>(file_ != nullptr,
                       "this .mat file is damaged, or of a version that matio cannot read here");
    listings_ = list_variables(*file_);
    require<DataError>(!listings_.empty(),
                       "found no real matrix or vector in this .mat file: it may be damaged, or",
                       " hold only tables and structs, which writetable saves as CSV");
  }

  MatTable read() {
    const Listing* const matrix = choose_matrix();
    const std::vector<Listing> targets = those([&](const Listing& one) {
      return folded(one.name) == folded(options_.target) && options_.target_file.empty();
    });
    samples_ = matrix == nullptr ? (targets.empty() ? listings_ : targets)[0].length() : matrix->rows;
    features_ = matrix == nullptr ? 0 : matrix->cols;
    if (matrix != nullptr && options_.transpose) std::swap(samples_, features_);
    if (targets.size() == 1 && targets[0].length() != samples_) {
      fail<DataError>("the target ", in_quotes(targets[0].name), " is ", targets[0].rows, " x ",
                      targets[0].cols, ", and the table has ", counted(samples_, "row"),
                      targets[0].length() == features_ ? ": does it need --transpose?" : "");
    }
    const std::vector<Listing> vectors = those([&](const Listing& one) { return one.length() == samples_; });
    require<DataError>(matrix != nullptr || samples_ > 1,
                       "found no matrix or vector to read in this .mat file");
    require_room(samples_, features_ + size_of(vectors));
    Text text = write_table(matrix, vectors);
    if (matrix == nullptr) return {text, {}, "The columns are the file's vectors."};
    return {text, names_of(vectors),
            message("The features are from the matrix ", in_quotes(matrix->name), ".")};
  }

 private:
  template <class Test>
  [[nodiscard]] std::vector<Listing> those(const Test& test) const {
    std::vector<Listing> chosen;
    std::copy_if(listings_.begin(), listings_.end(), std::back_inserter(chosen), test);
    return chosen;
  }

  const Listing* choose_matrix() {
    matrices_ = those([](const Listing& one) { return one.is_matrix(); });
    const Names names(names_of(matrices_));
    if (!options_.variable.empty()) {
      const std::optional<Index> found = names.named(options_.variable);
      require(found.has_value(), "--variable: there is no matrix ", in_quotes(options_.variable),
              matrices_.empty() ? "" : "; the file has ", listed(names.all()));
      return &matrices_[*found];
    }
    require(matrices_.size() <= 1,
            "say with --variable which matrix holds the features: ", listed(names.all()));
    return matrices_.empty() ? nullptr : matrices_.data();
  }

  MatVariable load(const Listing& listing) {
    MatVariable variable(Mat_VarRead(file_.get(), listing.name.c_str()), Mat_VarFree);
    const bool is_whole = variable && variable->data != nullptr && variable->rank == 2 &&
                          variable->class_type == listing.type && variable->isComplex == 0 &&
                          static_cast<Index>(variable->dims[0]) == listing.rows &&
                          static_cast<Index>(variable->dims[1]) == listing.cols;
    require<DataError>(is_whole, "the variable ", in_quotes(listing.name), " is damaged or cut short");
    return variable;
  }

  /// The features' names: from the one list of as many texts, or else the matrix's name and a number.
  std::string feature_headings(const Listing& matrix) {
    const std::vector<Listing> lists = those([&](const Listing& one) {
      return one.is_text() && one.length() == features_ && features_ != samples_;
    });
    const MatVariable names = lists.size() == 1 ? load(lists[0]) : MatVariable(nullptr, Mat_VarFree);
    std::string line;
    for (Index j = 0; j < features_; ++j) {
      line += (names ? item_at(*names, j) : cell_for(message(matrix.name, j + 1), ',')) + ',';
    }
    return line;
  }

  Text write_table(const Listing* matrix, const std::vector<Listing>& vectors) {
    const MatVariable cells = matrix != nullptr ? load(*matrix) : MatVariable(nullptr, Mat_VarFree);
    std::string lines = matrix != nullptr ? feature_headings(*matrix) : "";
    std::vector<MatVariable> columns;
    for (const Listing& vector : vectors) {
      columns.push_back(load(vector));
      lines += cell_for(vector.name, ',') + ',';
    }
    lines.back() = '\n';
    Spool spool;
    for (Index i = 0; i < samples_; ++i) {
      for (Index j = 0; j < features_; ++j) {
        lines.append(item_at(*cells, options_.transpose ? i * features_ + j : j * samples_ + i)) += ',';
      }
      for (const MatVariable& column : columns) lines.append(item_at(*column, i)) += ',';
      lines.back() = '\n';
      if (lines.size() < 1U << 16U && i + 1 < samples_) continue;
      spool.write(lines);
      lines.clear();
    }
    return spool.finish();
  }

  MatFile file_;
  const ReadOptions& options_;
  std::vector<Listing> listings_;
  std::vector<Listing> matrices_;
  Index samples_ = 0;
  Index features_ = 0;
};

}  // namespace

MatTable read_mat_file(const std::string& path, std::string_view bytes, const ReadOptions& options) {
  require_whole(bytes);
  return MatReader(path, options).read();
}

}  // namespace relieve::cli::reading

#else

namespace relieve::cli::reading {

MatTable read_mat_file(const std::string& /*path*/, std::string_view /*bytes*/,
                       const ReadOptions& /*options*/) {
  fail<DataError>(
      "this build cannot read .mat files: install matio and build again, or save the table as CSV");
}

}  // namespace relieve::cli::reading

#endif
