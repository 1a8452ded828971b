#include <atomic>
#include <thread>

#include "hardening/jobs.hpp"
#include "support/catch.hpp"

namespace hardening {

TEST_CASE("many threads may call at once, on the same table, and all get the same answer") {
  for (const Job& job : jobs()) {
    const Eigen::VectorXd expected = job.run(on_threads(1));
    std::atomic<int> right{0};
    std::vector<std::thread> callers(6);
    for (int caller = 0; caller < 6; ++caller) {
      callers[caller] =
          std::thread([&, caller] { right += job.run(on_threads(1 + caller % 3)) == expected ? 1 : 0; });
    }
    for (std::thread& caller : callers) caller.join();
    CAPTURE(job.name);
    CHECK(right == 6);
  }
}

}  // namespace hardening
