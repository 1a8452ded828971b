// A table with every column reduced to levels.
#pragma once

#include <algorithm>
#include <vector>

#include "relieve/core/target.hpp"
#include "relieve/information/coder.hpp"
#include "relieve/information/partner.hpp"

namespace relieve::detail {

template <class Number>
Features as_column(const std::vector<Number>& numbers) {
  Eigen::MatrixXd column(size_of(numbers), 1);
  std::copy(numbers.begin(), numbers.end(), column.data());
  return {std::move(column)};
}

/// The target as a table of one column.
inline Features as_column(const Target& target) {
  return target.is_classes() ? as_column(target.codes()).with_all_categorical() : as_column(target.values());
}

/// A rough time for coding the table on one thread.
inline double coding_nanoseconds(const Features& table) {
  return static_cast<double>(table.cols()) *
         (300 + (table.is_sparse() ? 0 : static_cast<double>(table.rows())));
}

class CodedTable {
 public:
  /// Moves progress on to `until`. The table has rows and columns, and is not needed afterwards.
  CodedTable(const Features& table, const BinningOptions& options, Workers& workers, double until = 0)
      : rows_(table.rows()), set_(options.instruction_set), columns_(table.cols()), k_log_k_(rows_) {
    const Index column_bytes = table.is_sparse() ? 64 : 128 + words_for(rows_) * 8 * 9;  // for ten levels
    const Index block_bytes =
        column_bytes * std::min(ceil_div(cols(), workers.size()), 1 + (8 << 20) / column_bytes);
    std::vector<Coder> coders = one_each<Coder>(workers, options, rows_, block_bytes);
    const auto code = [&](Index column, const auto& cells, int worker) {
      CodedColumn coded = coders[worker].code(cells, column, table.is_categorical(column));
      coded.size_sum = k_log_k_.sum(coded.sizes, coded.levels, rows_);
      columns_[column] = coded;
    };
    if (table.is_sparse()) {
      std::vector<ColumnReader> readers = one_each<ColumnReader>(workers, table);
      const auto code_range = [&](Index first, Index last, int worker) {
        for (Index column = first; column < last; ++column) {
          code(column, readers[worker].nonzeros(column), worker);
        }
      };
      workers.run_ranges(cols(), std::min<Index>(ceil_div(cols(), 8 * Index{workers.size()}), 1024),
                         code_range, until);
    } else {
      for_each_column(table, workers, code, until);
    }
    for (Coder& coder : coders) memory_.push_back(coder.release());
    for (const CodedColumn& column : columns_) {
      total_levels_ += column.levels;
      most_levels_ = std::max(most_levels_, column.levels);
      if (column.planes == nullptr) continue;
      ++plane_columns_;
      total_planes_ += column.levels - 1;
    }
  }

  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index cols() const { return size_of(columns_); }
  [[nodiscard]] Index total_levels() const { return total_levels_; }
  [[nodiscard]] Index most_levels() const { return most_levels_; }
  [[nodiscard]] InstructionSet instruction_set() const { return set_; }
  [[nodiscard]] const LogTable& k_log_k() const { return k_log_k_; }
  const CodedColumn& operator[](Index column) const { return columns_[column]; }
  [[nodiscard]] Codes codes(Index column) const { return codes(columns_[column]); }
  /// The columns that are not kept as planes, and so are counted a row at a time.
  [[nodiscard]] Index row_by_row_columns() const { return cols() - plane_columns_; }

  /// `y`, or `y` given `given` if that is not null, made ready for this table's columns.
  [[nodiscard]] Partner partner(const Codes& y, const Codes* given = nullptr) const {
    Codes cells = given != nullptr ? combine(*given, y) : y;
    Partner partner;
    partner.is_conditional = given != nullptr;
    partner.sizes.resize(cells.levels);
    partner.stratum_of_cell.resize(cells.levels);
    for (Index row = 0; row < rows_; ++row) {
      ++partner.sizes[cells.of_row[row]];
      if (given != nullptr) partner.stratum_of_cell[cells.of_row[row]] = given->of_row[row];
    }
    if (suits_planes(cells.levels)) {
      partner.planes = partner.own_planes.reserve(cells.levels * words_for(rows_));
      mark_levels(cells.of_row.data(), rows_, cells.levels, partner.own_planes.data());
    }
    if (needs_cell_of_row(partner)) partner.set_cells(std::move(cells));
    return finished(std::move(partner));
  }

