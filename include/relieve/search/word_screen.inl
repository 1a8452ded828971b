// Manhattan distance on 16-bit codes, by |a - b| = a + b - 2 min(a, b): two instructions a vector.

struct AddOverlap {
  Ushorts operator()(Ushorts total, Uints a, Uints b) const {
    return total + as<Ushorts>(min(as<Shorts>(a), as<Shorts>(b)));
  }
};

struct AddMatch {
  Ushorts operator()(Ushorts total, Uints a, Uints b) const {
    return as<Ushorts>(a) == as<Ushorts>(b) ? total + 1 : total;
  }
};

struct WordTile {
  template <class Step>
  static void subtract_run(WholeKeys& totals, const std::uint32_t* queries, const std::uint32_t* rows,
                           Index stride, Index first, Index last, std::uint32_t times) {
    Ushorts sums[tile_height][2] = {};
    run_tile(sums, queries, rows, stride, first, last, Step());
    RELIEVE_UNROLL
    for (Index cell = 0; cell < 2 * tile_height; ++cell) {
      const auto halves = as<Uints>(sums[cell / 2][cell % 2]);
      totals.cells[cell] -= ((halves & 0xffffU) + (halves >> 16U)) * times;
    }
  }

  /// Keys are half the coded distance, so that overlaps need no doubling.
  static void measure(const WordLayout& layout, const std::uint32_t* queries, const std::uint32_t* rows,
                      float* keys) {
    const Index stride = layout.stride();
    WholeKeys totals(queries, rows, stride);
    for (Index first = 0; first < layout.numeric_words; first += layout.run) {
      subtract_run<AddOverlap>(totals, queries, rows, stride, first,
                               std::min(first + layout.run, layout.numeric_words), 1);
    }
    if (layout.category_words > 0) {
      subtract_run<AddMatch>(totals, queries, rows, stride, layout.numeric_words, stride - 1,
                             layout.mismatch);
    }
    totals.write(keys);
  }
};

inline void measure_words(const WordLayout& layout, const std::uint32_t* queries, const std::uint32_t* rows,
                          Index count, float* keys) {
  measure_tiles<WordTile>(layout, queries, rows, count, keys);
}
