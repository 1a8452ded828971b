// Weighted pairs of rows, whose gaps are to be summed.
#pragma once

#include <cstdint>
#include <vector>

#include "relieve/core/config.hpp"

namespace relieve::detail {

/// The number of a row or of a point, where there are many to store.
using Id = std::int32_t;

/// A query row with `count` other rows, whose gaps to it all count so much as a miss and so much as a hit.
struct Fan {
  /// This many byte gaps add up within 16 bits.
  static constexpr Id most_others = 256;

  Id query;
  Id count;
  double miss;
  double hit;
};

/// Fans, and their other rows one fan after another.
struct PairSpan {
  const Fan* first;
  const Fan* last;
  const Id* others;
};

class Pairs {
 public:
  /// Starts a fan, for `add_other` to fill.
  void open(Id query, double miss, double hit) {
    Fan& fan = fans_.emplace_back();
    fan.query = query;
    fan.miss = miss;
    fan.hit = hit;
  }

  /// Returns whether there is room for another.
  bool add_other(Id other) {
    others_.push_back(other);
    return ++fans_.back().count < Fan::most_others;
  }

  void add(PairSpan more) {
    Index count = 0;
    for (const Fan* fan = more.first; fan != more.last; ++fan) count += fan->count;
    fans_.insert(fans_.end(), more.first, more.last);
    others_.insert(others_.end(), more.others, more.others + count);
  }

  void clear() {
    fans_.clear();
    others_.clear();
  }

  [[nodiscard]] Index size() const { return size_of(others_); }
  [[nodiscard]] PairSpan span() const { return {fans_.data(), fans_.data() + fans_.size(), others_.data()}; }

 private:
  std::vector<Fan> fans_;
  std::vector<Id> others_;
};

}  // namespace relieve::detail
