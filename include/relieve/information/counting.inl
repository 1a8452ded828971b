// Tables of joint counts, from the bits that two columns' planes share.

#include "relieve/information/tiles.inl"
// These two build on its `Stretch`.
#include "relieve/information/adders.inl"
#include "relieve/information/nibbles.inl"

/// Writes how many rows plane i of `a` shares with plane j of `b` to `out[i * (b_count + 1) + j]`.
inline void count_shared(const Word* a, Index a_count, const Word* b, Index b_count, Index words,
                         Count* out) {
  for (Index first = 0; first < words;) {
    Stretch stretch{words, words - first < longest_stretch ? words - first : longest_stretch, b_count + 1,
                    first == 0};
    if constexpr (vector_bytes == 32) {
      count_by_nibbles(a + first, a_count, b + first, b_count, stretch, out);
    } else if (vector_bytes == 64 ||
               stretch.length < 2 * adder_words) {  // AVX-512 counts whole lanes at once
      count_by_tiles(a + first, a_count, b + first, b_count, stretch, out);
    } else {
      stretch.length -= stretch.length % adder_words;
      count_by_adders(a + first, a_count, b + first, b_count, stretch, out);
    }
    first += stretch.length;
  }
}

/// Past this many pairs of planes, looking up each row is quicker than `count_shared`.
inline Index most_plane_pairs() { return vector_bytes == 64 ? 640 : Index{7} * vector_bytes; }
