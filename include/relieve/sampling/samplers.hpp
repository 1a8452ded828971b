// Ready-made samplers. They use whole numbers and exact arithmetic, so a seed picks the same rows everywhere.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "relieve/sampling/sampler.hpp"

namespace relieve {

enum class Replacement { without, with };

/// How a stratified sample is divided.
enum class Shares {
  proportional,  ///< by each stratum's size
  equal,         ///< alike, repeating the rows of a stratum that is too small
};

namespace detail {

inline void require_sample_size(Index count) {
  require(count >= 1, "a sample needs at least 1 row, not ", count);
  require<LimitError>(count <= max_extent, "a sample of ", count, " rows is past the limit of ", max_extent);
}

/// Adds `count` rows of `pool` to `sample`, using no row again until all have been used.
inline void draw_evenly(std::vector<Index> pool, Index count, Random& random, std::vector<Index>& sample) {
  const Index size = size_of(pool);
  for (; count >= size; count -= size) sample.insert(sample.end(), pool.begin(), pool.end());
  for (Index at = 0; at < count; ++at) {
    std::swap(pool[at], pool[at + random.below(size - at)]);
    sample.push_back(pool[at]);
  }
}

/// Row numbers by ascending value, and by number among equal values.
inline std::vector<Index> rows_by_value(const std::vector<double>& values) {
  Eigen::VectorXd negated(size_of(values));
  for (Index row = 0; row < negated.size(); ++row) negated[row] = -values[row];
  return ranking_of(negated);
}

/// The rows of each class, or of each tenth of the amounts, where equal amounts stay together. None is empty.
inline std::vector<std::vector<Index>> sampling_strata(const Target& target) {
  constexpr Index tenths = 10;
  std::vector<std::vector<Index>> strata(target.is_classes() ? target.class_count() : tenths);
  for (Index row = 0; row < size_of(target.codes()); ++row) strata[target.codes()[row]].push_back(row);
  const std::vector<double>& values = target.values();
  const std::vector<Index> order = rows_by_value(values);
  for (Index first = 0, last = 0; first < size_of(order); first = last) {
    while (last < size_of(order) && values[order[last]] == values[order[first]]) ++last;
    std::vector<Index>& stratum = strata[(first + last - 1) * tenths / (2 * size_of(order))];
    stratum.insert(stratum.end(), order.begin() + first, order.begin() + last);
  }
  const auto is_empty = [](const std::vector<Index>& stratum) { return stratum.empty(); };
  strata.erase(std::remove_if(strata.begin(), strata.end(), is_empty), strata.end());
  return strata;
}

/// For each row, the rows whose amount is within a quarter of the interquartile range of its own.
inline std::vector<Index> crowding_of(const std::vector<double>& values) {
  const std::vector<Index> order = rows_by_value(values);
  const Index size = size_of(order);
  const auto sorted = [&](Index rank) { return values[order[rank]]; };
  const double reach = sorted(size - 1 - size / 4) / 4 - sorted(size / 4) / 4;
  std::vector<Index> crowding(size);
  for (Index rank = 0, first = 0, last = 0; rank < size; ++rank) {
    while (sorted(rank) - sorted(first) > reach) ++first;
    while (last < size && sorted(last) - sorted(rank) <= reach) ++last;
    crowding[order[rank]] = last - first;
  }
  return crowding;
}

}  // namespace detail

/// `count` rows, each as likely as any other. Without replacement, a table with fewer rows gives them all.
inline Sampler uniform_sampler(Index count, Replacement replacement = Replacement::without) {
  detail::require_sample_size(count);
  return [=](const Target& target, Random& random) {
    std::vector<Index> sample;
    if (replacement == Replacement::without) {
      detail::draw_evenly(detail::first_numbers(target.size()), std::min(count, target.size()), random,
                          sample);
    } else {
      while (detail::size_of(sample) < count) sample.push_back(random.below(target.size()));
    }
    return sample;
  };
}

/// `count` rows, divided among the classes or among the tenths of a real target. Each stratum gets its share
/// rounded up or down, and exactly that share on average. In proportion, a table with fewer rows gives them
/// all.
inline Sampler stratified_sampler(Index count, Shares shares = Shares::proportional) {
  detail::require_sample_size(count);
  return [=](const Target& target, Random& random) {
    std::vector<std::vector<Index>> strata = detail::sampling_strata(target);
    const bool equal = shares == Shares::equal;
    const Index wanted = equal ? count : std::min(count, target.size());
    const Index parts = equal ? detail::size_of(strata) : target.size();
    std::vector<Index> sample;
    Index owed = random.below(parts);  // in rows x parts; the random start makes the rounding fair
    for (std::vector<Index>& stratum : strata) {
      owed += wanted * (equal ? 1 : detail::size_of(stratum));
      detail::draw_evenly(std::move(stratum), owed / parts, random, sample);
      owed %= parts;
    }
    return sample;
  };
}

/// `count` rows of a real target, with replacement, each as likely as the target is dense around it.
inline Sampler density_sampler(Index count) {
  detail::require_sample_size(count);
  return [=](const Target& target, Random& random) {
    detail::require(!target.is_classes(), "the density sampler needs amounts, and the target holds classes");
    const std::vector<Index> crowding = detail::crowding_of(target.values());
    const Index most = *std::max_element(crowding.begin(), crowding.end());
    std::vector<Index> sample;
    while (detail::size_of(sample) < count) {
      const Index row = random.below(target.size());
      if (random.below(most) < crowding[row]) sample.push_back(row);
    }
    return sample;
  };
}

/// Just these rows, whatever the seed.
inline Sampler fixed_sampler(std::vector<Index> rows) {
  return [rows = std::move(rows)](const Target& /*target*/, Random& /*random*/) { return rows; };
}

}  // namespace relieve
