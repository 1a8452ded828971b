// Rows that were copied, as by a join, a bootstrap or the oversampling of a class.
//
// A table of few values repeats rows by chance, and those are independent and must all count. So a repeated
// row is taken for a copy only if two things hold. Its values are together too rare to come up twice. And the
// table has far more such repeats than near misses, which differ in one cell: columns that depend on each
// other make both common, while copying makes only repeats.
#pragma once

#include <atomic>
#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

#include "relieve/detail/base/columns.hpp"
#include "relieve/detail/base/hash_index.hpp"
#include "relieve/detail/base/ordering.hpp"
#include "relieve/detail/base/tails.hpp"
#include "relieve/detail/sampling/strata.hpp"
#include "relieve/random.hpp"
#include "relieve/target.hpp"

namespace relieve::detail {

class CopyFinder {
 public:
  /// Both must outlive it.
  CopyFinder(const Features& table, const Target& target, const Execution& execution = {})
      : table_(&table),
        target_(&target),
        reader_(table),
        workers_(part_of(execution, 0, 0), nanoseconds_a_row * static_cast<double>(table.rows())) {}

  /// The rows that are not copies of earlier ones, or none if that is all of them.
  std::vector<Index> originals() {
    constexpr Index first_columns = 8;  // which tell the rows of most tables apart
    constexpr Index least_patterns = 16;
    const Index rows = table_->rows();
    for (Index count = first_columns;; count *= first_columns) {
      hash_rows(evenly_spaced(table_->cols(), count));
      if (!has_repeats()) return {};
      if (count >= table_->cols()) break;
    }
    const Index patterns = number_patterns();
    if (patterns < least_patterns) return {};

    const std::vector<double> chances = chances_of_repeats();
    std::vector<bool> is_copied(patterns);
    double expected = 0;
    for (Index pattern = 0; pattern < patterns; ++pattern) {
      constexpr double rare = 0.1;
      is_copied[pattern] = chances[pattern] < rare && sizes_[pattern] > 1;
      expected += chances[pattern] < rare ? chances[pattern] : 0;
    }
    const auto copied = static_cast<double>(std::count(is_copied.begin(), is_copied.end(), true));
    if (has_infinity_) return {};  // so that the error to come names the caller's row
    if (!is_beyond_chance(copied, expected) || has_near_misses(copied)) return {};
    std::vector<Index> kept;
    for (Index row = 0; row < rows; ++row) {
      if (!is_copied[pattern_of_[row]] || first_rows_[pattern_of_[row]] == row) kept.push_back(row);
    }
    return kept;
  }

 private:
  using Hash = std::uint64_t;
  /// The target is treated as one more column.
  static constexpr Index target_column = -1;
  static constexpr double nanoseconds_a_row = 40;

  /// A row's hash is the sum of its cells', so that one can be taken out again. A zero adds nothing.
  static Hash hash_of(double value, Index column) {
    Hash bits = 1;
    if (!std::isnan(value)) std::memcpy(&bits, &value, sizeof bits);
    return value == 0 ? 0 : scramble(bits + scramble(static_cast<Hash>(column + 4)));
  }

  /// Calls `visit(row, value)` for each cell, though it may skip zeros.
  template <class Visit>
  void for_each_cell(Index column, const Visit& visit) {
    if (column == target_column && target_->kind() == TargetKind::survival) {
      for (Index row = 0; row < target_->size(); ++row)
        visit(row, target_->events()[row] ? target_->times()[row] : -1 - target_->times()[row]);
    } else if (column == target_column) {
      for (Index row = 0; row < size_of(target_->codes()); ++row) visit(row, target_->codes()[row]);
      for (Index row = 0; row < size_of(target_->values()); ++row) visit(row, target_->values()[row]);
    } else if (table_->is_sparse()) {
      for (const Nonzero& cell : reader_.nonzeros(column)) visit(cell.row, cell.value);
    } else {
      const double* cells = reader_.column(column);
      for (Index row = 0, rows = table_->rows(); row < rows; ++row) visit(row, cells[row]);
    }
  }

  /// Hashes each row's cells in these columns, and its target. Other groups, times or covariates make rows
  /// distinct.
  void hash_rows(std::vector<Index> columns) {
    hashes_.assign(table_->rows(), 0);
    if (!table_->is_sparse()) add_dense_hashes(std::exchange(columns, {}));
    columns.push_back(target_column);
    for (const Index column : columns)
      for_each_cell(column, [&](Index row, double value) { hashes_[row] += hash_of(value, column); });
    const std::vector<int> groups = table_->groups();
    for (Index row = 0; row < size_of(groups); ++row) hashes_[row] += hash_of(groups[row], target_column - 1);
    if (const auto& times = table_->row_notes().times) {
      for (Index row = 0; row < size_of(*times); ++row)
        hashes_[row] += hash_of((*times)[row], target_column - 2);
    }
    for (Index j = 0; target_->covariates() && j < target_->covariates()->cols(); ++j) {
      const Eigen::VectorXd cells = target_->covariates()->column(j);
      for (Index row = 0; row < cells.size(); ++row) hashes_[row] += hash_of(cells[row], table_->cols() + j);
    }
  }

