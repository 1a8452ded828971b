// A k-d tree for each stratum. nanoflann splits the points; we keep its nodes, give each a tight box, and
// store the points in leaf order, so that a leaf is a short scan and a packet of queries lies close together.
#pragma once

#include <algorithm>
#include <array>
#include <nanoflann.hpp>
#include <numeric>
#include <vector>

#include "relieve/search/float_screen.hpp"
#include "relieve/search/sieve.hpp"

namespace relieve::detail {

class Tree {
 public:
  /// Two siblings' bounds, and the one of them that a search has yet to visit.
  struct Fork {
    std::array<Bounds, 2> bounds;
    Id node;
    int side;
  };

  /// A node, and a bit for each query that wants it.
  struct Visit {
    Id node;
    std::uint32_t lanes;
  };

  /// One thread's memory for walking the tree.
  struct Walk {
    std::vector<Fork> stack;
    std::vector<Id> forks;
    std::vector<Visit> leaves;
  };

  /// Splits the points by the screen's coordinates, and reorders them. `fit` must follow.
  Tree(const FloatScreen& screen, Points& points, Workers& workers) : coordinates_(&screen) {
    std::vector<Id> order(points.size());
    std::iota(order.begin(), order.end(), 0);
    for (int stratum = 0; stratum < points.stratum_count(); ++stratum) {
      nodes_.push_back({points.begin(stratum), points.end(stratum), 0});
    }
    const std::vector<Id> pieces = split_into_pieces(order, workers);
    starts_.push_back(static_cast<Id>(nodes_.size()));

    std::vector<std::vector<Node>> branches(pieces.size());
    workers.run(size_of(pieces),
                [&](Index piece, int) { branches[piece] = grow(nodes_[pieces[piece]], order); });

    for (Index piece = 0; piece < size_of(pieces); ++piece) {
      graft(pieces[piece], branches[piece]);
      starts_.push_back(static_cast<Id>(nodes_.size()));
    }

    points.reorder(order, workers);
  }

  /// Gives the nodes their boxes, in a screen that has coded the points in their new order.
  void fit(const BoxedScreen& screen, Workers& workers) {
    screen_ = &screen;
    boxes_ = Buffer<std::uint32_t>(size_of(nodes_) * 2 * screen.stride());
    workers.run(size_of(starts_) - 1,
                [&](Index piece, int) { fit_boxes(starts_[piece], starts_[piece + 1]); });
    fit_boxes(0, starts_[0]);
  }

  /// Offers the sieve every leaf of the stratum that any of its queries could use. While most queries want a
  /// node, its nearer side goes first, to bring their limits down soon.
  void offer(int stratum, Sieve& sieve, Walk& walk) const {
    std::vector<Fork>& stack = walk.stack;
    Index depth = 0;
    for (Visit next{stratum, ~0U};;) {
      if (const Node& node = nodes_[next.node]; node.left == 0) {
        sieve.offer_leaf(*screen_, next.lanes, node.first, node.last);
      } else if (count_lanes(next.lanes) <= 28) {
        sweep(next.node, sieve, walk);
      } else {
        if (depth == size_of(stack)) stack.emplace_back();
        Fork& fork = stack[depth++];
        const TwoMasks wanted_by =
            screen_->bound(sieve.queries(), box(node.left), sieve.limits(), fork.bounds.data());
        const int nearer = sieve.nearer_of(fork.bounds.data());
        fork.side = 1 - nearer;
        fork.node = node.left + fork.side;
        next = {node.left + nearer, wanted_by[nearer]};
        if (next.lanes != 0) continue;
      }
      do {
        if (depth-- == 0) return;
        next = {stack[depth].node, sieve.wanted_by(stack[depth].bounds[stack[depth].side])};
      } while (next.lanes == 0);
    }
  }

