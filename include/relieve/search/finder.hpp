// The one interface to the three searches.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "relieve/search/index.hpp"

namespace relieve::detail {

/// One thread's search of an index.
class Finder {
 public:
  /// Without `with_distances`, a neighbour whose place is beyond doubt is not measured exactly, and the
  /// distances and order of a list mean nothing.
  Finder(const SearchIndex& index, InstructionSet set, bool with_distances = false)
      : index_(&index), with_distances_(with_distances) {
    if (index.screen() != nullptr)
      sieve_.emplace(*index.screen(), index.points(), index.places().count(), set);
    for (std::vector<Neighbor>& list : lists_) list.reserve(16);
  }

  /// Sets the queries, which are in ascending order.
  void aim(const Packet& packet) {
    packet_ = packet;
    if (sieve_) sieve_->aim(packet);
  }

  /// Each query's nearest rows in these strata taken together, with their shares. Valid until the next call.
  const NeighborLists& find(const std::vector<int>& strata, const Bar* bar = nullptr) {
    set_bars(bar);
    for (std::vector<Neighbor>& list : lists_) list.clear();
    if (sieve_) {
      find_screened(strata);
    } else {
      for (int lane = 0; lane < packet_.count; ++lane) find_naively(lane, strata);
    }
    return lists_;
  }

 private:
  void set_bars(const Bar* bar) {
    bars_.clear();
    if (bar != nullptr) bars_.push_back(*bar);
    if (index_->groups().empty()) return;
    Bar& own_group = bars_.emplace_back(Bar{index_->groups().data(), true, {}, {}});
    for (Index lane = 0; lane < packet_size; ++lane)
      own_group.low[lane] = index_->groups()[packet_.points[lane]];
    own_group.high = own_group.low;
  }

  [[nodiscard]] double distance(Id a, Id b) const {
    return index_->space().distance(index_->points()[a].row, index_->points()[b].row);
  }

  void find_naively(int lane, const std::vector<int>& strata) {
    constexpr double past_ties = 1 + 1e-6;
    const Points& points = index_->points();
    const Id query = packet_.points[lane];
    std::vector<Neighbor>& list = lists_[lane];
    double limit = infinity;
    Index room = 2 * index_->places().count();
    for (const int stratum : strata) {
      for (Id point = points.begin(stratum); point < points.end(stratum); ++point) {
        const Id copies = points[point].count - (point == query ? 1 : 0);
        const auto is_barred = [&](const Bar& bar) { return bar.bars(lane, point); };
        if (copies == 0 || std::any_of(bars_.begin(), bars_.end(), is_barred)) continue;
        if (const double length = distance(query, point); length <= limit)
          list.push_back({length, 0, point, copies});
        if (size_of(list) < room) continue;
        limit = index_->places().trim(list, past_ties, 0) * past_ties;
        room = 2 * std::max(size_of(list), index_->places().count());
      }
    }
    sort_by_distance(list);
    index_->places().share_out(list);
  }

  void find_screened(const std::vector<int>& strata) {
    sieve_->restart(bars_);
    for (const int stratum : strata) {
      if (index_->tree() != nullptr) {
        index_->tree()->offer(stratum, *sieve_, stack_);
      } else {
        sieve_->offer(index_->points().begin(stratum), index_->points().end(stratum));
      }
    }
    sieve_->tidy();
    sieve_->collect(lists_);
    for (int lane = 0; lane < packet_.count; ++lane) decide(packet_.points[lane], lists_[lane]);
  }

  /// Turns candidates with keys into neighbours with shares.
  void decide(Id query, std::vector<Neighbor>& list) const {
    const Places& places = index_->places();
    const bool order_matters = with_distances_ || !places.are_equal();
    if (const Index rows = rows_in(list); !order_matters && rows <= places.count()) {
      const double share = 1 / static_cast<double>(std::max<Index>(rows, 1));
      for (Neighbor& neighbor : list) neighbor.share = share;
      return;
    }
    // Those sure of a place tie with each other ahead of the rest, which gives each a whole one.
    constexpr double nearest_of_all = -1;
    const Screen& screen = *index_->screen();
    const double last_key = places.trim(list, screen.growth(), screen.margin(query));
    if (with_distances_ || !screen.is_exact(query)) {
      for (Neighbor& neighbor : list) {
        const bool is_sure = neighbor.distance * screen.growth() + screen.margin(query) < last_key;
        neighbor.distance = is_sure && !order_matters ? nearest_of_all : distance(query, neighbor.point);
      }
      sort_by_distance(list);
    }
    places.share_out(list);
  }

  std::optional<Sieve> sieve_;
  const SearchIndex* index_;
  bool with_distances_;
  Packet packet_{};
  std::vector<Bar> bars_;
  std::vector<Tree::Visit> stack_;
  NeighborLists lists_;
};

/// The packet of `count` queries, from 1 to `packet_size`, whose points are `point_of(0)` and on.
template <class PointOf>
Packet make_packet(Index count, PointOf point_of) {
  Packet packet{{}, static_cast<int>(count)};
  for (Index lane = 0; lane < packet_size; ++lane)
    packet.points[lane] = static_cast<Id>(point_of(std::min(lane, count - 1)));
  return packet;
}

}  // namespace relieve::detail
