// Joint counts, and the information in them.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "relieve/information/coded_table.hpp"

namespace relieve::detail {

/// What the counts of a column X against a partner, Y given Z, show. Amounts are in nats.
struct Dependence {
  /// The plug-in estimate of I(X;Y|Z).
  double information = 0;
  /// Its mean when X is shuffled within the levels of Z, if asked for.
  double chance = 0;
  /// `information` less `chance`, or 0 where that is negative or mere rounding.
  double net = 0;
  /// H(X,Y,Z).
  double entropy = 0;
  /// Whether X is a function of Z, or of Y where there is no Z.
  bool repeats = false;
};

/// One thread's means of counting a table's columns against partners that the table made.
///
/// The table of counts is made whole where it is small: from planes if both sides have them, or else a row at
/// a time. Any other is taken a level of X at a time, so that memory follows the numbers of levels and not
/// their product.
class alignas(cache_line) Counter {
 public:
  explicit Counter(const CodedTable& table)
      : k_log_k_(&table.k_log_k()),
        rows_(table.rows()),
        words_(words_for(rows_)),
        rows_sum_((*k_log_k_)(static_cast<Count>(rows_))),
        write_levels_(RELIEVE_KERNEL(table.instruction_set(), write_levels)),
        count_shared_(RELIEVE_KERNEL(table.instruction_set(), count_shared)),
        count_listed_(RELIEVE_KERNEL(table.instruction_set(), count_listed)),
        count_crosswise_(RELIEVE_KERNEL(table.instruction_set(), count_crosswise)),
        level_memo_(4 * table.total_levels()),
        cell_memo_(4 * table.total_levels() + std::min<Index>(table.most_levels() * 64, rows_ / 8)) {}

  [[gnu::always_inline]] Dependence measure(const CodedColumn& x, const Partner& partner, bool with_chance) {
    partner_ = &partner;
    with_chance_ = with_chance;
    sums_ = {};
    if (x.planes != nullptr && partner.planes != nullptr) {
      add_planes(x);
    } else if (partner.cell_bytes != nullptr) {
      add_by_cells(x, partner.cell_bytes);
    } else {
      add_by_cells(x, partner.cell_numbers.data());
    }
    return result();
  }

 private:
  static constexpr Index largest_table = 1 << 18;

  struct Sums {
    LogSum cells = 0;   ///< over the counts of X, Y and Z together
    LogSum strata = 0;  ///< over those of X and Z
    LogSum chance = 0;
  };

  [[gnu::always_inline]] [[nodiscard]] Dependence result() const {
    const LogSum information = sums_.cells - sums_.strata - partner_->cell_sum + partner_->stratum_sum;
    const double net = k_log_k_->to_nats(information - sums_.chance);
    return {
        k_log_k_->to_nats(information), k_log_k_->to_nats(sums_.chance),
        net > k_log_k_->resolution() ? net : 0, k_log_k_->to_nats(rows_sum_ - sums_.cells),
        partner_->is_conditional ? sums_.strata == partner_->stratum_sum : sums_.cells == partner_->cell_sum};
  }

  [[gnu::always_inline]] void add_planes(const CodedColumn& x) {
    const Index cells = size_of(partner_->sizes);
    Count* table = table_.reserve(x.levels * cells + Crosswise::widest_vector);
    if (partner_->crosswise.count > 0) {
      return add_table(x, table,
                       count_crosswise_(x, words_, partner_->crosswise, k_log_k_->in_parts(), table));
    }
    count_planes(x, table);
    complete_table(table, x.sizes, x.levels, partner_->sizes.data(), cells);
    add_table(x, table);
  }

  /// Fills in the table but for its last row and column.
  void count_planes(const CodedColumn& x, Count* table) const {
    const Partner& y = *partner_;
    const Index cells = size_of(y.sizes);
    const Index common_levels = x.levels - 1 - x.rare.count;
    const Index common_cells = cells - 1 - y.rare.count;
    count_shared_(x.planes, common_levels, y.planes, common_cells, words_, table, cells);
    const Count* rows = x.rare.rows;
    for (Index level = common_levels; level + 1 < x.levels; rows += x.sizes[level++]) {
      count_listed_(rows, x.sizes[level], y.planes, cells - 1, words_, table + level * cells, 1);
    }
    rows = y.rare.rows;
    for (Index cell = common_cells; cell + 1 < cells; rows += y.sizes[cell++]) {
      count_listed_(rows, y.sizes[cell], x.planes, common_levels, words_, table + cell, cells);
    }
  }

