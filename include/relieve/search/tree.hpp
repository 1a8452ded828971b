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
  /// A node that a search has yet to visit, and the least key that each query can meet in it.
  struct Visit {
    alignas(cache_line) std::array<float, packet_size> bounds;
    Id node;
  };

  /// Reorders the points, and recodes the screen to match.
  Tree(FloatScreen& screen, Points& points, Workers& workers) : screen_(&screen) {
    std::vector<Id> order(points.size());
    std::iota(order.begin(), order.end(), 0);
    for (int stratum = 0; stratum < points.stratum_count(); ++stratum) {
      nodes_.push_back({points.begin(stratum), points.end(stratum), 0});
    }
    const std::vector<Id> pieces = split_into_pieces(order, workers);
    const auto trunk_size = static_cast<Id>(nodes_.size());

    std::vector<std::vector<Node>> branches(pieces.size());
    workers.run(size_of(pieces),
                [&](Index piece, int) { branches[piece] = grow(nodes_[pieces[piece]], order); });
    std::vector<Id> starts{trunk_size};
    for (Index piece = 0; piece < size_of(pieces); ++piece) {
      graft(pieces[piece], branches[piece]);
      starts.push_back(static_cast<Id>(nodes_.size()));
    }

    points.reorder(order, workers);
    screen.recode(points, workers);
    boxes_ = Buffer<float>(size_of(nodes_) * 2 * screen.stride());
    workers.run(size_of(pieces), [&](Index piece, int) { fit_boxes(starts[piece], starts[piece + 1]); });
    fit_boxes(0, trunk_size);
  }

  /// Offers the sieve every leaf of the stratum that any of its queries could use, the nearer side first.
  void offer(int stratum, Sieve& sieve, std::vector<Visit>& stack) const {
    stack.assign(1, {{}, stratum});
    while (!stack.empty()) {
      const Node& node = nodes_[stack.back().node];
      const bool is_useful = sieve.could_use(stack.back().bounds.data());
      stack.pop_back();
      if (!is_useful) continue;
      if (node.left == 0) {
        sieve.offer(node.first, node.last);
        continue;
      }
      std::array<Visit, 2> sides;  // NOLINT(*-member-init)
      std::array<float, 2> farness{};
      for (const int side : {0, 1}) {
        sides[side].node = node.left + side;
        farness[side] = screen_->bound(sieve.queries(), box(node.left + side), sides[side].bounds.data());
      }
      const int nearer = farness[1] < farness[0] ? 1 : 0;
      stack.push_back(sides[1 - nearer]);
      stack.push_back(sides[nearer]);
    }
  }

 private:
  static constexpr int leaf_size = 96;
  /// nanoflann splits further than the leaves, which keeps the queries of a packet close.
  static constexpr int split_size = 32;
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
        values[i] = screen_->coordinate(order[node.first + i * size / samples], slot);
      }
      std::nth_element(values.begin(), values.begin() + samples / 2, values.end());
      double spread = 0;
      for (const double value : values) spread += std::abs(value - values[samples / 2]);
      return spread;
    };
    Index best = 0;
    double widest = 0;
    for (Index slot = 0; slot < screen_->dimensions(); ++slot) {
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
        excess_above > 0 ? std::nextafter(static_cast<float>(median), no_key) : static_cast<float>(median);
    Id middle = node.first;
    for (Id at = node.first; at < node.last; ++at) {
      std::swap(order[at], order[middle]);
      middle += screen_->coordinate(order[middle], best) < cut ? 1 : 0;
    }
    return middle == node.first || middle == node.last ? node.first + size / 2 : middle;
  }

  /// The nodes of a piece, its own first, with their points in leaf order.
  std::vector<Node> grow(const Node& piece, std::vector<Id>& order) const {
    if (piece.last - piece.first <= leaf_size) return {piece};
    const std::vector<Id> members(order.begin() + piece.first, order.begin() + piece.last);
    const Index dimensions = screen_->dimensions();
    Cloud cloud{std::vector<float>(members.size() * dimensions), static_cast<std::size_t>(dimensions)};
    float* out = cloud.coordinates.data();
    for (const Id point : members) {
      for (Index slot = 0; slot < dimensions; ++slot) *out++ = screen_->coordinate(point, slot);
    }
    const Builder tree(static_cast<int>(dimensions), cloud,
                       nanoflann::KDTreeSingleIndexAdaptorParams(split_size));
    for (Index at = 0; at < size_of(members); ++at) order[piece.first + at] = members[order_of(tree)[at]];

    std::vector<decltype(root_of(tree))> sources{root_of(tree)};
    std::vector<Node> nodes;
    for (Index at = 0; at < size_of(sources); ++at) {
      const auto* leftmost = sources[at];
      const auto* rightmost = sources[at];
      while (leftmost->child1 != nullptr) leftmost = leftmost->child1;
      while (rightmost->child2 != nullptr) rightmost = rightmost->child2;
      Node& node = nodes.emplace_back(Node{piece.first + static_cast<Id>(leftmost->node_type.lr.left),
                                           piece.first + static_cast<Id>(rightmost->node_type.lr.right), 0});
      if (node.last - node.first <= leaf_size) continue;
      node.left = static_cast<Id>(sources.size());
      sources.push_back(sources[at]->child1);
      sources.push_back(sources[at]->child2);
    }
    return nodes;
  }

  void graft(Id onto, std::vector<Node>& branch) {
    for (Node& node : branch) node.left += node.left == 0 ? 0 : static_cast<Id>(nodes_.size()) - 1;
    nodes_[onto] = branch.front();
    nodes_.insert(nodes_.end(), branch.begin() + 1, branch.end());
  }

  [[nodiscard]] const float* box(Index node) const { return &boxes_[node * 2 * screen_->stride()]; }

  /// Works backwards, so that children come before their parents.
  void fit_boxes(Id first, Id last) {
    const Index stride = screen_->stride();
    for (Index at = last - 1; at >= first; --at) {
      const Node& node = nodes_[at];
      for (Index word = 0; word < stride; ++word) {
        float low = no_key;
        float high = -no_key;
        if (node.left != 0) {
          low = std::min(box(node.left)[word], box(node.left + 1)[word]);
          high = std::max(box(node.left)[stride + word], box(node.left + 1)[stride + word]);
        } else {
          for (Index point = node.first; point < node.last; ++point) {
            low = std::min(low, screen_->word(point, word));
            high = std::max(high, screen_->word(point, word));
          }
        }
        boxes_[at * 2 * stride + word] = low;
        boxes_[(at * 2 + 1) * stride + word] = high;
      }
    }
  }

  const FloatScreen* screen_;
  std::vector<Node> nodes_;  ///< the first are the strata's roots
  Buffer<float> boxes_;
};

}  // namespace relieve::detail