  void add_dense_hashes(const std::vector<Index>& columns) {
    constexpr Index rows_a_task = 4096;
    std::vector<ColumnReader> readers = one_each<ColumnReader>(workers_, *table_);
    workers_.run_ranges(table_->rows(), rows_a_task, [&](Index first, Index last, int worker) {
      for (const Index column : columns) {
        readers[worker].load(first, last - first, column, 1);
        const double* cells = readers[worker][column];
        for (Index row = first; row < last; ++row) hashes_[row] += hash_of(cells[row - first], column);
      }
    });
  }

  /// Each task looks among the hashes whose high bits fall to it.
  bool has_repeats() {
    const auto parts = static_cast<Hash>(workers_.size());
    std::atomic<bool> is_found{false};
    workers_.run(workers_.size(), [&](Index part, int) {
      HashIndex<Hash> index;
      index.reserve(size_of(hashes_) / workers_.size());
      for (const Hash hash : hashes_) {
        if ((hash >> 32U) * parts >> 32U != static_cast<Hash>(part)) continue;
        const Index next = index.size();
        if (index.insert(hash, [](Index) { return true; }) != next) is_found = true;
        if (is_found) return;
      }
    });
    return is_found;
  }

  /// Numbers the distinct rows, and returns how many they are.
  Index number_patterns() {
    HashIndex<Hash> index;
    pattern_of_.resize(table_->rows());
    for (Index row = 0; row < table_->rows(); ++row) {
      const Index pattern = pattern_of_[row] = index.insert(hashes_[row], [](Index) { return true; });
      if (pattern == size_of(sizes_)) {
        first_rows_.push_back(row);
        sizes_.push_back(0);
      }
      ++sizes_[pattern];
    }
    return index.size();
  }

  /// For each pattern, how often it would come up again if the columns were independent. A row of nothing but
  /// zeros and missing cells can always come up again.
  std::vector<double> chances_of_repeats() {
    const Index patterns = size_of(sizes_);
    const auto count = static_cast<double>(patterns);
    std::vector<double> logs(patterns);
    std::vector<bool> has_content(patterns);
    double log_of_zeros = std::log(static_cast<double>(table_->rows()));
    std::vector<std::pair<Index, Index>> cells;  // a pattern, and the number of its value
    agreements_.clear();
    for (Index column = target_column; column < table_->cols(); ++column) {
      HashIndex<Hash> values;
      std::vector<double> sizes;
      cells.clear();
      for_each_cell(column, [&](Index row, double value) {
        const Index pattern = pattern_of_[row];
        has_infinity_ = has_infinity_ || std::isinf(value);
        if (value == 0 || first_rows_[pattern] != row) return;
        cells.emplace_back(pattern, values.insert(hash_of(value, column), [](Index) { return true; }));
        sizes.resize(values.size());
        ++sizes[cells.back().second];
        if (column != target_column && !std::isnan(value)) has_content[pattern] = true;
      });
      const double zeros = count - static_cast<double>(cells.size());
      const auto log_share = [&](double size) {
        return std::log((std::max(size, 1.0) - 0.5) / (count - 0.5));
      };
      agreements_.push_back(std::inner_product(sizes.begin(), sizes.end(), sizes.begin(), zeros * zeros) /
                            count / count);
      const double of_zero = log_share(zeros);
      log_of_zeros += of_zero;
      for (double& size : sizes) size = log_share(size) - of_zero;
      for (const auto& [pattern, value] : cells) logs[pattern] += sizes[value];
    }
    for (Index pattern = 0; pattern < patterns; ++pattern)
      logs[pattern] = has_content[pattern] ? std::exp(std::min(logs[pattern] + log_of_zeros, 0.0)) : 1;
    return logs;
  }

  /// Whether a Poisson count is well above its mean, in size and in significance.
  static bool is_beyond_chance(double count, double expected) {
    constexpr double log_level = -7;
    return count > 2 * expected &&
           (expected == 0 || count - expected + count * std::log(expected / count) < log_level);
  }

  /// Whether the rows that differ in just one column, or in the target, are enough to explain the repeats.
  bool has_near_misses(double copied) {
    constexpr Index most_columns = 16;
    static constexpr double most_agreement = 0.9;
    // Rows that agree in all else agree in a column more often than others do, and most of all in the target.
    static constexpr double allowance = 1.5;
    static constexpr double target_allowance = 4;
    std::vector<Index> columns = evenly_spaced(table_->cols(), most_columns);
    columns.insert(columns.begin(), target_column);
    return std::any_of(columns.begin(), columns.end(), [&](Index column) {
      std::vector<Hash> without = hashes_;
      for_each_cell(column, [&](Index row, double value) { without[row] -= hash_of(value, column); });
      HashIndex<Hash> index;
      for (const Index row : first_rows_) index.insert(without[row], [](Index) { return true; });
      const double agreement = std::min(agreements_[column + 1], most_agreement);
      const double expected =
          static_cast<double>(size_of(first_rows_) - index.size()) * agreement / (1 - agreement);
      return !is_beyond_chance(copied, expected * (column == target_column ? target_allowance : allowance));
    });
  }

  const Features* table_;
  const Target* target_;
  ColumnReader reader_;
  Workers workers_;
  bool has_infinity_ = false;
  std::vector<Hash> hashes_;        // of each row
  std::vector<Index> pattern_of_;   // each row
  std::vector<Index> first_rows_;   // of each pattern
  std::vector<Index> sizes_;        // of each pattern
  std::vector<double> agreements_;  // the chance that two patterns agree: in the target, and in each column
};

}  // namespace relieve::detail
