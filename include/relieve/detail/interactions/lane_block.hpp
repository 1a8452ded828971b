// Columns side by side in the lanes of vectors, and the counts of the rows that they share with one variable,
// the pivot.
//
// There are two ways to count. By words, a count is the population count of the AND of two bitmaps. By rows,
// the bitmaps are transposed, so that one vector holds a row of hundreds of them. Carry-save adders then add
// up just the rows that the pivot has at a level, which takes several times fewer instructions. That needs
// enough columns to fill a vector's bits, enough rows to repay unpacking the counts, and few enough to stay
// in the cache.
#pragma once

#include <vector>

#include "relieve/detail/interactions/bitmaps.hpp"

namespace relieve::detail {

inline constexpr Index most_lanes = 16;
/// A slot is one level of a vector's worth of columns. By rows, each has one bit of a lane.
inline constexpr Index slots_by_rows = rows_a_word;
/// The slots that are counted together by words.
inline constexpr Index slots_a_tile = 3;
/// The rows that are added together.
inline constexpr Index rows_a_step = 16;

/// Consecutive positions whose variables have the same number of levels.
struct PositionRun {
  Index first;
  Index last;
};

/// Its columns are in groups, each of which fills a vector. Spare lanes repeat the last column.
struct LaneBlock {
  PositionRun positions{};
  Index levels = 0;
  bool is_by_rows = false;
  /// Each level but the last has a slot, group after group. Spare slots are empty.
  Index slots = 0;
  /// By word, then by slot, then by lane. Or by row, with an empty row after the last, and then by lane.
  Buffer<RowBits> bits;
  /// By group, then by class, then by level, then by lane.
  Buffer<Count> margin;
  /// The columns' own, from the first position on.
  std::vector<float> cell_sums;
  std::vector<float> conditional_sums;
  std::vector<float> intraclass_correlations;
};

/// The rows of a pivot's bitmaps: a list for each class and, within that, for each level but the last. The
/// empty row pads each list to whole steps.
struct ListedRows {
  Buffer<std::int32_t> rows;
  std::vector<Index> starts;
};

}  // namespace relieve::detail

#define RELIEVE_KERNELS "relieve/detail/interactions/counting.inl"
#include "relieve/detail/simd/each_set.inl"

namespace relieve::detail {

/// Divides a run of columns into blocks, as yet unfilled.
inline void add_blocks(PositionRun run, Index levels, const BitmapLayout& layout, Index lanes,
                       std::vector<LaneBlock>& blocks) {
  constexpr Index cached_words = 200'000;  // most of a second-level cache
  constexpr Index least_slots = 8;
  const Index least_rows_a_class = lanes == most_lanes ? 160 : 48;  // AVX-512 has a population count
  const bool suits_rows = layout.rows() >= least_rows_a_class * layout.classes();
  const bool is_short = layout.words() * rows_a_word * lanes <= cached_words;
  const Index step = lanes * std::max<Index>((is_short ? slots_by_rows : 2 * slots_a_tile) / (levels - 1), 1);
  for (Index first = run.first; first < run.last; first += step) {
    LaneBlock& block = blocks.emplace_back();
    block.positions = {first, std::min(first + step, run.last)};
    block.levels = levels;
    const Index slots = ceil_div(block.positions.last - first, lanes) * (levels - 1);
    block.is_by_rows = is_short && suits_rows && slots >= least_slots;
    block.slots = block.is_by_rows ? slots_by_rows : round_up(slots, slots_a_tile);
  }
}

/// The variable in a block's `column`th lane, counting on through its groups. `variables` are by position.
inline const BitmapVariable& variable_in(const LaneBlock& block, Index column,
                                         const BitmapVariable* variables) {
  return variables[std::min(block.positions.first + column, block.positions.last - 1)];
}

/// Fills in all but the bits, and makes room for those.
inline void describe_block(LaneBlock& block, const BitmapVariable* variables, const BitmapLayout& layout,
                           Index lanes) {
  const Index bits = layout.words() * block.slots * lanes;
  std::fill_n(block.bits.reserve(bits + lanes) + bits, lanes, 0);
  const Index margin_size = layout.classes() * block.levels;
  const Index columns = round_up(block.positions.last - block.positions.first, lanes);
  block.margin.reserve(columns * margin_size);
  for (Index column = 0; column < columns; ++column) {
    const BitmapVariable& variable = variable_in(block, column, variables);
    for (Index at = 0; at < margin_size; ++at)
      block.margin[(column / lanes * margin_size + at) * lanes + column % lanes] = variable.margin[at];
    block.cell_sums.push_back(layout.in_units_of_g(variable.cell_sum));
    block.conditional_sums.push_back(layout.in_units_of_g(variable.conditional_sum));
    block.intraclass_correlations.push_back(static_cast<float>(variable.intraclass_correlation));
  }
}

/// Fills in the bits of the words from `first` to `last`.
inline void fill_words(LaneBlock& block, const BitmapVariable* variables, const BitmapLayout& layout,
                       InstructionSet set, Index first, Index last) {
  const Index lanes = RELIEVE_KERNEL(set, lane_count)();
  const Index stride = block.slots * lanes;
  std::fill_n(&block.bits[first * stride], (last - first) * stride, 0);
  for (Index column = 0; column < round_up(block.positions.last - block.positions.first, lanes); ++column) {
    const BitmapVariable& variable = variable_in(block, column, variables);
    for (Index level = 0; level + 1 < block.levels; ++level) {
      const RowBits* own = &variable.bitmaps[level * layout.words()];
      RowBits* out = &block.bits[(column / lanes * (block.levels - 1) + level) * lanes + column % lanes];
      for (Index word = first; word < last; ++word) out[word * stride] = own[word];
    }
  }
  if (block.is_by_rows) RELIEVE_KERNEL(set, transpose_words)(&block.bits[first * stride], last - first);
}

}  // namespace relieve::detail
