// Tables of joint counts, from the bits that two columns' planes share.

/// Loads words that are used several times. GCC would rather read them again at each use.
template <class Vector>
inline Vector load_once(const void* words) {
  auto vector = load<Vector>(words);
#ifdef __x86_64__
  __asm__("" : "+v"(vector));
#endif
  return vector;
}

/// A stretch of the planes, and the part of the table that it fills.
struct Stretch {
  Index words;   ///< from one plane to the next
  Index length;  ///< the words to count
  Index stride;  ///< from one row of the table to the next
  bool is_first;
  const Word* ahead = nullptr;  ///< as many words that will soon be wanted
};

/// Counts the rows that each of `A` planes shares with each of `B` planes.
template <int A, int B>
[[gnu::always_inline]] inline void count_tile(const Word* a, const Word* b, Stretch stretch, Count* out) {
  Longs sums[A][B] = {};
  for (Index word = 0; word < stretch.length; word += lanes<Longs>) {
    __builtin_prefetch(stretch.ahead + word);
    Longs others[B];
    RELIEVE_UNROLL
    for (int j = 0; j < B; ++j) others[j] = load_once<Longs>(b + j * stretch.words + word);
    RELIEVE_UNROLL
    for (int i = 0; i < A; ++i) {
      const auto rows = load_once<Longs>(a + i * stretch.words + word);
      RELIEVE_UNROLL
      for (int j = 0; j < B; ++j) sums[i][j] += count_bits(rows & others[j]);
    }
  }
  // Summing across lanes is slow, so a row of the tile does it once, in fields of 16 bits.
  RELIEVE_UNROLL
  for (int i = 0; i < A; ++i) {
    Longs fields{};
    RELIEVE_UNROLL
    for (int j = 0; j < B; ++j) fields |= sums[i][j] << (16 * j);
    const std::int64_t totals = total_of(fields);
    Count* row = out + i * stretch.stride;
    RELIEVE_UNROLL
    for (int j = 0; j < B; ++j)
      row[j] = static_cast<std::uint16_t>(totals >> (16 * j)) + (stretch.is_first ? 0 : row[j]);
  }
}

template <int A>
inline void count_band(const Word* a, const Word* b, Index b_count, Stretch stretch, Count* out) {
  for (; b_count >= 3; b_count -= 3, b += 3 * stretch.words, out += 3, stretch.ahead += stretch.words)
    count_tile<A, 3>(a, b, stretch, out);
  if (b_count == 2) count_tile<A, 2>(a, b, stretch, out);
  if (b_count == 1) count_tile<A, 1>(a, b, stretch, out);
}

/// Adds `x` and `y` to `sum`, each bit on its own, and returns the carries.
inline Longs add_bits(Longs& sum, Longs x, Longs y) {
  const Longs odd = x ^ y;
  const Longs carries = (x & y) | (odd & sum);
  sum ^= odd;
  return carries;
}

inline Longs shared_at(const Word* a, const Word* b, Index vector) {
  return load<Longs>(a + vector * lanes<Longs>) & load<Longs>(b + vector * lanes<Longs>);
}

inline constexpr Index adder_words = 8 * lanes<Longs>;

/// The rows that two planes share, by Harley and Seal's adders, which count one vector's bits in eight.
inline Count count_by_adders(const Word* a, const Word* b, Index length) {
  Longs ones{};
  Longs twos{};
  Longs fours{};
  Longs eights{};
  for (const Word* end = a + length; a != end; a += adder_words, b += adder_words) {
    Longs carries[2];
    RELIEVE_UNROLL
    for (Index half = 0; half < 2; ++half) {
      const Longs low = add_bits(ones, shared_at(a, b, 4 * half), shared_at(a, b, 4 * half + 1));
      const Longs high = add_bits(ones, shared_at(a, b, 4 * half + 2), shared_at(a, b, 4 * half + 3));
      carries[half] = add_bits(twos, low, high);
    }
    eights += count_bits(add_bits(fours, carries[0], carries[1]));
  }
  return static_cast<Count>(
      total_of((eights << 3) + (count_bits(fours) << 2) + (count_bits(twos) << 1) + count_bits(ones)));
}