 private:
  static constexpr int leaf_size = 64;
  /// nanoflann splits down to this size. Below it we cut at the packets' boundaries, so that each is one
  /// cell.
  static constexpr int twig_size = 1024;
  /// nanoflann builds on one thread, so it is given pieces of at most this many points.
  static constexpr Id piece_size = 16384;

  /// Points [first, last). The children, if any, are nodes `left` and `left + 1`, and come after their
  /// parent.
  struct Node {
    Id first;
    Id last;
    Id left;
  };

  /// A piece's coordinates, as nanoflann reads them.
  struct Cloud {
    std::vector<float> coordinates;
    std::size_t dimensions;

    [[nodiscard]] std::size_t kdtree_get_point_count() const { return coordinates.size() / dimensions; }
    [[nodiscard]] float kdtree_get_pt(std::size_t point, std::size_t slot) const {
      return coordinates[point * dimensions + slot];
    }
    template <class Box>
    bool kdtree_get_bbox(Box& /*box*/) const {
      return false;
    }
  };

  using Builder = nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L1_Adaptor<float, Cloud>, Cloud>;

#if NANOFLANN_VERSION >= 0x150
  static const auto* root_of(const Builder& tree) { return tree.root_node_; }
  static const auto& order_of(const Builder& tree) { return tree.vAcc_; }
#else
  static const auto* root_of(const Builder& tree) { return tree.root_node; }
  static const auto& order_of(const Builder& tree) { return tree.vAcc; }
#endif

  /// Offers the wanted leaves under a node, found level by level. No step waits on the one before, or
  /// branches.
  void sweep(Id top, Sieve& sieve, Walk& walk) const {
    walk.forks.resize(std::max<std::size_t>(walk.forks.size(), 64));
    walk.forks[0] = nodes_[top].left;
    Index forks = 1;
    Index leaves = 0;
    std::array<Bounds, 2> bounds;  // NOLINT(*-member-init)
    for (Index at = 0; at < forks; ++at) {
      if (std::max(forks, leaves) + 2 > size_of(walk.leaves)) {
        walk.forks.resize(2 * (forks + leaves + 64));
        walk.leaves.resize(walk.forks.size());
      }
      const Id left = walk.forks[at];
      const TwoMasks wanted_by = screen_->bound(sieve.queries(), box(left), sieve.limits(), bounds.data());
      for (const Id side : {0, 1}) {
        const std::uint32_t lanes = wanted_by[side];
        const Id below = nodes_[left + side].left;
        walk.forks[forks] = below;
        walk.leaves[leaves] = {left + side, lanes};
        forks += static_cast<int>(lanes != 0) & static_cast<int>(below != 0);
        leaves += static_cast<int>(lanes != 0) & static_cast<int>(below == 0);
      }
    }
    for (Index at = 0; at < leaves; ++at) {
      const Node& leaf = nodes_[walk.leaves[at].node];
      sieve.offer_leaf(*screen_, walk.leaves[at].lanes, leaf.first, leaf.last);
    }
  }

  /// Halves the roots, level by level, and returns the nodes that are small enough.
  std::vector<Id> split_into_pieces(std::vector<Id>& order, Workers& workers) {
    std::vector<Id> pieces;
    for (Id next = 0; next < size_of(nodes_);) {
      std::vector<Node> parents;
      for (const auto level_end = static_cast<Id>(nodes_.size()); next < level_end; ++next) {
        const Node node = nodes_[next];
        if (node.last - node.first <= piece_size) {
          pieces.push_back(next);
          continue;
        }
        parents.push_back(node);
        nodes_[next].left = static_cast<Id>(nodes_.size());
        nodes_.resize(nodes_.size() + 2);
      }
      Node* children = nodes_.data() + nodes_.size() - 2 * parents.size();
      workers.run(size_of(parents), [&](Index at, int) {
        const Id middle = halve(parents[at], order);
        children[2 * at] = {parents[at].first, middle, 0};
        children[2 * at + 1] = {middle, parents[at].last, 0};
      });
    }
    return pieces;
  }

