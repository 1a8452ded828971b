// Finding the leaves that a packet wants.

/// `BoxedScreen::find_leaves`, level by level, so that no step waits on the one before or branches.
/// `wanted_by(left)` gives the queries that may want a node and its sibling.
template <class WantedBy>
inline Visit* sweep(const TreeNode* nodes, Visit* forks, Index count, Visit* leaves,
                    const WantedBy wanted_by) {
  for (Visit* end = forks + count; forks != end; ++forks) {
    const Visit fork = *forks;
    const TwoMasks masks = wanted_by(fork.node);
    RELIEVE_UNROLL
    for (Id side = 0; side < 2; ++side) {
      const std::uint32_t wanting = masks[side] & fork.lanes;
      const Id below = nodes[fork.node + side].left;
      *end = {below, wanting};
      *leaves = {fork.node + side, wanting};
      end += static_cast<int>(wanting != 0) & static_cast<int>(below != 0);
      leaves += static_cast<int>(wanting != 0) & static_cast<int>(below == 0);
    }
  }
  return leaves;
}
