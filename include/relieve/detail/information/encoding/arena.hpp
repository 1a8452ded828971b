// An arena allocator.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "relieve/detail/base/buffer.hpp"

namespace relieve::detail {

/// Many small arrays that live as long as it does, cut from a few large blocks.
class Arena {
 public:
  explicit Arena(Index block_bytes) : block_bytes_(block_bytes) {}

  template <class T>
  T* take(Index count, Index alignment = alignof(T)) {
    const Index bytes = count * static_cast<Index>(sizeof(T));
    used_ = round_up(used_, alignment);
    if (blocks_.empty() || used_ + bytes > blocks_.back().size()) {
      blocks_.emplace_back(std::max(bytes, block_bytes_));
      used_ = 0;
    }
    void* start = blocks_.back().data() + used_;
    used_ += bytes;
    return static_cast<T*>(start);
  }

 private:
  std::vector<Buffer<std::byte>> blocks_;
  Index block_bytes_;
  Index used_ = 0;
};

}  // namespace relieve::detail
