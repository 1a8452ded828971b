// How much each neighbour counts. Rows at the same distance count the same, so row order never matters.
#pragma once

#include <algorithm>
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

[[gnu::noinline]] inline void sort_by_distance(std::vector<Neighbor>& neighbors) {
  std::sort(neighbors.begin(), neighbors.end(), [](const Neighbor& a, const Neighbor& b) {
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

  /// Sorts the candidates, drops those that come after the last place is taken, and returns the distance of
  /// the one that takes it. Candidates up to `distance * growth + margin` stay.
  double trim(std::vector<Neighbor>& candidates, double growth, double margin) const {
    sort_by_distance(candidates);
    Index rows = 0;
    auto last = candidates.begin();
    while (last != candidates.end() && (rows += last->copies) < count()) ++last;
    if (last == candidates.end()) return infinity;
    const double distance = last->distance;
    while (candidates.back().distance > distance * growth + margin) candidates.pop_back();
    return distance;
  }

  /// Gives each sorted candidate the mean weight of the places that its tie group spans, and drops the rest.
  void share_out(std::vector<Neighbor>& sorted) const {
    const Index places = std::min(count(), rows_in(sorted));
    Index taken = 0;
    auto first = sorted.begin();
    while (taken < places) {
      Index rows = first->copies;
      auto last = first + 1;
      for (; last != sorted.end() && is_tie(last[-1].distance, last->distance); ++last) rows += last->copies;
      const double weight = totals_[std::min(places, taken + rows)] - totals_[taken];
      for (; first != last; ++first) first->share = weight / (totals_[places] * static_cast<double>(rows));
      taken += rows;
    }
    sorted.erase(first, sorted.end());
  }

 private:
  static bool is_tie(double nearer, double farther) {
    return farther - nearer <= tie_tolerance * std::abs(farther);
  }

  std::vector<double> totals_;
  bool are_equal_;
};

}  // namespace relieve::detail
