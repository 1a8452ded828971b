// Manhattan distance on 8-bit codes, by |a - b| = a + b - 2 min(a, b).

struct AddByteOverlap {
  Uints operator()(Uints total, Uints a, Uints b) const {
    return add_bytes(total, min(as<Bytes>(a), as<Bytes>(b)));
  }
};

struct ByteTile {
  static void measure(const ByteLayout& layout, const std::uint32_t* queries, const std::uint32_t* rows,
                      std::int16_t* keys) {
    using HalfShorts = std::int16_t __attribute__((vector_size(vector_bytes / 2)));
    Uints overlaps[tile_height][2] = {};
    run_tile(overlaps, queries, rows, layout.stride(), 0, layout.words, AddByteOverlap());
    const WholeKeys sums(queries, rows, layout.stride());
    RELIEVE_UNROLL
    for (Index cell = 0; cell < 2 * tile_height; ++cell) {
      store(keys + cell / 2 * packet_size + cell % 2 * lanes<Uints>,
            __builtin_convertvector((sums.cells[cell] - overlaps[cell / 2][cell % 2]) >> layout.shift,
                                    HalfShorts));
    }
  }
};

inline void measure_bytes(const ByteLayout& layout, const std::uint32_t* queries, const std::uint32_t* rows,
                          Index count, std::int16_t* keys) {
  measure_tiles<ByteTile>(layout, queries, rows, count, keys);
}

/// The distance between two rows of 15-bit codes, in whole cache lines. Fetches `next` meanwhile.
inline std::uint32_t finer_distance(const std::uint32_t* a, const std::uint32_t* b, const std::uint32_t* next,
                                    Index words) {
  Uints total{};
  for (Index word = 0; word < words; word += lanes<Uints>) {
    __builtin_prefetch(next + word);
    const auto left = load<Shorts>(a + word);
    const auto right = load<Shorts>(b + word);
    const auto gaps = as<Uints>(max(left, right) - min(left, right));
    total += (gaps & 0xffffU) + (gaps >> 16U);
  }
  return sum_lanes(total);
}