  /// Adds X by looking up the cell of each row.
  template <class Cell>
  [[gnu::noinline]] void add_by_cells(const CodedColumn& x, const Cell* cell_of) {
    const Index size = x.levels * size_of(partner_->sizes);
    if (x.list != nullptr || size > std::min(4 * rows_, largest_table)) return add_each_level(x, cell_of);
    Count* table = table_.reserve(size);
    std::fill_n(table, size, 0);
    if (x.bytes != nullptr) {
      count_rows(x.bytes, cell_of, table);
    } else {
      write_levels_(x, rows_, by_row_.reserve(round_up(rows_, word_bits)));
      count_rows(by_row_.data(), cell_of, table);
    }
    add_table(x, table);
  }

  template <class Level, class Cell>
  void count_rows(const Level* level_of, const Cell* cell_of, Count* table) const {
    const auto cells = static_cast<Count>(partner_->sizes.size());
#pragma GCC unroll 4
    for (Index row = 0; row < rows_; ++row) ++table[level_of[row] * cells + cell_of[row]];
  }

  /// Adds the whole table of X, given its sum of k ln k if that is known.
  [[gnu::always_inline]] void add_table(const CodedColumn& x, const Count* table, LogSum sum = -1) {
    sums_.cells =
        sum >= 0 ? sum : k_log_k_->sum(table, x.levels * size_of(partner_->sizes), partner_->largest_cell);
    if (partner_->strata.size() > 1) return add_strata(table, x.levels);
    sums_.strata = x.size_sum;
    if (with_chance_) add_chance(partner_->strata[0], x.sizes, x.levels);
  }

  /// Fills in the last column and the last row of a table from its margins.
  static void complete_table(Count* table, const Count* row_sums, Index rows, const Count* column_sums,
                             Index columns) {
    Count* last_row = table + (rows - 1) * columns;
    for (Index j = 0; j + 1 < columns; ++j) {
      last_row[j] = column_sums[j] - sum_of(table + j, rows - 1, columns);
    }
    for (Index i = 0; i < rows; ++i, table += columns) {
      table[columns - 1] = row_sums[i] - sum_of(table, columns - 1, 1);
    }
  }

  static Count sum_of(const Count* counts, Index size, Index step) {
    Count sum = 0;
    for (; size >= 3; size -= 3, counts += 3 * step) sum += counts[0] + counts[step] + counts[2 * step];
    for (; size > 0; --size, counts += step) sum += *counts;
    return sum;
  }

  /// Adds the counts of X and Z together, from whole rows of the table.
  void add_strata(const Count* table, Index levels) {
    const Index cells = size_of(partner_->sizes);
    std::array<Count, CodedColumn::most_bytes> totals;  // NOLINT(*-member-init)
    Index first = 0;
    for (const Partner::Stratum& stratum : partner_->strata) {
      for (Index level = 0; level < levels; ++level) {
        totals[level] = sum_of(table + level * cells + first, stratum.end - first, 1);
      }
      add_stratum(stratum, totals.data(), levels);
      first = stratum.end;
    }
  }

  template <class Cell>
  void add_each_level(const CodedColumn& x, const Cell* cell_of) {
    rest_ = partner_->sizes;
    if (x.bytes != nullptr) list_rows(x, rows_, by_row_.reserve(rows_));
    const Count* rows = x.bytes != nullptr ? by_row_.data() : x.list;
    for (Index level = 0; level + 1 < x.levels; rows += x.sizes[level++]) {
      if (x.planes != nullptr) rows = rows_of(x.planes + level * words_, x.sizes[level]);
      add_rows(rows, x.sizes[level], cell_of);
    }
    add_level(rest_.data(), x.sizes[x.levels - 1]);
  }

  const Count* rows_of(const Word* plane, Index size) {
    Count* next = by_row_.reserve(size);
    for_each_row_in(plane, words_, [&](Index row) { *next++ = static_cast<Count>(row); });
    return by_row_.data();
  }

  /// Adds the level of X that has these rows.
  template <class Cell>
  void add_rows(const Count* rows, Count size, const Cell* cell_of) {
    const Index cells = size_of(rest_);
    if (size_of(by_cell_) < cells) by_cell_.resize(cells), by_stratum_.resize(cells);
    Count* counts = by_cell_.data();
    for (Index at = 0; at < size; ++at) ++counts[cell_of[rows[at]]];
    if (size < cells / 4) return add_touched_cells(rows, size, cell_of);
    add_level(counts, size);
    Count* rest = rest_.data();
    for (Index cell = 0; cell < cells; ++cell) rest[cell] -= std::exchange(counts[cell], 0);
  }

