// Writes the storage forms of a `CodedColumn`: bitmaps, a level for each row, or lists of rows.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "relieve/detail/information/encoding/arena.hpp"
#include "relieve/detail/information/encoding/cell_levels.hpp"

namespace relieve::detail {

/// One thread's writer. The columns that it returns point into its arena.
class CodedColumnWriter {
 public:
  /// Where a column's bitmaps come from bins, its levels of fewer than `rare_below` rows are listed too.
  CodedColumnWriter(InstructionSet set, Index rows, Index rare_below, Index block_bytes)
      : rows_(rows),
        words_(words_for(rows)),
        rare_below_(rare_below),
        mark_bins_(RELIEVE_KERNEL(set, mark_bins)),
        intersect_(RELIEVE_KERNEL(set, intersect)),
        arena_(block_bytes) {}

  /// Bitmaps straight from the cells, by comparing vectors of them with each edge. Empty bins get no level.
  CodedColumn as_bitmaps(const double* cells, const std::vector<double>& edges) {
    const Index count = size_of(edges) + 2;
    if (size_of(bin_bitmaps_) < count * words_) bin_bitmaps_.resize(count * words_);
    mark_bins_(cells, rows_, edges.data(), size_of(edges), bin_bitmaps_.data(), words_);
    std::array<Bin, CodedColumn::most_bitmaps> bins;  // NOLINT(*-member-init)
    Index levels = 0;
    for (Index bin = 0; bin < count; ++bin) {
      Word* bitmap = bin_bitmaps_.data() + bin * words_;
      bins[levels] = {bitmap, intersect_(bitmap, bitmap, bitmap, words_)};
      levels += static_cast<Index>(bins[levels].size > 0);
    }
    return with_bitmaps(bins.data(), levels);
  }

  CodedColumn as_bitmaps(const CellLevels& levels) {
    CodedColumn coded = with_sizes(levels);
    mark_levels(levels.of_cell().data(), rows_, coded.levels - 1, take_bitmaps(coded));
    return coded;
  }

  CodedColumn as_bytes(const CellLevels& levels) {
    CodedColumn coded = with_sizes(levels);
    auto* bytes = arena_.take<std::uint8_t>(rows_);
    write_bytes(levels.of_cell(), bytes);
    coded.bytes = bytes;
    return coded;
  }

  CodedColumn as_shorts_and_list(const CellLevels& levels) {
    CodedColumn coded = with_sizes(levels);
    auto* shorts = arena_.take<std::uint16_t>(rows_);
    std::copy(levels.of_cell().begin(), levels.of_cell().end(), shorts);
    coded.shorts = shorts;
    return with_list(coded, levels.of_cell(), nullptr);
  }

  /// The levels are those of the `nonzeros` of a sparse column or, if that is null, those of all rows.
  CodedColumn as_list(const CellLevels& levels, const Nonzero* nonzeros = nullptr) {
    return with_list(with_sizes(levels), levels.of_cell(), nonzeros);
  }

  /// Hands over the memory that the coded columns point into.
  Arena release() { return std::move(arena_); }

 private:
  struct Bin {
    const Word* bitmap;
    Count size;
  };

  Word* take_bitmaps(CodedColumn& coded) {
    Word* bitmaps =
        arena_.take<Word>((coded.levels - 1) * words_, is_short(rows_) ? sizeof(Word) : cache_line);
    coded.bitmaps = bitmaps;
    return bitmaps;
  }

  CodedColumn with_sizes(const CellLevels& levels) {
    auto* sizes = arena_.take<Count>(size_of(levels.sizes()));
    std::copy(levels.sizes().begin(), levels.sizes().end(), sizes);
    return {size_of(levels.sizes()), sizes};
  }

  CodedColumn with_bitmaps(Bin* bins, Index levels) {
    auto* sizes = arena_.take<Count>(levels);
    CodedColumn coded{levels, sizes};
    if (rare_below_ > 0) coded.rare = list_rare(bins, bins + levels - 1);
    Word* bitmaps = take_bitmaps(coded);
    for (Index level = 0; level < levels; ++level) {
      sizes[level] = bins[level].size;
      if (level + 1 < levels) std::copy_n(bins[level].bitmap, words_, bitmaps + level * words_);
    }
    return coded;
  }

  /// Moves the largest bin to `last`, where it needs no counting, and the rare ones just before it.
  RareLevels list_rare(Bin* first, Bin* last) {
    std::swap(*std::max_element(first, last + 1, [](Bin a, Bin b) { return a.size < b.size; }), *last);
    first = std::partition(first, last, [&](Bin bin) { return bin.size >= rare_below_; });
    auto* next = arena_.take<Count>(
        std::accumulate(first, last, Index{0}, [](Index sum, Bin bin) { return sum + bin.size; }));
    const RareLevels rare{last - first, next};
    for (; first != last; ++first) {
      for_each_row_in(first->bitmap, words_, [&](Index row) { *next++ = static_cast<Count>(row); });
    }
    return rare;
  }

  /// Lists the rows level after level, by a counting sort.
  CodedColumn with_list(CodedColumn coded, const std::vector<Count>& level_of, const Nonzero* nonzeros) {
    const Index last = coded.levels - 1;
    next_.resize(coded.levels);
    next_[0] = 0;
    std::partial_sum(coded.sizes, coded.sizes + last, next_.begin() + 1);
    const bool lists_all = coded.shorts != nullptr;
    auto* list = arena_.take<Count>(lists_all ? rows_ : next_[last]);
    for (Index at = 0; at < size_of(level_of); ++at) {
      if (lists_all || level_of[at] != last) {
        list[next_[level_of[at]]++] = static_cast<Count>(nonzeros != nullptr ? nonzeros[at].row : at);
      }
    }
    coded.list = list;
    return coded;
  }

  Index rows_;
  Index words_;
  Index rare_below_;
  decltype(&portable::mark_bins) mark_bins_;
  decltype(&portable::intersect) intersect_;
  Arena arena_;
  std::vector<Word> bin_bitmaps_;
  std::vector<Count> next_;  ///< by level, where its next row goes in the list
};

}  // namespace relieve::detail
