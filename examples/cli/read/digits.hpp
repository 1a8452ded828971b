// The quick way to read the numbers that most files hold: -123.456 or 1.5e-03. Results are rounded
// correctly, so they equal those of fast_float, which takes every other number at about twice the time.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#include "bytes.hpp"

namespace relieve::cli::reading {

inline bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

template <std::uint64_t base, std::size_t count>
inline constexpr std::array<std::uint64_t, count> powers_of = [] {
  std::array<std::uint64_t, count> powers{1};
  for (std::size_t at = 1; at < powers.size(); ++at) powers[at] = base * powers[at - 1];
  return powers;
}();

inline constexpr auto tens = powers_of<10, 9>;
inline constexpr auto fives = powers_of<5, 28>;

/// Appends to `number` the digits at `at`, up to `most`, which is 8 or 0. Returns how many there were.
[[gnu::always_inline]] inline int take_digits(const char* at, int most, std::uint64_t& number) {
  constexpr std::uint64_t each = 0x0101010101010101;
  std::uint64_t word = word_at(at) ^ '0' * each;
  const int count = std::min(most, first_set(((word + (0x80 - 10) * each) | word) & 0x80 * each));
  word = word << (32 - 4 * count) << (32 - 4 * count);
  word = (word * 10 + (word >> 8U)) & 0x00FF00FF00FF00FF;  // pairs of digits, then fours, then all eight
  word = (word * 100 + (word >> 16U)) & 0x0000FFFF0000FFFF;
  word = (word * 10'000 + (word >> 32U)) & 0xFFFFFFFF;
  number = number * tens[count] + word;
  return count;
}

/// A power of a tenth, as `factor` * 2^(`exponent` - 64) with the factor rounded down to 62 bits.
struct Tenth {
  std::uint64_t factor;
  int exponent;
};

inline constexpr auto tenths = [] {
  std::array<Tenth, fives.size()> powers{};
  for (std::size_t places = 0; places < powers.size(); ++places) {
    const int shift = __builtin_clzll(fives[places]);
    powers[places] = {static_cast<std::uint64_t>((__uint128_t{1} << 125U) / (fives[places] << shift)),
                      shift - 61 - static_cast<int>(places)};
  }
  return powers;
}();

/// Makes `value` `number` over 10^`places`. The product falls short of that by less than 2, so it is right if
/// both ends of that range round alike. Says whether they do.
inline bool shift_point(std::uint64_t number, int places, double& value) {
  const int shift = __builtin_clzll(number | 1U);
  const auto product =
      static_cast<std::int64_t>(static_cast<__uint128_t>(number << shift) * tenths[places].factor >> 64U);
  const auto scale_bits = static_cast<std::uint64_t>(1023 + tenths[places].exponent - shift) << 52U;
  double scale = 0;
  std::memcpy(&scale, &scale_bits, sizeof scale);
  value = static_cast<double>(product) * scale;
  return static_cast<double>(product) == static_cast<double>(product + 2) || number == 0;
}

inline bool is_exponent(const char* at) {
  return (*at == 'e' || *at == 'E') && (at[1] == '-' || at[1] == '+') && is_digit(at[2]) && is_digit(at[3]);
}

/// The bytes that `read_simple_number` may look at.
inline constexpr Index simple_number_reach = 40;

/// Reads up to 7 digits before the mark and 19 in all. Returns where it stopped, or null.
[[gnu::always_inline]] inline const char* read_simple_number(const char* at, char decimal, double& value) {
  static constexpr std::array<double, 2> signs{1, -1};
  const std::size_t is_negative = *at == '-' ? 1 : 0;
  at += is_negative;
  const char* const first = at;
  if (!is_digit(*at)) return nullptr;
  std::uint64_t number = 0;
  for (; is_digit(*at) && at != first + 7; ++at) number = 10 * number + (*at - '0');
  const auto exactly = [](std::uint64_t small) {
    return static_cast<double>(static_cast<std::int64_t>(small));
  };
  if (*at != decimal) {
    value = signs[is_negative] * exactly(number);
    return at;
  }
  const Index whole_digits = at++ - first - (number == 0 ? 1 : 0);
  int places = take_digits(at, 8, number);
  if (places < 8 && !is_exponent(at + places)) {
    value = signs[is_negative] * exactly(number) / exactly(tens[places]);
    return at + places;
  }
  if (places == 8) {
    const int more = take_digits(at + 8, 8, number);
    places += more + take_digits(at + 16, more & 8, number);
  }
  if (whole_digits + places > 19) return nullptr;
  at += places;
  if (is_exponent(at)) {
    places += (at[1] == '-' ? 1 : -1) * (10 * (at[2] - '0') + (at[3] - '0'));
    at += 4;
    if (places < 0 || places >= detail::size_of(fives)) return nullptr;
  }
  double size = 0;
  if (!shift_point(number, places, size)) return nullptr;
  value = signs[is_negative] * size;
  return at;
}

}  // namespace relieve::cli::reading
