// Reading a sheet's cells into columns of doubles, in parallel. This is where the time goes.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <exception>
#include <string>
#include <vector>

#include "relieve/core/buffer.hpp"
#include "relieve/core/features.hpp"
#include "relieve/core/workers.hpp"
#include "sheet.hpp"

namespace relieve::cli::reading {

enum class ReadAs : std::uint8_t {
  nothing,
  numbers,  ///< A word becomes `word_cell`.
  labels    ///< A cell becomes the number of its spelling.
};

inline constexpr double word_cell = detail::infinity;

/// Some of a sheet's columns, each as adjacent doubles. NaN is a missing cell.
class Grid {
 public:
  /// Makes room for the columns that are to be read at all.
  Grid(const Sheet& sheet, const std::vector<ReadAs>& plan, const FileOptions& options,
       detail::Workers& workers)
      : sheet_(&sheet),
        workers_(&workers),
        missing_words_(options.missing),
        slots_(plan.size()),
        has_thousands_(plan.size()),
        spellings_(workers.size()) {
    for (Index column = 0; column < size_of(plan); ++column) {
      if (plan[column] != ReadAs::nothing) slots_[column] = slot_count_++;
    }
    cells_ = detail::Buffer<double>(slot_count_ * sheet.rows());
    for (const std::string& word : missing_words_) {
      if (const auto number = read_number(word, sheet.decimal())) missing_numbers_.push_back(*number);
    }
  }

  double* operator[](Index column) { return cells_.data() + slots_[column] * sheet_->rows(); }
  [[nodiscard]] Index slot_of(Index column) const { return slots_[column]; }
  /// The first rows of every slot. The view stays valid after `take_cells`.
  [[nodiscard]] Features view(Index rows) const {
    using Strided = Eigen::Map<const Eigen::MatrixXd, Eigen::Unaligned, Eigen::OuterStride<>>;
    return Strided(cells_.data(), rows, slot_count_, Eigen::OuterStride<>(sheet_->rows()));
  }
  detail::Buffer<double> take_cells() { return std::move(cells_); }

  /// Whether the other decimal mark was taken to separate thousands in this column.
  [[nodiscard]] bool has_thousands(Index column) const { return has_thousands_[column]; }

  /// A label's cell as typed. Each worker numbers the spellings it meets, so one may have several numbers.
  [[nodiscard]] std::string_view spelling(Index number) const {
    return spellings_[number % size_of(spellings_)].typed[number / size_of(spellings_)];
  }

  /// Reads every row of the planned columns. Of several faults, the earliest block's is thrown.
  void read(const std::vector<ReadAs>& plan, double until) {
    const std::vector<Block>& blocks = sheet_->blocks();
    std::vector<std::exception_ptr> faults(blocks.size());
    std::atomic<Index> faulty{size_of(blocks)};
    const auto read_one = [&](Index block, int worker) {
      try {
        if (block < faulty) read_block(blocks[block], plan, worker);
      } catch (const Error&) {
        faults[block] = std::current_exception();
        faulty = block;
      }
    };
    workers_->run(size_of(blocks), read_one, until);
    for (const std::exception_ptr& fault : faults) {
      if (fault) std::rethrow_exception(fault);
    }
  }

 private:
  struct alignas(detail::cache_line) Spellings {
    Dictionary typed;
    std::vector<double> cells;  // what each becomes
  };

  struct Cursor {
    Record record;
    Cells cells;
  };

