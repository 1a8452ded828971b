// The primitives listed in vectors.inl, for AVX2.

inline constexpr int vector_bytes = 32;
inline constexpr int vector_registers = 16;

#include "relieve/simd/types.inl"

inline Doubles min(Doubles a, Doubles b) { return _mm256_min_pd(a, b); }
inline Doubles max(Doubles a, Doubles b) { return _mm256_max_pd(a, b); }
inline Floats min(Floats a, Floats b) { return _mm256_min_ps(a, b); }
inline Floats max(Floats a, Floats b) { return _mm256_max_ps(a, b); }

inline Doubles multiply_add(Doubles a, Doubles b, Doubles c) { return _mm256_fmadd_pd(a, b, c); }
inline Floats multiply_add(Floats a, Floats b, Floats c) { return _mm256_fmadd_ps(a, b, c); }

inline std::uint32_t at_most(Doubles a, Doubles b) { return _mm256_movemask_pd(as<Doubles>(a <= b)); }
inline std::uint32_t at_most(Floats a, Floats b) { return _mm256_movemask_ps(as<Floats>(a <= b)); }

inline std::uint32_t at_most(Shorts a, Shorts b) {
  const auto holds = as<__m256i>(a <= b);
  return _mm_movemask_epi8(
      _mm_packs_epi16(_mm256_castsi256_si128(holds), _mm256_extracti128_si256(holds, 1)));
}

inline bool any_negative(Shorts v) { return (_mm256_movemask_epi8(as<__m256i>(v)) & 0xaaaaaaaaU) != 0; }
inline bool any_negative(Ints v) { return _mm256_movemask_ps(as<Floats>(v)) != 0; }

inline Uints add_bytes(Uints total, Bytes v) {
  return total + as<Uints>(_mm256_madd_epi16(_mm256_maddubs_epi16(as<__m256i>(v), _mm256_set1_epi8(1)),
                                             _mm256_set1_epi16(1)));
}

inline __m256i count_bits_by_byte(Uints v) {
  const __m256i of_nibble =
      _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
  return _mm256_add_epi8(_mm256_shuffle_epi8(of_nibble, as<__m256i>(v & 0x0f0f0f0fU)),
                         _mm256_shuffle_epi8(of_nibble, as<__m256i>((v >> 4U) & 0x0f0f0f0fU)));
}

inline Uints count_bits(Uints v) { return add_bytes(Uints{}, as<Bytes>(count_bits_by_byte(v))); }

inline Longs count_bits(Longs v) {
  return as<Longs>(_mm256_sad_epu8(count_bits_by_byte(as<Uints>(v)), _mm256_setzero_si256()));
}

inline Shorts widen_to_shorts(const std::uint8_t* bytes) {
  return as<Shorts>(_mm256_cvtepu8_epi16(load<__m128i>(bytes)));
}
inline Doubles widen(const std::uint16_t* counts) {
  return _mm256_cvtepi32_pd(_mm_cvtepu16_epi32(_mm_loadu_si64(counts)));
}
inline Doubles widen(const std::uint8_t* bytes) {
  return _mm256_cvtepi32_pd(_mm_cvtepu8_epi32(_mm_cvtsi32_si128(load<int>(bytes))));
}