inline void count_by_adders(const Word* a, Index a_count, const Word* b, Index b_count, Stretch stretch,
                            Count* out) {
  for (Index i = 0; i < a_count; ++i, a += stretch.words, out += stretch.stride) {
    for (Index j = 0; j < b_count; ++j) {
      out[j] = count_by_adders(a, b + j * stretch.words, stretch.length) + (stretch.is_first ? 0 : out[j]);
    }
  }
}

inline void count_by_tiles(const Word* a, Index a_count, const Word* b, Index b_count, Stretch stretch,
                           Count* out) {
  const Word* next = stretch.length < stretch.words ? a + stretch.length : a + a_count * stretch.words;
  for (; a_count >= 3; a_count -= 3, a += 3 * stretch.words, out += 3 * stretch.stride) {
    stretch.ahead = a_count > 3 ? a + 3 * stretch.words : next;
    count_band<3>(a, b, b_count, stretch, out);
  }
  stretch.ahead = next;
  if (a_count == 2) count_band<2>(a, b, b_count, stretch, out);
  if (a_count == 1) count_band<1>(a, b, b_count, stretch, out);
}

/// Writes how many rows plane i of `a` shares with plane j of `b` to `out[i * (b_count + 1) + j]`.
inline void count_shared(const Word* a, Index a_count, const Word* b, Index b_count, Index words,
                         Count* out) {
  constexpr Index run = 256;  // its counts fit in 16 bits, and its planes in the first cache
  constexpr bool counts_in_one_step = vector_bytes == 64;  // only AVX-512 has a count of whole lanes
  for (Index first = 0; first < words;) {
    Stretch stretch{words, words - first < run ? words - first : run, b_count + 1, first == 0};
    if (counts_in_one_step || stretch.length < 2 * adder_words) {
      count_by_tiles(a + first, a_count, b + first, b_count, stretch, out);
    } else {
      stretch.length -= stretch.length % adder_words;
      count_by_adders(a + first, a_count, b + first, b_count, stretch, out);
    }
    first += stretch.length;
  }
}

/// Counts `A` planes against a vector of crosswise cells, and returns the sum of those rows of the table.
template <int A>
[[gnu::always_inline]] inline Uints count_lanes(const Word* planes, Index words, const Crosswise& cells,
                                                const Count* items, Count* out) {
  const auto* own = static_cast<const char*>(static_cast<const void*>(planes));
  Uints counts[A] = {};
  for (Index half = 0; half < 2 * cells.words; ++half, own += sizeof(Count)) {
    items += cells.stride;
    const auto others = load_once<Uints>(items);
    RELIEVE_UNROLL
    for (int i = 0; i < A; ++i) counts[i] += count_bits(others & load<Count>(own + i * words * sizeof(Word)));
  }
  Uints sum{};
  const Index stride = cells.count;
  RELIEVE_UNROLL
  for (int i = 0; i < A; ++i) store(out + i * stride, counts[i]), sum += counts[i];
  return sum;
}

/// The whole table of a short column against crosswise cells, with a lane for each cell, so that nothing is
/// summed across lanes. It writes up to a vector past the table's end.
inline void count_crosswise(const CodedColumn& x, Index words, const Crosswise& cells, Count* out) {
  // The last cells go first, because their spare lanes spill into the next row of the table.
  for (Index first = (cells.count - 1) / lanes<Uints> * lanes<Uints>; first >= 0; first -= lanes<Uints>) {
    const Count* items = cells.items.data() + first;
    auto rest = load<Uints>(items);
    const Word* planes = x.planes;
    Count* row = out + first;
    Index left = x.levels - 1;
    for (; left >= 3; left -= 3, planes += 3 * words, row += 3 * cells.count)
      rest -= count_lanes<3>(planes, words, cells, items, row);
    if (left == 2) rest -= count_lanes<2>(planes, words, cells, items, row);
    if (left == 1) rest -= count_lanes<1>(planes, words, cells, items, row);
    store(row + left * cells.count, rest);
  }
}

/// Whether `count_crosswise` is quicker than `count_shared`, by the vectors that each takes for a level.
inline bool suits_crosswise(Index rows, Index cells) {
  constexpr Index finishing = vector_bytes == 64 ? 4 : 1;
  return is_short(rows) || ceil_div(cells, lanes<Uints>) * ceil_div(rows, 32) <=
                               (cells - 1) * (words_for(rows) / lanes<Longs> + finishing);
}

/// Against more planes than this, looking up each row is quicker than `count_shared`.
inline Index most_planes_to_count() { return Index{2} * vector_bytes; }
