// The choice of search and screen, made from the data and never from a clock.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "relieve/search/bit_screen.hpp"
#include "relieve/search/byte_screen.hpp"
#include "relieve/search/short_screen.hpp"
#include "relieve/search/word_screen.hpp"

namespace relieve::detail {

enum class Coding { bits, bytes, shorts, words, floats };

struct Plan {
  Coding coding;
  bool has_tree;
};

/// How the points are spread: the count within distance r of one of them grows as r^dimension.
struct Spread {
  double dimension;
  double radius;  ///< within which a point has its k nearest in a stratum
};

/// Estimates the spread from a few points' nearest neighbours in a sample (Levina and Bickel's estimator).
inline Spread probe(const Space& space, const Points& points, Index neighbors, Workers& workers) {
  constexpr Index probes = 32;
  constexpr Index depth = 12;
  const Index samples = std::clamp<Index>(points.size() / 32, 4 * depth, 1024);
  std::vector<double> log_ratios(probes);
  std::vector<double> radii(probes);
  workers.run(probes, [&](Index probe, int) {
    const Id row = points[points.size() * probe / probes].row;
    std::vector<double> distances(samples);
    for (Index i = 0; i < samples; ++i) {
      distances[i] = space.distance(row, points[points.size() * i / samples + 1].row) + 1e-300;
    }
    std::nth_element(distances.begin(), distances.begin() + depth, distances.end());
    radii[probe] = distances[depth];
    for (Index i = 0; i < depth; ++i)
      log_ratios[probe] += std::min(std::log(radii[probe] / distances[i]), 5.0);
  });
  double log_ratio = 1e-9;
  for (const double part : log_ratios) log_ratio += part / (probes * depth);
  std::nth_element(radii.begin(), radii.begin() + probes / 2, radii.end());
  const double closer = static_cast<double>(neighbors * points.stratum_count() * samples) /
                        static_cast<double>(depth * points.size());
  return {1 / log_ratio, radii[probes / 2] * std::pow(closer, log_ratio)};
}

// The costs below are nanoseconds, fitted to the search_choice study. Only their ratios matter.

/// For a packet to pass one point.
inline double cost_per_point(Coding coding, const Ruler& ruler) {
  const auto slots = static_cast<double>(ruler.slots);
  if (coding == Coding::bits) return 2.4 + 0.03 * slots;
  if (coding == Coding::bytes) return 1.8 + 0.065 * slots;
  if (coding == Coding::shorts) return 0.8 + 0.14 * slots;
  if (coding == Coding::words) return 2.4 + 0.143 * slots;
  return 1.5 + 0.27 * (slots + 1.5 * static_cast<double>(ruler.slots - ruler.plain_slots));
}

inline bool tree_is_quicker(Coding tree, Coding scan, const Spread& spread, const DenseSpace& space,
                            const Points& points, Index neighbors, Index queries) {
  const auto size = static_cast<double>(points.size());
  const auto cols = static_cast<double>(space.cols());
  const double strata = points.stratum_count();
  const double queried = std::min(size, static_cast<double>(queries));
  const double packets = queried / packet_size;
  // What a packet visits grows with the dimension, with noise in more columns, with how far apart its queries
  // lie, and slowly with the table, until it is everything.
  const double wanted =
      static_cast<double>(neighbors) + 20 * std::sqrt(std::min<double>(size / queried, packet_size));
  const double reached =
      strata * wanted * 3.1 * std::pow(1.71, spread.dimension) * (1 + cols / 6.3) * std::cbrt(size / 1e4);
  const double visited = 1 / (1 / reached + 1 / size);
  // A scan meets points in random order, and so keeps more of them before its limits settle.
  const double settling = queried * strata * 22 * static_cast<double>(neighbors);
  return size * (130 + 17 * cols) + queried * strata * 110 +
             packets * visited * (2.2 + 1.1 * cost_per_point(tree, space.ruler())) <
         settling + packets * size * cost_per_point(scan, space.ruler());
}

inline Plan choose_plan(Search search, const DenseSpace& space, const Points& points, Index neighbors,
                        Index queries, Workers& workers) {
  const bool has_bits = BitScreen::suits(space);
  const bool is_small = points.size() < 1200;
  if (has_bits && search != Search::tree && (is_small || space.cols() > 64)) return {Coding::bits, false};

  const Spread spread = is_small ? Spread{1, infinity} : probe(space, points, neighbors, workers);
  // How many times the candidates wanted a screen lets through.
  const auto surplus = [&](double blur) { return std::pow(1 + blur / spread.radius, spread.dimension); };
  const bool has_shorts = ShortScreen::suits(space) && surplus(ShortScreen::blur(space)) < 2;
  const Coding tree = has_shorts ? Coding::shorts : Coding::floats;
  Coding scan = Coding::floats;
  if (WordScreen::suits(space) && surplus(WordScreen::blur(space)) < 4) scan = Coding::words;
  if (has_shorts && space.cols() <= 40) scan = Coding::shorts;
  if (!is_small && ByteScreen::suits(space) && resolve(workers.instruction_set()) == InstructionSet::avx512) {
    // Every candidate is measured again. Only AVX-512 adds bytes in one step.
    const double candidates =
        static_cast<double>(neighbors * points.stratum_count()) * surplus(ByteScreen::blur(space));
    const double saved = cost_per_point(scan, space.ruler()) - cost_per_point(Coding::bytes, space.ruler());
    if (candidates * (15 + 0.06 * static_cast<double>(space.cols())) <
        saved * static_cast<double>(points.size()) / packet_size)
      scan = Coding::bytes;
  }
  if (has_bits) scan = Coding::bits;

  const bool may_choose = search == Search::automatic && !is_small;
  if (search == Search::tree ||
      (may_choose && tree_is_quicker(tree, scan, spread, space, points, neighbors, queries)))
    return {tree, true};
  return {scan, false};
}

}  // namespace relieve::detail