  /// Splits at a sample's median along the slot where the sample is most spread, and returns the boundary.
  Id halve(const Node& node, std::vector<Id>& order) const {
    constexpr Index samples = 255;
    const Id size = node.last - node.first;
    std::vector<double> values(samples);
    const auto sample = [&](Index slot) {
      for (Index i = 0; i < samples; ++i) {
        values[i] = coordinates_->coordinate(order[node.first + i * size / samples], slot);
      }
      std::nth_element(values.begin(), values.begin() + samples / 2, values.end());
      double spread = 0;
      for (const double value : values) spread += std::abs(value - values[samples / 2]);
      return spread;
    };
    Index best = 0;
    double widest = 0;
    for (Index slot = 0; slot < coordinates_->dimensions(); ++slot) {
      if (const double spread = sample(slot); spread > widest) {
        best = slot;
        widest = spread;
      }
    }
    sample(best);
    // Points at the median stay together, on the side that leaves the split more even.
    const double median = values[samples / 2];
    Index excess_above = 0;
    for (const double value : values) excess_above += (value > median ? 1 : 0) - (value < median ? 1 : 0);
    const float cut =
        excess_above > 0 ? std::nextafter(static_cast<float>(median), 1e30F) : static_cast<float>(median);
    Id middle = node.first;
    for (Id at = node.first; at < node.last; ++at) {
      std::swap(order[at], order[middle]);
      middle += coordinates_->coordinate(order[middle], best) < cut ? 1 : 0;
    }
    return middle == node.first || middle == node.last ? node.first + size / 2 : middle;
  }

  /// The nodes of a piece, its own first, with their points in leaf order.
  std::vector<Node> grow(const Node& piece, std::vector<Id>& order) const {
    if (piece.last - piece.first <= packet_size) return {piece};
    const std::vector<Id> members(order.begin() + piece.first, order.begin() + piece.last);
    const Index dimensions = coordinates_->dimensions();
    Cloud cloud{std::vector<float>(members.size() * dimensions), static_cast<std::size_t>(dimensions)};
    float* out = cloud.coordinates.data();
    for (const Id point : members) {
      for (Index slot = 0; slot < dimensions; ++slot) *out++ = coordinates_->coordinate(point, slot);
    }
    const Builder tree(static_cast<int>(dimensions), cloud,
                       nanoflann::KDTreeSingleIndexAdaptorParams(twig_size));
    std::vector<Id> places(order_of(tree).begin(), order_of(tree).end());

    std::vector<decltype(root_of(tree))> sources{root_of(tree)};
    std::vector<Node> nodes;
    for (Index at = 0; at < size_of(sources); ++at) {
      if (const auto* source = sources[at]; source->child1 == nullptr) {
        nodes.push_back(
            {static_cast<Id>(source->node_type.lr.left), static_cast<Id>(source->node_type.lr.right), 0});
      } else {
        nodes.push_back({0, 0, static_cast<Id>(sources.size())});
        sources.push_back(source->child1);
        sources.push_back(source->child2);
      }
    }
    for (Index at = 0; at < size_of(nodes); ++at) {
      if (nodes[at].left == 0) refine(nodes, at, piece.first, cloud, places.data());
    }
    for (Index at = 0; at < size_of(members); ++at) order[piece.first + at] = members[places[at]];
    for (Node& node : nodes) node = {node.first + piece.first, node.last + piece.first, node.left};
    return nodes;
  }

  /// Gives a twig two children if it is too large for a leaf, and otherwise orders it packet by packet.
  static void refine(std::vector<Node>& nodes, Index at, Id offset, const Cloud& cloud, Id* places) {
    const Node node = nodes[at];
    const Id middle = cut(node.first, node.last, offset, cloud, places);
    if (node.last - node.first > leaf_size) {
      nodes[at].left = static_cast<Id>(nodes.size());
      nodes.push_back({node.first, middle, 0});
      nodes.push_back({middle, node.last, 0});
    } else {
      cut(node.first, middle, offset, cloud, places);
      cut(middle, node.last, offset, cloud, places);
    }
  }

