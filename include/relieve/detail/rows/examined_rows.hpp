// The one step that looks for dependence between rows, before any test, subsample or fold.
//
// In: the caller's table and target. Out: the same without copied rows (copies.hpp), and with what else was
// found (serial_screen.hpp) noted on the table. Runs of one subject become groups (runs.hpp). A series gets
// times, and blocks as its groups. `RowDependence`, `RowPermuter`, `StratifiedSplitter` and the neighbor
// search read those.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "relieve/detail/adjustment/adjustment.hpp"
#include "relieve/detail/contingency/discrete_table.hpp"
#include "relieve/detail/rows/copies.hpp"
#include "relieve/detail/rows/runs.hpp"
#include "relieve/detail/rows/serial_screen.hpp"
#include "relieve/row_structure.hpp"

namespace relieve::detail {

struct ExaminedRows {
  Features table;
  Target target;
  /// Which of the caller's rows they have, in ascending order. It is empty if they have all.
  std::vector<Index> rows;
  RowStructure structure;

  /// The entries for these rows, of a list that has one for each of the caller's or none.
  template <class Item>
  [[nodiscard]] std::vector<Item> taken_from(const std::vector<Item>& items) const {
    if (rows.empty() || items.empty()) return items;
    std::vector<Item> taken(rows.size());
    std::transform(rows.begin(), rows.end(), taken.begin(), [&](Index row) { return items[row]; });
    return taken;
  }
};

class OrderExaminer {
 public:
  /// The table must outlive it.
  OrderExaminer(const Features& table, const Target& target, const Execution& execution)
      : table_(&table),
        execution_(part_of(execution, 0, 0)),
        target_(discretized(target)),
        timeline_(rows_in_time(table)) {}

  /// The table, with what its order shows noted on it.
  Features examined(RowStructure& structure) {
    constexpr double nanoseconds_a_cell = 30;
    const SerialTarget target(target_, timeline_);
    const std::vector<Series>& series = target.variable().spectra().series;
    if (is_white(target.variable(), timeline_) && (series.empty() || !has_slope(series[0]))) return *table_;
    const std::vector<Index> sample = sampled_columns();
    Workers workers(execution_, nanoseconds_a_cell * static_cast<double>(table_->rows() * size_of(sample)));
    read(sample, workers);
    if (columns_.empty()) return *table_;
    const SerialScreen screen(columns_, target, timeline_, workers);
    if (!screen.finds_dependence() || is_only_sorted(screen)) return *table_;
    const std::optional<RowNotes> notes = serial_notes(screen, structure.groups > 0);
    if (!notes) return *table_;

    const bool has_groups = structure.groups > 0;
    const std::vector<double> jumps = jumps_between(columns_, timeline_.rows());
    const std::vector<Index> starts = run_starts(jumps);
    if (!has_groups && notes->is_widespread && are_subjects(starts, screen, workers)) {
      structure.kind = RowStructure::Kind::runs;
      structure.groups = size_of(starts);
      return table_->with_groups(stretch_of_each(starts, timeline_.rows()));
    }
    structure.kind = RowStructure::Kind::serial;
    structure.design_effect = notes->design_effect;
    if (has_groups) return table_->with_row_notes(*notes);
    constexpr Index least_blocks = 10;
    structure.groups = std::max(table_->rows() / notes->block_rows, least_blocks);
    return table_->with_row_notes(*notes).with_groups(
        stretch_of_each(block_starts(jumps, structure.groups), timeline_.rows()));
  }

 private:
  [[nodiscard]] std::vector<Index> sampled_columns() const {
    constexpr Index least_columns = 32;
    constexpr Index cells = 1 << 18;
    return evenly_spaced(table_->cols(), std::max(least_columns, cells / table_->rows()));
  }

