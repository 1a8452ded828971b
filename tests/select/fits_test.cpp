// How many fits of one table share the threads.
#include "relieve/detail/select/fits.hpp"

#include <functional>
#include <vector>

#include "support/catch.hpp"

namespace fits_test {
namespace {

/// The threads that each of the fits is given.
std::vector<int> threads_of_fits(relieve::Index fits, const relieve::Execution& execution) {
  std::vector<int> threads(fits);
  const Eigen::MatrixXd table = Eigen::MatrixXd::Zero(1000, 100);
  relieve::detail::run_fits(fits, table, execution, [&](relieve::Index fit, const relieve::Execution& own) {
    threads[fit] = own.threads;
  });
  return threads;
}

TEST_CASE("fits that are fewer than the threads share them out, and use no more than there are") {
  CHECK(threads_of_fits(4, {12, {}, {}}) == std::vector<int>(4, 3));
  CHECK(threads_of_fits(9, {4, {}, {}}) == std::vector<int>(9, 1));
  CHECK(threads_of_fits(1, {4, {}, {}}) == std::vector<int>{4});
}

TEST_CASE("on a host's pool, fits take one thread each or all of them in turn") {
  relieve::Execution execution(6, {}, {});
  execution.thread_pool = [](int count, const std::function<void(int)>& work) {
    while (count > 0) work(--count);
  };
  CHECK(threads_of_fits(3, execution) == std::vector<int>(3, 6));
  CHECK(threads_of_fits(8, execution) == std::vector<int>(8, 1));
}

}  // namespace
}  // namespace fits_test
