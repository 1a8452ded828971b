// The choice of search and screen, made from the data and never from a clock.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "relieve/search/bit_screen.hpp"
#include "relieve/search/word_screen.hpp"

namespace relieve::detail {

enum class Plan { tree, scan_bits, scan_words, scan_floats };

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
inline double cost_per_point(Plan plan, const Ruler& ruler) {
  const auto slots = static_cast<double>(ruler.slots);
  const double words = slots + 1.5 * static_cast<double>(ruler.slots - ruler.plain_slots);
  if (plan == Plan::scan_bits) return 2.4 + 0.03 * slots;
  if (plan == Plan::scan_words) return 2.4 + 0.143 * slots;
  return plan == Plan::scan_floats ? 1.5 + 0.27 * words : 4.4 + 0.4 * words;
}

inline bool tree_is_quicker(Plan scan, const Spread& spread, const DenseSpace& space, const Points& points,
                            Index neighbors, Index queries) {
  const auto size = static_cast<double>(points.size());
  const auto cols = static_cast<double>(space.cols());
  const double strata = points.stratum_count();
  const double queried = std::min(size, static_cast<double>(queries));
  const double packets = queried / packet_size;
  // What a packet visits grows with the dimension, with noise in more columns, and with how far apart its
  // queries lie, until it is everything.
  const double wanted =
      static_cast<double>(neighbors) + 20 * std::sqrt(std::min<double>(size / queried, packet_size));
  const double reached = strata * wanted * 2.2 * std::pow(2.35, spread.dimension) * (1 + cols / 4.7);
  const double visited = 1 / (1 / reached + 1 / size);
  // A scan meets points in random order, and so keeps more of them before its limits settle.
  const double settling = queried * strata * 22 * static_cast<double>(neighbors);
  return size * (120 + 25 * cols) + packets * visited * cost_per_point(Plan::tree, space.ruler()) <
         settling + packets * size * cost_per_point(scan, space.ruler());
}

inline Plan choose_plan(Search search, const DenseSpace& space, const Points& points, Index neighbors,
                        Index queries, Workers& workers) {
  if (search == Search::tree) return Plan::tree;
  Plan scan = WordScreen::suits(space) ? Plan::scan_words : Plan::scan_floats;
  if (BitScreen::suits(space)) scan = Plan::scan_bits;
  if (points.size() < 1200 || (scan == Plan::scan_bits && space.cols() > 64)) return scan;

  const Spread spread = probe(space, points, neighbors, workers);
  // Words lose once their blur lets through several times the candidates wanted.
  if (scan == Plan::scan_words &&
      std::pow(1 + WordScreen::blur(space) / spread.radius, spread.dimension) > 4) {
    scan = Plan::scan_floats;
  }
  const bool may_choose = search == Search::automatic;
  return may_choose && tree_is_quicker(scan, spread, space, points, neighbors, queries) ? Plan::tree : scan;
}

}  // namespace relieve::detail
