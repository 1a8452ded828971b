// Sharing out a loop that runs again and again, so that each item stays in one core's cache.
#pragma once

#include <algorithm>
#include <atomic>
#include <vector>

#include "relieve/core/buffer.hpp"
#include "relieve/core/workers.hpp"

namespace relieve::detail {

/// Each worker does its own stretch of the items, and then helps with what is left of the others'.
class Stints {
 public:
  explicit Stints(Workers& workers) : workers_(&workers), stints_(workers.size()) {}

  /// As `Workers::run_ranges`, with progress standing still.
  template <class Body>
  void run_ranges(Index count, Index step, const Body& body) {
    const Index tasks = ceil_div(count, step);
    const Index size = size_of(stints_);
    for (Index at = 0; at < size; ++at) {
      stints_[at].next.store(ceil_div(at * tasks, size) * step, std::memory_order_relaxed);
      stints_[at].end = std::min(count, ceil_div((at + 1) * tasks, size) * step);
    }
    workers_->run(std::min(size, tasks), [&](Index /*task*/, int worker) {
      for (Index turn = 0; turn < size; ++turn) {
        Stint& stint = stints_[(worker + turn) % size];
        for (Index first = 0; stint.next < stint.end && (first = stint.next.fetch_add(step)) < stint.end;) {
          workers_->poll(worker);
          body(first, std::min(count, first + step), worker);
        }
      }
    });
  }

 private:
  struct alignas(cache_line) Stint {
    std::atomic<Index> next{0};
    Index end = 0;
  };

  Workers* workers_;
  std::vector<Stint> stints_;
};

}  // namespace relieve::detail