  /// `add_level` for a level with far fewer rows than there are cells. It leaves the counts at 0.
  template <class Cell>
  void add_touched_cells(const Count* rows, Index size, const Cell* cell_of) {
    for (Index at = 0; at < size; ++at) {
      const Count cell = cell_of[rows[at]];
      const Count count = std::exchange(by_cell_[cell], 0);
      sums_.cells += (*k_log_k_)(count);
      rest_[cell] -= count;
      by_stratum_[partner_->stratum_of_cell[cell]] += count;
    }
    for (Index at = 0; at < size; ++at) {
      const Count stratum = partner_->stratum_of_cell[cell_of[rows[at]]];
      const Count count = std::exchange(by_stratum_[stratum], 0);
      if (count > 0) add_stratum(partner_->strata[stratum], &count, 1);
    }
  }

  /// Adds a level of X that has `size` rows, given its count in each cell.
  void add_level(const Count* counts, Count size) {
    sums_.cells += k_log_k_->sum(counts, size_of(rest_), size);
    if (partner_->strata.size() > 1) return add_strata(counts, 1);
    add_stratum(partner_->strata[0], &size, 1);
  }

  /// Adds the rows that each of some levels of X has in the stratum.
  void add_stratum(const Partner::Stratum& stratum, const Count* counts, Index levels) {
    sums_.strata += k_log_k_->sum(counts, levels, stratum.size);
    if (with_chance_) add_chance(stratum, counts, levels);
  }

  void add_chance(const Partner::Stratum& stratum, const Count* counts, Index levels) {
    LogSum chance = 0;
    for (Index level = 0; level < levels; ++level) {
      chance += level_memo_(stratum.shape + counts[level], [&] { return chance_of(stratum, counts[level]); });
    }
    sums_.chance += chance;
  }

  /// What chance adds for a level that has `count` of the stratum's rows.
  [[gnu::noinline]] [[nodiscard]] LogSum chance_of(const Partner::Stratum& stratum, Count count) {
    double sum = 0;
    for (Count at = stratum.first_run; at < stratum.last_run; ++at) {
      const Partner::Run run = partner_->runs[at];
      const Count smaller = std::min(count, run.size);
      const Count larger = std::max(count, run.size);
      const std::uint64_t key = scramble(std::uint64_t{stratum.size} << 32U | larger) + smaller;
      sum += run.cells *
             cell_memo_(key, [&] { return chance_excess(stratum.size, smaller, larger, *k_log_k_); });
    }
    return k_log_k_->to_fixed(sum);
  }

  const LogTable* k_log_k_;
  Index rows_;
  Index words_;
  LogSum rows_sum_;
  decltype(&portable::write_levels) write_levels_;
  decltype(&portable::count_shared) count_shared_;
  decltype(&portable::count_listed) count_listed_;
  decltype(&portable::count_crosswise) count_crosswise_;
  // Margins recur from pair to pair, above all between quantile bins.
  Memo<LogSum> level_memo_;
  Memo<double> cell_memo_;

  const Partner* partner_ = nullptr;
  bool with_chance_ = false;
  Sums sums_;
  std::vector<Count> rest_;  ///< by cell, the rows that no level has taken yet
  Buffer<Count> table_;
  std::vector<Count> by_cell_;     ///< all 0 between levels
  std::vector<Count> by_stratum_;  ///< likewise
  Buffer<Count> by_row_;           ///< the levels of X, or some of its rows
};

/// The counts of `x` against `y`, given `given` if that is not null. Each table's columns are taken jointly.
inline Dependence joint_dependence(const Features& x, const Features& y, const Features* given,
                                   const BinningOptions& options, bool with_chance) {
  const Features column = as_column(joint_codes(x, options).of_row);
  Workers alone(Execution{}, 0);
  const CodedTable table(column.with_all_categorical(), options, alone);
  const Codes strata = given != nullptr ? joint_codes(*given, options) : Codes{};
  const Partner partner = table.partner(joint_codes(y, options), given != nullptr ? &strata : nullptr);
  return Counter(table).measure(table[0], partner, with_chance);
}

}  // namespace relieve::detail
