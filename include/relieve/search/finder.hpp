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
    if (!sieve_) {
      for (int lane = 0; lane < packet_.count; ++lane) find_naively(lane, strata);
    } else if (!index_->screen()->is_coarse() || !find_hopefully(strata)) {
      sift(strata, false);
      for (int lane = 0; lane < packet_.count; ++lane) decide(lane);
    }
    return lists_;
  }

 private:
  /// Farther than any chain of ties reaches.
  static constexpr double past_ties = 1 + 1e-6;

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
    const Points& points = index_->points();
    const Id query = packet_.points[lane];
    std::vector<Neighbor>& list = lists_[lane];
    list.clear();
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
    index_->places().share_out(list, 0);
  }

  /// Fills the lists with candidates and their keys.
  void sift(const std::vector<int>& strata, bool is_hopeful) {
    sieve_->restart(bars_, is_hopeful);
    for (const int stratum : strata) {
      if (index_->tree() != nullptr) {
        index_->tree()->offer(stratum, *sieve_, walk_);
      } else {
        sieve_->offer(index_->points().begin(stratum), index_->points().end(stratum));
      }
    }
    for (std::vector<Neighbor>& list : lists_) list.clear();
    sieve_->collect(lists_);
  }

  /// Searches with the likely margin. Returns false if the distances found show that it was too small.
  bool find_hopefully(const std::vector<int>& strata) {
    sift(strata, true);
    for (int lane = 0; lane < packet_.count; ++lane) {
      const double error = index_->screen()->estimate(packet_.points[lane], lists_[lane]);
      const double last = index_->places().trim(lists_[lane], past_ties, 2 * error);
      const double radius = (last + error) * past_ties;
      if (last < infinity &&
          index_->screen()->highest_key(packet_.points[lane], radius) > sieve_->limit(lane))
        return false;
      if (!share_if_all_fit(lists_[lane])) resolve_doubts(lane, last, past_ties, 2 * error);
    }
    return true;
  }

  void measure(Id query, Neighbor* first, const Neighbor* last) const {
    const Points& points = index_->points();
    for (; first != last; ++first) {
      const Id next = points[first[first + 1 < last ? 1 : 0].point].row;
      first->distance = index_->space().distance(points[query].row, points[first->point].row, next);
    }
  }

  [[nodiscard]] bool order_matters() const { return with_distances_ || !index_->places().are_equal(); }

  bool share_if_all_fit(std::vector<Neighbor>& list) const {
    const Index rows = rows_in(list);
    if (order_matters() || rows > index_->places().count()) return false;
    const double share = 1 / static_cast<double>(std::max<Index>(rows, 1));
    for (Neighbor& neighbor : list) neighbor.share = share;
    return true;
  }

  /// Turns a query's candidates into neighbours with shares.
  void decide(int lane) {
    std::vector<Neighbor>& list = lists_[lane];
    if (share_if_all_fit(list)) return;
    const double growth = index_->screen()->growth();
    const double margin = index_->screen()->margin(packet_.points[lane]);
    std::optional<double> last_key = sieve_->last_key(lane);
    if (!last_key || rows_in(list) != size_of(list)) last_key = index_->places().trim(list, growth, margin);
    resolve_doubts(lane, *last_key, growth, margin);
  }

  /// Measures just the candidates whose keys are too near the last place's to be sure of one, and shares out.
  void resolve_doubts(int lane, double last_key, double growth, double margin) {
    std::vector<Neighbor>& list = lists_[lane];
    Index sure = 0;
    for (Index at = 0; at < size_of(list) && !order_matters(); ++at) {
      std::swap(list[at], list[sure]);
      sure += list[sure].distance * growth + margin < last_key ? 1 : 0;
    }
    if (with_distances_ || margin > 0)
      measure(packet_.points[lane], list.data() + sure, list.data() + list.size());
    index_->places().share_out(list, sure);
  }

  std::optional<Sieve> sieve_;
  const SearchIndex* index_;
  bool with_distances_;
  Packet packet_{};
  std::vector<Bar> bars_;
  Tree::Walk walk_;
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
