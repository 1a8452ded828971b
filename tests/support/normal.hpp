// Seeded Gaussian numbers for the tests, benchmarks and studies.
#pragma once

#include <cmath>

#include "relieve/core/random.hpp"

/// Box and Muller's method, since the standard distributions differ between libraries.
inline double normal(relieve::Random& random) {
  constexpr double turn = 6.283185307179586;
  const double radius = std::sqrt(-2 * std::log(1 - random.uniform()));
  return radius * std::cos(turn * random.uniform());
}
