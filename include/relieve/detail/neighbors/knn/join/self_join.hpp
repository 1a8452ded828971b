// A k-nearest-neighbor self-join: when every point is a query, each pair's key is computed once, and offered
// to the candidate lists of both its points. That halves the measuring of a scan.
//
// 1. Each list gets a first limit from a scan of a sample. It is a likely one, not a guaranteed one, and
//    `CandidateLists::read` reports the few lists for which it was too low.
// 2. The points are cut into blocks, and every two blocks meet once, as in a round-robin tournament. A block
//    meets the others in a fixed order, so its lists do not depend on the thread count.
#pragma once

#include <algorithm>
#include <atomic>
#include <cmath>
#include <thread>
#include <vector>

#include "relieve/detail/neighbors/knn/join/candidate_lists.hpp"
#include "relieve/detail/neighbors/metric/groups.hpp"

namespace relieve::detail {

class SelfJoin {
 public:
  /// The sample is one point in this many.
  static constexpr Index sample_step = 16;

  /// The filter's keys must be symmetric. The lists of a point with rows of several groups are of no use,
  /// since its rows have different neighbors.
  SelfJoin(const DistanceFilter& filter, const Points& points, const Groups& groups, CandidateLists& lists)
      : filter_(filter), points_(points), groups_(groups), lists_(lists) {
    constexpr Index enough_blocks = 40;  // half as many threads can work at once
    const Index size = std::clamp<Index>(points.size() / enough_blocks, 2 * packet_size, 1024);
    for (int stratum = 0; stratum < points.stratum_count(); ++stratum) {
      const Index count = points.end(stratum) - points.begin(stratum);
      if (count == 0) continue;
      const Index step = round_up(ceil_div(count, ceil_div(count, size)), packet_size);
      for (Index first = points.begin(stratum); first < points.end(stratum); first += step) {
        blocks_.push_back({first, std::min<Index>(first + step, points.end(stratum)), stratum, {}});
      }
    }
  }

  /// Fills the lists. `until` is the progress to report when that is done.
  void run(Index neighbors, Workers& workers, double until) {
    set_ = resolve(workers.instruction_set());
    const double sampled = workers.done() + (until - workers.done()) / (1 + sample_step / 2.0);
    workers.run(
        size_of(blocks_), [&](Index at, int) { set_first_limits(blocks_[at], neighbors); }, sampled);

    // In round r, block a meets block r - a, once both have finished the round before.
    const Index count = size_of(blocks_);
    std::vector<std::atomic<Index>> rounds(count);
    auto scratch = one_each<Scratch>(workers);
    const auto meet = [&](Index task, int worker) {
      const Index round = task / count;
      const Index a = task % count;
      const Index b = (round + count - a) % count;
      if (a > b) return;
      for (; rounds[a] != round || rounds[b] != round; std::this_thread::yield()) workers.poll(worker);
      join(blocks_[a], blocks_[b], scratch[worker]);
      rounds[a] = round + 1;
      if (b != a) rounds[b] = round + 1;
    };
    workers.run(count * count, meet, until);
  }

 private:
  struct Block {
    Index first;
    Index last;
    int stratum;
    std::vector<Buffer<std::uint32_t>> packets;  ///< the queries, as the filter lays them out
  };

  struct Scratch {
    Buffer<PacketKeys> keys{join_chunk + tile_rows};
    Buffer<std::int32_t> positions{(join_chunk + 1) * packet_size};
    Buffer<std::int32_t> listed_keys;
  };

  static Packet packet_at(Index first, const Block& block) {
    return make_packet(std::min(packet_size, block.last - first), [&](Index lane) { return first + lane; });
  }