  // Records are read a group at a time, side by side, so that each column is written a cache line at a time.
  void read_block(const Block& block, const std::vector<ReadAs>& plan, int worker) {
    Records records = sheet_->records_of(block);
    std::array<Cursor, Sheet::group_size> group{};
    const Index step = sheet_->is_transposed() ? 1 : Sheet::group_size;
    for (Index first = block.first, end = block.first + block.count; first < end; first += step) {
      Cursor* const cursors = group.data();
      const Index count = std::min(step, end - first);
      for (Index i = 0; i < count; ++i) {
        records.next(cursors[i].record);
        cursors[i].cells = sheet_->cells_of(cursors[i].record, first + i);
      }
      if (sheet_->is_transposed()) {
        if (plan[first] == ReadAs::nothing) continue;
        read_cells(cursors, 0, sheet_->rows(), plan[first], first, (*this)[first], worker);
      } else {
        for (Index column = 0; column < size_of(plan); ++column) {
          read_cells(cursors, 1, count, plan[column], column, (*this)[column] + first, worker);
        }
      }
      for (Index i = 0; i < count; ++i) {
        if (!is_blank(cursors[i].cells.rest(), sheet_->separator())) sheet_->refuse_width(cursors[i].record);
      }
    }
    sheet_->text().release(block.text);
  }

  /// Reads `count` cells of one column, moving on by `step` cursors after each.
  void read_cells(Cursor* cursor, Index step, Index count, ReadAs kind, Index column, double* out,
                  int worker) {
    // A comma that separates cells is no decimal mark outside quotes; a line end never follows digits.
    const char decimal = sheet_->decimal() == sheet_->separator() ? '\n' : sheet_->decimal();
    const bool plain_numbers_stand = kind == ReadAs::numbers && missing_numbers_.empty();
    for (Index i = 0; i < count; ++i, cursor += step) {
      Cells& cells = cursor->cells;
      if (cells.is_done()) sheet_->refuse_width(cursor->record);
      if (plain_numbers_stand) {
        const char* const stop = read_plain_number(cells.rest(), decimal, out[i]);
        if (stop != nullptr && cells.pass_if_it_ends_at(stop)) continue;
      }
      const std::string_view cell = cells.next();
      if (kind == ReadAs::numbers) out[i] = as_number(cell, column, cursor->record.line);
      if (kind == ReadAs::labels) out[i] = as_label(cell, worker, cursor->record.line);
    }
  }

  [[gnu::noinline]] double as_number(std::string_view cell, Index column, Index line) {
    const std::string_view content = content_of(cell);
    if (content.empty()) return detail::missing;
    const std::optional<double> number = read_number(content, sheet_->decimal());
    if (!number) {
      Sheet::require_sound(cell, line);
      return is_missing(content) ? detail::missing : word_cell;
    }
    if (is_missing(*number)) return detail::missing;
    const bool has_mark = std::count(content.begin(), content.end(), other_mark(sheet_->decimal())) > 0;
    if (has_mark && !has_thousands_[column]) has_thousands_[column] = true;
    return *number;
  }

  double as_label(std::string_view cell, int worker, Index line) {
    Spellings& known = spellings_[worker];
    const Index number = known.typed.add(cell);
    if (number < size_of(known.cells)) return known.cells[number];
    known.cells.push_back(is_missing(content_of(cell))
                              ? detail::missing
                              : static_cast<double>(number * size_of(spellings_) + worker));
    Sheet::require_sound(cell, line);
    return known.cells.back();
  }

  [[nodiscard]] bool is_missing(double number) const {
    return std::count(missing_numbers_.begin(), missing_numbers_.end(), number) > 0;
  }

  [[nodiscard]] bool is_missing(std::string_view content) const {
    if (means_missing(content) || std::count(missing_words_.begin(), missing_words_.end(), content) > 0)
      return true;
    return !missing_numbers_.empty() &&
           is_missing(read_number(content, sheet_->decimal()).value_or(word_cell));
  }

  const Sheet* sheet_;
  detail::Workers* workers_;
  std::vector<std::string> missing_words_;
  std::vector<double> missing_numbers_;
  std::vector<Index> slots_;
  Index slot_count_ = 0;
  detail::Buffer<double> cells_;
  std::vector<std::atomic<bool>> has_thousands_;
  std::vector<Spellings> spellings_;
};

}  // namespace relieve::cli::reading
