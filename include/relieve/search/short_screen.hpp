// The screen for Manhattan distance on a few numeric columns. Whole distances fit in 16 bits, so one wide
// vector holds a packet's keys, and the sieve and the tree's boxes cost half as much too.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

#include "relieve/search/coded_rows.hpp"

namespace relieve::detail {

/// The same codes point by point, and slot by slot with the half sums last.
struct ShortCodes {
  Index slots;
  const std::uint32_t* rows;
  const std::int16_t* columns;
  Index column_step;
};

}  // namespace relieve::detail

#define RELIEVE_KERNELS "relieve/search/short_screen.inl"
#include "relieve/simd/each_set.inl"

namespace relieve::detail {

/// A row is its codes, half their sum, and what its missing cells add to every distance. Each fills both
/// halves of a word, which is the quickest to spread across a vector.
class ShortScreen final : public BoxedScreen {
 public:
  static bool suits(const DenseSpace& space) {
    return space.metric() == Metric::manhattan && space.ruler().numeric_slots == space.cols() &&
           space.cols() <= 100;
  }

  /// About how much distance the screen cannot resolve.
  static double blur(const DenseSpace& space) {
    return (static_cast<double>(space.cols()) + 2) / gain_of(space);
  }

  ShortScreen(const DenseSpace& space, const Points& points, Workers& workers)
      : slots_(space.cols()),
        measure_(RELIEVE_KERNEL(workers.instruction_set(), measure_shorts)),
        bound_(RELIEVE_KERNEL(workers.instruction_set(), bound_short_boxes)),
        measure_wanted_(RELIEVE_KERNEL(workers.instruction_set(), measure_wanted_shorts)) {
    const std::vector<double> gains = gains_for(space, gain_of(space));
    const auto round = RELIEVE_KERNEL(workers.instruction_set(), round_cells<std::uint32_t>);
    encode_with_margins(space, points, slots_ + 2, workers, [&](const double* cells, std::uint32_t* words) {
      const Rounding rounding = round(space.ruler(), gains.data(), cells, words);
      std::uint32_t sum = 0;
      for (Index slot = 0; slot < slots_; ++slot)
        sum += std::exchange(words[slot], words[slot] * both_halves);
      words[slots_] = static_cast<std::uint32_t>(rounding.sum / 2 + 0.999) * both_halves;
      words[slots_ + 1] = static_cast<std::uint32_t>(rounding.sum - sum) * both_halves;
      return rounding.error;
    });
    // Two keys differ by half the errors of two points and twice the query's, and by how their half sums
    // round.
    const float halving = space.ruler().plain_slots == slots_ ? 0.501F : 1.001F;
    const float worst = *std::max_element(margins().begin(), margins().end()) + halving;
    for (float& margin : margins())
      margin = static_cast<float>(std::max(1, static_cast<int>(margin + worst)));
  }

  [[nodiscard]] bool has_short_keys() const override { return true; }

  void aim(const Packet& packet, Buffer<std::uint32_t>& queries) const override {
    std::uint32_t* out = queries.reserve(stride() * packet_size / 2);
    std::array<std::uint16_t, packet_size> codes{};
    for (Index word = 0; word < stride(); ++word) {
      for (Index lane = 0; lane < packet_size; ++lane)
        codes[lane] = static_cast<std::uint16_t>(words_of(packet.points[lane])[word]);
      std::memcpy(out + word * packet_size / 2, codes.data(), sizeof codes);
    }
  }

  void measure(const std::uint32_t* queries, Index first, Index count, void* keys) const override {
    measure_(slots_, queries, words_of(first), count, static_cast<std::int16_t*>(keys));
  }

  TwoMasks bound(const std::uint32_t* queries, const std::uint32_t* boxes, const Bounds& limits,
                 Bounds* bounds) const override {
    return bound_(slots_, queries, boxes, limits, bounds);
  }

  /// Lays the codes out slot by slot as well, for `measure_wanted`.
  void prepare_for_tree(Index points, Workers& workers) {
    const Index step =
        round_up(points + most_wanted, 2048) + 3 * packet_size;  // so that columns share no cache set
    columns_ = Buffer<std::int16_t>((slots_ + 1) * step);
    for (Index slot = 0; slot <= slots_; ++slot) std::fill_n(&columns_[slot * step + points], most_wanted, 0);
    workers.run_ranges(points, 2048, [&](Index first, Index last, int) {
      for (Index slot = 0; slot <= slots_; ++slot) {
        for (Index point = first; point < last; ++point)
          columns_[slot * step + point] = static_cast<std::int16_t>(words_of(point)[slot]);
      }
    });
    codes_ = {slots_, words_of(0), columns_.data(), step};
  }

  [[nodiscard]] int few_queries() const override { return 24; }

  Index measure_wanted(const Wish& wish, Index first, Index count, Id* points, void* keys) const override {
    return measure_wanted_(codes_, wish, first, count, points, static_cast<std::int16_t*>(keys));
  }

 private:
  static constexpr std::uint32_t both_halves = 0x10001;

  /// Codes to a unit of distance. Room is left above the largest key for a margin and the sieve's own marks.
  static double gain_of(const DenseSpace& space) {
    double farthest = 0;
    for (Index slot = 0; slot < space.cols(); ++slot)
      farthest += space.ruler().reach[slot] * space.ruler().cap[slot];
    return 64'800 / std::max(farthest, 2 * widest_term(space));
  }

  Index slots_;
  Buffer<std::int16_t> columns_;
  ShortCodes codes_{};
  decltype(&portable::measure_shorts) measure_;
  decltype(&portable::bound_short_boxes) bound_;
  decltype(&portable::measure_wanted_shorts) measure_wanted_;
};

}  // namespace relieve::detail