  /// A stratum's points are in a pseudorandom order, so its first points are a sample. A limit comes from the
  /// sample's j-th nearest, where the chance that j of the k nearest are in the sample is about 1 in 10,000.
  void set_first_limits(Block& block, Index neighbors) {
    const double expected = static_cast<double>(neighbors) / sample_step;
    const Index rank = std::min(neighbors, static_cast<Index>(expected + 3.5 * std::sqrt(expected) + 2.5));
    TopKCollector collector(filter_, points_, rank, set_);
    std::vector<ExclusionRange> own_group;
    if (!groups_.empty()) own_group.push_back({groups_.by_point(), true, {}, {}});
    for (Index first = block.first; first < block.last; first += packet_size) {
      const Packet packet = packet_at(first, block);
      collector.set_queries(packet);
      filter_.set_queries(packet, block.packets.emplace_back());
      for (ExclusionRange& range : own_group) {
        for (Index lane = 0; lane < packet_size; ++lane) range.low[lane] = range.tags[packet.points[lane]];
        range.high = range.low;
      }
      for (int stratum = 0; stratum < points_.stratum_count(); ++stratum) {
        const Index begin = points_.begin(stratum);
        collector.restart(own_group, [&](PointId query) { return lists_.margin(query); });
        collector.offer(begin, begin + (points_.end(stratum) - begin) / sample_step);
        for (int lane = 0; lane < packet.count; ++lane) {
          lists_.set_limit(lists_.list_of(packet.points[lane], stratum), collector.limit(lane));
        }
      }
    }
  }

  /// Offers each pair of a point of `a` and a point of `b`, which does not come before `a`.
  void join(const Block& a, const Block& b, Scratch& scratch) {
    for (Index queries = a.first; queries < a.last; queries += packet_size) {
      const Block packet{queries, std::min(queries + packet_size, a.last), a.stratum, {}};
      for (Index first = std::max(queries, b.first); first < b.last; first += join_chunk) {
        const Block chunk{first, std::min(first + join_chunk, b.last), b.stratum, {}};
        filter_.measure(a.packets[(queries - a.first) / packet_size].data(), first, chunk.last - first,
                        scratch.keys.data());
        offer<false>(packet, chunk, scratch);
        offer<true>(packet, chunk, scratch);
      }
    }
  }

  /// Offers the keys that were just measured to the lists of the queries, or if `ToPoints`, of the points.
  template <bool ToPoints>
  void offer(const Block& packet, const Block& chunk, Scratch& scratch) {
    const Index lists = lists_.list_of(0, ToPoints ? packet.stratum : chunk.stratum);
    const auto find = filter_.has_short_keys() ? RELIEVE_KERNEL(set_, find_within<std::int16_t, ToPoints>)
                                               : RELIEVE_KERNEL(set_, find_within<float, ToPoints>);
    std::int32_t* const positions = scratch.positions.data();
    const Index found = find(scratch.keys.data(), packet.last - packet.first, chunk.last - chunk.first,
                             lists_.limits() + lists + (ToPoints ? chunk : packet).first, positions);
    for (Index at = 0; at < found && ToPoints; ++at) {
      lists_.prefetch_end(lists + chunk.first + static_cast<std::uint32_t>(positions[at]) / packet_size);
    }
    const KeyView keys{scratch.keys.data(), filter_.has_short_keys()};
    const int* const groups = groups_.empty() ? nullptr : groups_.by_point();
    for (Index at = 0; at < found; ++at) {
      const auto position = static_cast<std::uint32_t>(positions[at]);
      const auto query = static_cast<PointId>(packet.first + position % packet_size);
      const auto point = static_cast<PointId>(chunk.first + position / packet_size);
      // A pair within one packet comes up twice, and a point meets itself only if it has other rows.
      if (point <= query && (ToPoints || point < query || points_[point].count == 1)) continue;
      if (groups != nullptr && groups[query] == groups[point]) continue;
      lists_.offer(lists + (ToPoints ? point : query), {keys.bits(position), ToPoints ? query : point},
                   scratch.listed_keys);
    }
  }

  const DistanceFilter& filter_;
  const Points& points_;
  const Groups& groups_;
  CandidateLists& lists_;
  std::vector<Block> blocks_;
  InstructionSet set_{};
};

}  // namespace relieve::detail
