// A k-d tree whose nodes have tight boxes, searched by a whole packet of queries at once.
#pragma once

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "relieve/search/sieve.hpp"
#include "relieve/search/splitter.hpp"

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

  /// The screen has coded the points in leaf order.
  Tree(TreeShape shape, const BoxedScreen& screen, Workers& workers)
      : screen_(&screen), nodes_(std::move(shape.nodes)) {
    boxes_ = Buffer<std::uint32_t>(size_of(nodes_) * 2 * screen.stride());
    workers.run(size_of(shape.starts) - 1,
                [&](Index piece, int) { fit_boxes(shape.starts[piece], shape.starts[piece + 1]); });
    fit_boxes(0, shape.starts[0]);
  }

  /// Offers the sieve every leaf of the stratum that any of its queries could use. While most queries want a
  /// node, its nearer side goes first, to bring their limits down soon.
  void offer(int stratum, Sieve& sieve, Walk& walk) const {
    std::vector<Fork>& stack = walk.stack;
    Index depth = 0;
    for (Visit next{stratum, ~0U};;) {
      if (const TreeNode& node = nodes_[next.node]; node.left == 0) {
        sieve.offer_leaf(*screen_, next.lanes, node.first, node.last);
      } else if (count_lanes(next.lanes) <= most_for_sweep) {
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
  /// Once a few queries have dropped out, the limits are tight enough for order not to matter.
  static constexpr int most_for_sweep = 28;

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
      const TreeNode& leaf = nodes_[walk.leaves[at].node];
      sieve.offer_leaf(*screen_, walk.leaves[at].lanes, leaf.first, leaf.last);
    }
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
      const TreeNode& node = nodes_[at];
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

  const BoxedScreen* screen_;
  std::vector<TreeNode> nodes_;
  Buffer<std::uint32_t> boxes_;
};

}  // namespace relieve::detail