  /// Splits the places along their most spread slot, at the packets' boundary nearest the middle, if they
  /// span one.
  static Id cut(Id first, Id last, Id offset, const Cloud& cloud, Id* places) {
    const auto middle =
        static_cast<Id>(((first + last) / 2 + offset + packet_size / 2) / packet_size * packet_size - offset);
    if (middle <= first || middle >= last) return last;
    const Index dimensions = static_cast<Index>(cloud.dimensions);
    Index best = 0;
    float widest = 0;
    const Id step = (last - first) / 32 + 1;
    for (Index slot = 0; slot < dimensions; ++slot) {
      float low = 1e30F;
      float high = -1e30F;
      for (Id at = first; at < last; at += step) {
        low = std::min(low, cloud.kdtree_get_pt(places[at], slot));
        high = std::max(high, cloud.kdtree_get_pt(places[at], slot));
      }
      if (high - low > widest) {
        widest = high - low;
        best = slot;
      }
    }
    // A float leaves room for its place in the low bits of a double.
    std::array<double, twig_size> keys;  // NOLINT(*-member-init)
    for (Id at = first; at < last; ++at) {
      keys[at - first] = __builtin_bit_cast(
          double,
          __builtin_bit_cast(std::uint64_t, double{cloud.kdtree_get_pt(places[at], best)}) | places[at]);
    }
    place_nth(keys.data(), keys.data() + (middle - first), keys.data() + (last - first));
    for (Id at = first; at < last; ++at)
      places[at] = static_cast<Id>(__builtin_bit_cast(std::uint64_t, keys[at - first]) % piece_size);
    return middle;
  }

  void graft(Id onto, std::vector<Node>& branch) {
    for (Node& node : branch) node.left += node.left == 0 ? 0 : static_cast<Id>(nodes_.size()) - 1;
    nodes_[onto] = branch.front();
    nodes_.insert(nodes_.end(), branch.begin() + 1, branch.end());
  }

  [[nodiscard]] const std::uint32_t* box(Index node) const { return &boxes_[node * 2 * screen_->stride()]; }

  /// A word that holds a float, or a whole number from 0 up, as an integer in the same order.
  static std::int32_t order_of_word(std::uint32_t word) {
    return static_cast<std::int32_t>(word ^ (word >> 31U) * 0x7fffffffU);
  }

  /// Works backwards, so that children come before their parents.
  void fit_boxes(Id first, Id last) {
    const Index stride = screen_->stride();
    for (Index at = last - 1; at >= first; --at) {
      const Node& node = nodes_[at];
      // The corners of the children's boxes do as well as all their rows.
      const std::uint32_t* rows = node.left != 0 ? box(node.left) : screen_->words_of(node.first);
      const Index count = node.left != 0 ? 4 : node.last - node.first;
      for (Index word = 0; word < stride; ++word) {
        std::int32_t low = INT32_MAX;
        std::int32_t high = INT32_MIN;
        for (Index row = 0; row < count; ++row) {
          low = std::min(low, order_of_word(rows[row * stride + word]));
          high = std::max(high, order_of_word(rows[row * stride + word]));
        }
        boxes_[at * 2 * stride + word] = order_of_word(low);
        boxes_[(at * 2 + 1) * stride + word] = order_of_word(high);
      }
    }
  }

  const FloatScreen* coordinates_;  ///< only while the tree is being built
  const BoxedScreen* screen_ = nullptr;
  std::vector<Node> nodes_;  ///< the first are the strata's roots
  std::vector<Id> starts_;   ///< of each piece's nodes, after the trunk's
  Buffer<std::uint32_t> boxes_;
};

}  // namespace relieve::detail
