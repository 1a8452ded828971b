// The screen for genotypes, flags and small categories: a bit for every half a unit of distance.
//
// A number at the bottom, middle or top of its range takes two bits, and a category a bit a level. Keys are
// exact unless the query has a missing category.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "relieve/search/coded_rows.hpp"

namespace relieve::detail {

/// A row is its bits, then as a float what its missing cells add to each of its keys.
struct BitLayout {
  Index words;

  [[nodiscard]] Index stride() const { return words + 1; }
};

}  // namespace relieve::detail

#define RELIEVE_KERNELS "relieve/search/bit_screen.inl"
#include "relieve/simd/each_set.inl"

namespace relieve::detail {

class BitScreen final : public CodedScreen {
 public:
  static bool suits(const DenseSpace& space) {
    double whole = 0;
    for (Index slot = 0; slot < space.cols(); ++slot) {
      const Axis& axis = space.axis(slot);
      if (axis.is_constant()) continue;
      const double term = axis.reach * axis.widest_gap();
      if (whole == 0) whole = term;
      if (!axis.fits_byte || term == 0 || term != whole || (!axis.is_categorical() && axis.top() != 2))
        return false;
    }
    // Past a few bits a column, words are quicker. Floats count exactly to 2^24.
    return space.metric() == Metric::manhattan && category_bits(space) <= 6 * space.cols() &&
           space.cols() < (Index{1} << 22U);
  }

  static bool is_always_exact(const DenseSpace& space) {
    const std::vector<Axis>& axes = space.axes_by_column();
    return std::none_of(axes.begin(), axes.end(),
                        [](const Axis& axis) { return axis.is_categorical() && axis.has_missing; });
  }

  BitScreen(const DenseSpace& space, const Points& points, Workers& workers)
      : measure_(RELIEVE_KERNEL(workers.instruction_set(), measure_bits)) {
    const Ruler& ruler = space.ruler();
    const Index numeric_words = 2 * ceil_div(ruler.numeric_slots, 32);
    layout_.words = numeric_words + ceil_div(category_bits(space), 32);
    const double rounding = is_always_exact(space) ? 0 : 1e-3;

    const auto encode_numbers = RELIEVE_KERNEL(workers.instruction_set(), encode_thermometer);
    encode_with_margins(
        space, points, layout_.stride(), workers, [&](const double* cells, std::uint32_t* words) {
          auto extra = static_cast<double>(encode_numbers(cells, ruler.numeric_slots, words));
          double margin = rounding;
          std::fill(words + numeric_words, words + layout_.words, 0U);
          for (Index slot = ruler.numeric_slots, first_bit = 32 * numeric_words; slot < ruler.slots; ++slot) {
            if (std::isnan(cells[slot])) {
              // With no bit set it is one bit from every level, and too near another missing cell.
              extra += 2 * ruler.missing_cap[slot] - 1;
              margin += 2 * (1 - ruler.missing_cap[slot]) * least_growth;
            } else {
              const Index bit = first_bit + static_cast<Index>(cells[slot]);
              words[bit / 32] |= 1U << (bit % 32);
            }
            first_bit += static_cast<Index>(ruler.top[slot]);
          }
          const auto narrow = static_cast<float>(extra);
          std::memcpy(words + layout_.words, &narrow, sizeof narrow);
          return margin;
        });
  }

  void measure(const std::uint32_t* queries, Index first, Index count, float* keys) const override {
    measure_(layout_, queries, words_of(first), count, keys);
  }

 private:
  static Index category_bits(const DenseSpace& space) {
    Index bits = 0;
    for (Index slot = space.ruler().numeric_slots; slot < space.cols(); ++slot) {
      bits += static_cast<Index>(space.ruler().top[slot]);
    }
    return bits;
  }

  BitLayout layout_{};
  decltype(&portable::measure_bits) measure_;
};

}  // namespace relieve::detail