  /// The same from coded columns, of any table with these rows. `y` must outlive the result.
  [[nodiscard]] Partner partner(const CodedColumn& y, const CodedColumn* given = nullptr) const {
    const bool wants_planes = suits_planes(y.levels * (given != nullptr ? given->levels : 1));
    if (given == nullptr) {
      if (wants_planes && y.planes == nullptr) return partner(codes(y));
      Partner alone;
      alone.sizes.assign(y.sizes, y.sizes + y.levels);
      alone.stratum_of_cell.resize(y.levels);
      alone.planes = wants_planes ? y.planes : nullptr;
      alone.rare = y.rare;
      alone.cell_bytes = y.bytes;
      if (y.bytes == nullptr && needs_cell_of_row(alone)) alone.set_cells(codes(y));
      return finished(std::move(alone));
    }
    if (!wants_planes || y.planes == nullptr || given->planes == nullptr) {
      const Codes strata = codes(*given);
      return partner(codes(y), &strata);
    }
    Partner crossed = crossed_planes(y, *given);
    if (needs_cell_of_row(crossed)) {
      crossed.set_cells(codes({size_of(crossed.sizes), crossed.sizes.data(), crossed.planes}));
    }
    return finished(std::move(crossed));
  }

 private:
  [[nodiscard]] Codes codes(const CodedColumn& column) const {
    if (column.bytes != nullptr) return {{column.bytes, column.bytes + rows_}, column.levels};
    std::vector<Count> of_row(round_up(rows_, word_bits), static_cast<Count>(column.levels - 1));
    if (column.planes != nullptr) {
      RELIEVE_KERNEL(set_, write_levels)(column, rows_, of_row.data());
    } else {
      const Count* next = column.list;
      for (Count level = 0; level + 1 < column.levels; ++level) {
        for (Count left = column.sizes[level]; left > 0; --left) of_row[*next++] = level;
      }
    }
    of_row.resize(rows_);
    return {std::move(of_row), column.levels};
  }

  /// Whether a partner of so many cells is best counted as planes, against the mean column that has them.
  [[nodiscard]] bool suits_planes(Index cells) const {
    return plane_columns_ > 0 && cells <= 128 &&
           (cells - 1) * total_planes_ <= RELIEVE_KERNEL(set_, most_plane_pairs)() * plane_columns_;
  }

  [[nodiscard]] bool needs_cell_of_row(const Partner& partner) const {
    return partner.planes == nullptr || row_by_row_columns() > 0;
  }

  [[nodiscard]] Partner finished(Partner partner) const {
    partner.summarize(k_log_k_);
    if (partner.planes != nullptr && RELIEVE_KERNEL(set_, suits_crosswise)(rows_, size_of(partner.sizes))) {
      partner.crosswise = Crosswise(partner.planes, partner.sizes, rows_);
    }
    return partner;
  }

  [[nodiscard]] Partner crossed_planes(const CodedColumn& y, const CodedColumn& given) const {
    const Index words = words_for(rows_);
    const std::vector<Word> last_of_y = last_plane(y);
    const std::vector<Word> last_of_given = last_plane(given);
    const auto intersect = RELIEVE_KERNEL(set_, intersect);
    Partner partner;
    partner.is_conditional = true;
    Word* next = partner.own_planes.reserve(y.levels * given.levels * words);
    partner.planes = next;
    for (Count stratum = 0; stratum < given.levels; ++stratum) {
      const Word* rows = stratum + 1 < given.levels ? given.planes + stratum * words : last_of_given.data();
      for (Index level = 0; level < y.levels; ++level) {
        const Count size =
            intersect(rows, level + 1 < y.levels ? y.planes + level * words : last_of_y.data(), next, words);
        if (size == 0) continue;
        partner.sizes.push_back(size);
        partner.stratum_of_cell.push_back(stratum);
        next += words;
      }
    }
    return partner;
  }

  [[nodiscard]] std::vector<Word> last_plane(const CodedColumn& column) const {
    const Index words = words_for(rows_);
    std::vector<Word> plane(words);
    std::fill_n(plane.begin(), rows_ / word_bits, ~Word{0});
    if (rows_ % word_bits != 0) plane[rows_ / word_bits] = (Word{1} << (rows_ % word_bits)) - 1;
    for (Index level = 0; level + 1 < column.levels; ++level) {
      for (Index word = 0; word < words; ++word) plane[word] ^= column.planes[level * words + word];
    }
    return plane;
  }

  Index rows_;
  InstructionSet set_;
  std::vector<CodedColumn> columns_;
  std::vector<Arena> memory_;
  LogTable k_log_k_;
  Index total_levels_ = 0;
  Index most_levels_ = 0;
  Index plane_columns_ = 0;
  Index total_planes_ = 0;
};

/// The joint levels of all the table's columns, found on the caller's thread.
inline Codes joint_codes(const Features& table, const BinningOptions& options) {
  Workers alone(Execution{}, 0);
  const CodedTable coded(table, options, alone);
  Codes codes = coded.codes(0);
  for (Index column = 1; column < coded.cols(); ++column) codes = combine(codes, coded.codes(column));
  return codes;
}

inline Codes codes_of(const Target& target, const BinningOptions& options) {
  return joint_codes(as_column(target), options);
}

}  // namespace relieve::detail