  /// Discretizes the columns, and keeps those that vary. Refusing an infinite cell is left to the method.
  void read(const std::vector<Index>& sample, Workers& workers) {
    std::vector<ColumnReader> readers = one_each<ColumnReader>(workers, *table_);
    std::vector<Discretizer> discretizers =
        one_each<Discretizer>(workers, table_->rows(), workers.instruction_set());
    std::vector<Discrete> columns(sample.size());
    std::vector<char> is_clock(sample.size());
    workers.run(size_of(sample), [&](Index at, int worker) {
      const double* cells = readers[worker].column(sample[at]);
      if (std::any_of(cells, cells + table_->rows(), [](double cell) { return std::isinf(cell); })) return;
      DiscreteColumn column =
          discretizers[worker].discretize(cells, sample[at], table_->is_categorical(sample[at]));
      columns[at] = {std::move(column.levels), std::move(column.cells)};
      is_clock[at] = static_cast<char>(counts_evenly(cells));
    });
    for (Index at = 0; at < size_of(sample); ++at) {
      if (columns[at].levels.count() < 2) continue;
      if (is_clock[at] == 0) sort_keys_.push_back(size_of(columns_));
      columns_.push_back(std::move(columns[at]));
    }
  }

  /// Whether most steps between rows are the same and not 0, as those of a row number or a clock are.
  [[nodiscard]] bool counts_evenly(const double* cells) const {
    constexpr double tolerance = 0.05;
    Index even = 0;
    for (Index row = 2; row < table_->rows(); ++row) {
      const double step = cells[row] - cells[row - 1];
      even +=
          static_cast<Index>(std::abs(cells[row - 1] - cells[row - 2] - step) < tolerance * std::abs(step));
    }
    return 2 * even > table_->rows();
  }

  /// An order that the caller has stated, or that a clock keeps, is one of time. Tables are sorted by their
  /// target far more often than a target changes only once in time, and their neighboring rows are often a
  /// little alike. So there it takes a strong likeness to make a series.
  [[nodiscard]] bool is_only_sorted(const SerialScreen& screen) const {
    constexpr double strong_autocorrelation = 0.35;
    if (table_->row_notes().times) return false;
    const std::vector<Index>& rows = timeline_.rows();
    Index changes = 0;
    for (Index at = 1; at < size_of(rows); ++at)
      changes += static_cast<Index>(target_.of_row[rows[at]] != target_.of_row[rows[at - 1]]);
    const bool is_nearly_sorted = changes <= 2 * (target_.levels.count() - 1);
    if (is_nearly_sorted && screen.mean_autocorrelation() < strong_autocorrelation) return true;
    return std::any_of(sort_keys_.begin(), sort_keys_.end(),
                       [&](Index key) { return screen.is_only_sorted_by(key); });
  }

  /// Whether the runs are enough to test with, alike within, and independent of each other.
  [[nodiscard]] bool are_subjects(const std::vector<Index>& starts, const SerialScreen& screen,
                                  Workers& workers) const {
    constexpr Index least_runs = 10;
    constexpr Index least_columns = 3;  // in fewer, any series has small jumps and large ones
    if (size_of(starts) < least_runs || size_of(columns_) < least_columns) return false;
    if (!target_.levels.is_ordered() && size_of(starts) < 2 * target_.levels.count()) return false;
    // Small jumps also come by chance, but then large ones make up for them.
    constexpr double least_likeness = 0.55;
    const double within_runs = 1 - static_cast<double>(starts.size()) / static_cast<double>(table_->rows());
    if (screen.mean_autocorrelation() < least_likeness * within_runs) return false;
    std::vector<Index> first_rows(starts.size());
    for (Index run = 0; run < size_of(starts); ++run) first_rows[run] = timeline_.rows()[starts[run]];
    const Timeline timeline(std::move(first_rows));
    const SerialTarget target(target_, timeline);
    return is_white(target.variable(), timeline) ||
           !SerialScreen(columns_, target, timeline, workers).finds_dependence();
  }

