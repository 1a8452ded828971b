// How much each neighbour counts. Rows at the same distance count the same, so row order never matters.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <vector>

#include "relieve/search/space.hpp"

namespace relieve::detail {

/// Distances this close, relative to the larger, are equal but for rounding.
inline constexpr double tie_tolerance = 1e-12;

struct Neighbor {
  double distance;
  double share;  ///< of each of its rows; a query's shares sum to 1
  Id point;
  Id copies;  ///< the point's rows, less the query itself
};

inline Index rows_in(const std::vector<Neighbor>& neighbors) {
  Index rows = 0;
  for (const Neighbor& neighbor : neighbors) rows += neighbor.copies;
  return rows;
}

[[gnu::noinline]] inline void sort_by_distance(Neighbor* first, Neighbor* last) {
  std::sort(first, last, [](const Neighbor& a, const Neighbor& b) {
    return a.distance < b.distance || (a.distance == b.distance && a.point < b.point);
  });
}

/// The k places that a query's nearest rows fill, and the weight of each.
class Places {
 public:
  Places(Index count, std::optional<double> sigma) : totals_(count + 1), are_equal_(!sigma) {
    for (Index rank = 0; rank < count; ++rank) {
      const double spread = sigma ? static_cast<double>(rank) / *sigma : 0;
      totals_[rank + 1] = totals_[rank] + (sigma ? std::exp(-spread * spread) : 1);
    }
  }

  [[nodiscard]] Index count() const { return size_of(totals_) - 1; }
  [[nodiscard]] bool are_equal() const { return are_equal_; }

  /// Returns the distance of the candidate that takes the last place, and drops those that are farther than
  /// `distance * growth + margin`.
  double trim(std::vector<Neighbor>& candidates, double growth, double margin) const {
    const double distance = last_distance(candidates);
    Index kept = 0;
    for (const Neighbor& candidate : candidates) {
      candidates[kept] = candidate;
      kept += candidate.distance <= distance * growth + margin ? 1 : 0;
    }
    candidates.resize(kept);
    return distance;
  }

  /// Gives each candidate the mean weight of the places that its tie group spans, and drops the rest.
  /// The first `sure` candidates have places of equal weight, whatever their distances.
  void share_out(std::vector<Neighbor>& candidates, Index sure) const {
    const Index places = std::min(count(), rows_in(candidates));
    sort_by_distance(candidates.data() + sure, candidates.data() + candidates.size());
    Index taken = 0;
    auto first = candidates.begin();
    for (; first != candidates.begin() + sure; taken += first++->copies)
      first->share = 1 / static_cast<double>(places);
    while (taken < places) {
      Index rows = first->copies;
      auto last = first + 1;
      for (; last != candidates.end() && is_tie(last[-1].distance, last->distance); ++last)
        rows += last->copies;
      const double weight = totals_[std::min(places, taken + rows)] - totals_[taken];
      for (; first != last; ++first) first->share = weight / (totals_[places] * static_cast<double>(rows));
      taken += rows;
    }
    candidates.erase(first, candidates.end());
  }

 private:
  [[nodiscard]] double last_distance(std::vector<Neighbor>& candidates) const {
    const Index size = size_of(candidates);
    Index rows = rows_in(candidates);
    if (rows < count()) return infinity;
    std::array<double, 128> distances;  // NOLINT(*-member-init)
    if (rows == size && size <= size_of(distances)) {
      for (Index at = 0; at < size; ++at) distances[at] = candidates[at].distance;
      place_nth(distances.data(), distances.data() + count() - 1, distances.data() + size);
      return distances[count() - 1];
    }
    sort_by_distance(candidates.data(), candidates.data() + size);
    auto last = candidates.begin();
    for (rows = last->copies; rows < count(); rows += last->copies) ++last;
    return last->distance;
  }

  static bool is_tie(double nearer, double farther) {
    return farther - nearer <= tie_tolerance * std::abs(farther);
  }

  std::vector<double> totals_;
  bool are_equal_;
};

}  // namespace relieve::detail