  /// Nothing, if the dependence is too weak to matter.
  [[nodiscard]] std::optional<RowNotes> serial_notes(const SerialScreen& screen, bool has_groups) const {
    constexpr double least_usual_effect = 1.25;
    constexpr double least_clear_effect = 2;
    constexpr double few_movements = 32;
    constexpr double least_movement_rows = 8;
    const auto rows = static_cast<double>(table_->rows());
    std::vector<double> effects = screen.usual_effects(screen.is_widespread());
    const double median = effects[effects.size() / 2];
    RowNotes notes = table_->row_notes();
    notes.is_widespread = screen.is_widespread() && median >= least_usual_effect;
    const std::vector<double> clear = screen.clear_effects(notes.is_widespread);
    if (!notes.is_widespread && clear.back() < least_clear_effect) return std::nullopt;

    notes.are_serial = true;
    notes.are_groups_blocks = !has_groups;
    notes.has_few_movements =
        notes.is_widespread && median >= std::max(least_movement_rows, rows / few_movements);
    notes.shared_jumps = screen.shared_jumps();
    effects.insert(effects.end(), clear.begin(), clear.end());
    std::sort(effects.rbegin(), effects.rend());
    notes.design_effect = std::min(1 + notes.shared_jumps * (effects[effects.size() / 8] - 1), rows);
    // Permuting blocks of this many times the excess keeps about 95% of the variance that dependence adds.
    constexpr double rows_an_excess = 10;
    constexpr Index least_block_rows = 4;
    notes.block_rows = std::clamp<Index>(std::lround(rows_an_excess * (notes.design_effect - 1)),
                                         least_block_rows, table_->rows());
    if (!notes.times) {
      std::vector<double> numbers(table_->rows());
      std::iota(numbers.begin(), numbers.end(), 0.0);
      notes.times = std::make_shared<const std::vector<double>>(std::move(numbers));
    }
    return notes;
  }

  const Features* table_;
  Execution execution_;
  Discrete target_;
  Timeline timeline_;
  std::vector<Discrete> columns_;
  std::vector<Index> sort_keys_;  // the places in `columns_` of all but clocks
};

/// Whether the order shows nothing once the target's covariates are taken off, as in a table sorted by batch.
inline bool is_explained_by_covariates(const Features& table, const Target& target, RowStructure structure,
                                       const Execution& execution) {
  if (!target.covariates()) return false;
  const Adjustment adjusted = adjusted_for(table, target, execution);
  structure.kind = RowStructure::Kind::independent;
  OrderExaminer(adjusted.table, adjusted.target, execution).examined(structure);
  return structure.kind == RowStructure::Kind::independent;
}

/// A table that was examined before, or is made from one that was, comes back as it is. The target is usable.
inline ExaminedRows examine_rows(const Features& table, const Target& target, const Execution& execution) {
  constexpr Index least_rows = 20;         // in fewer, no order can be told from chance
  constexpr Index least_in_a_series = 30;  // shorter groups are treated as wholes
  ExaminedRows result{table, target, {}, {}};
  RowStructure& structure = result.structure;
  const std::vector<int> groups = table.groups();
  structure.groups = size_of(sorted_distinct({groups.begin(), groups.end()}));
  structure.uses_times = table.row_notes().times != nullptr;
  if (table.row_notes().are_declared_independent) structure.kind = RowStructure::Kind::declared_independent;
  if (!groups.empty()) structure.kind = RowStructure::Kind::grouped;
  if (table.row_notes().are_examined) return result;

  result.rows = CopyFinder(table, target, execution).originals();
  if (!result.rows.empty()) {
    structure.copies = table.rows() - size_of(result.rows);
    result.table = table.take_rows(result.rows);
    result.target = target.take_rows(result.rows);
  }
  if (result.table.rows() >= std::max(least_rows, least_in_a_series * structure.groups)) {
    RowStructure found = structure;
    Features noted = OrderExaminer(result.table, result.target, execution).examined(found);
    if (found.kind != structure.kind &&
        !is_explained_by_covariates(result.table, result.target, structure, execution)) {
      result.table = std::move(noted);
      structure = found;
    }
  }
  RowNotes notes = result.table.row_notes();
  notes.are_examined = true;
  result.table = result.table.with_row_notes(std::move(notes));
  return result;
}

}  // namespace relieve::detail
