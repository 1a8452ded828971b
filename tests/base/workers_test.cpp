#include "relieve/detail/base/workers.hpp"

#include <set>
#include <stdexcept>

#include "support/catch.hpp"
#include "support/no_new_threads.hpp"

using namespace relieve;

namespace {

constexpr double long_job = 1e9;

}  // namespace

TEST_CASE("each task runs once, loop after loop") {
  detail::Workers workers({5, {}, {}}, long_job);
  std::vector<int> runs(1000);
  for (int loop = 0; loop < 50; ++loop) {
    workers.run_ranges(1000, 1 + loop, [&](Index first, Index last, int) {
      for (Index at = first; at < last; ++at) ++runs[at];
    });
  }
  CHECK(runs == std::vector<int>(1000, 50));
}

TEST_CASE("a loop ends with its tasks, whenever each thread comes to it") {
  detail::Workers workers({16, {}, {}}, long_job);
  std::vector<int> rounds(3);
  for (int loop = 1; loop <= 2000; ++loop) {
    workers.run(3, [&](Index task, int) {
      if (task == loop % 3) std::this_thread::yield();
      rounds[task] = loop;
    });
    if (rounds != std::vector<int>(3, loop)) break;
  }
  CHECK(rounds == std::vector<int>(3, 2000));
}

TEST_CASE("a small job stays on the caller's thread") {
  detail::Workers workers({8, {}, {}}, 1000);
  std::set<std::thread::id> threads;
  workers.run(100, [&](Index, int) { threads.insert(std::this_thread::get_id()); });
  CHECK(threads == std::set{std::this_thread::get_id()});
}

#ifdef __GLIBC__
TEST_CASE("the caller does the tasks of threads that cannot start") {
  detail::Workers workers({4, {}, {}}, long_job);
  std::vector<int> runs(100);
  const auto count_if_caller = [&](Index task, int worker) { runs[task] += static_cast<int>(worker == 0); };
  {
    const NoNewThreads refusal;
    workers.run(100, count_if_caller);
  }
  workers.run(100, count_if_caller, 0, detail::Schedule::work_stealing);
  CHECK(runs == std::vector<int>(100, 2));
}
#endif

TEST_CASE("a task's exception reaches the caller, and the workers go on serving") {
  detail::Workers workers({4, {}, {}}, long_job);
  const auto fail_once = [](Index task, int) {
    if (task == 500) throw std::domain_error("task 500");
  };
  CHECK_THROWS_AS(workers.run(1000, fail_once), std::domain_error);
  std::atomic<int> done{0};
  workers.run(1000, [&](Index, int) { ++done; });
  CHECK(done == 1000);
}

TEST_CASE("progress is reported on the caller's thread, within the part it was given") {
  std::vector<double> reports;
  const auto caller = std::this_thread::get_id();
  const Progress record = [&](double done) {
    return reports.push_back(done), std::this_thread::get_id() == caller;
  };
  detail::Workers workers(detail::part_of({4, record, {}}, 0.5, 0.75), long_job);
  workers.run(
      1000, [](Index, int) {}, 1);
  CHECK(std::is_sorted(reports.begin(), reports.end()));
  CHECK(reports.front() >= 0.5);
  CHECK(reports.back() == 0.75);
}

TEST_CASE("a call inside a task moves the whole loop's progress") {
  std::vector<double> reports;
  detail::Workers workers({1, [&](double done) { return reports.push_back(done), true; }, {}}, long_job);
  const auto task = [&](Index, int worker) {
    for (const double done : {0.5, 0.25}) detail::report_progress(workers.nested(worker), done);
  };
  workers.run(2, task, 1);
  CHECK(reports == std::vector<double>{0, 0.25, 0.25, 0.5, 0.75, 0.75, 1});
}

TEST_CASE("a host's pool may run the workers in any order, on any thread, or not at all") {
  const auto caller = std::this_thread::get_id();
  const int on_caller = GENERATE(-1, 0, 2);
  const bool drops_the_rest = GENERATE(false, true);
  std::atomic<int> strangers{0};
  Execution execution(
      4, [&](double) { return strangers += static_cast<int>(std::this_thread::get_id() != caller), true; },
      {});
  int most = 0;
  execution.thread_pool = [&](int count, const std::function<void(int)>& work) {
    most = count;
    std::vector<std::thread> threads;
    for (int number = count - 1; number >= 0 && !drops_the_rest; --number) {
      if (number != on_caller) threads.emplace_back(work, number);
    }
    if (on_caller >= 0) work(on_caller);
    for (std::thread& thread : threads) thread.join();
  };
  detail::Workers workers(execution, long_job);
  std::vector<int> runs(1000);
  workers.run(
      1000, [&](Index task, int) { ++runs[task]; }, 1, detail::Schedule::work_stealing);
  CHECK(runs == std::vector<int>(1000, 1));
  CHECK(most == 4);
  CHECK(strangers == 0);
  CHECK_THROWS_AS(workers.run(9, [](Index, int) { throw std::domain_error("any"); }), std::domain_error);
}

TEST_CASE("with a host's pool, tasks run on its threads alone, and progress follows the caller's worker") {
  std::set<std::thread::id> threads;
  int reports = 0;
  Execution execution(4, [&](double) { return ++reports, true; }, {});
  execution.thread_pool = [](int count, const std::function<void(int)>& work) {
    while (count > 0) work(--count);
  };
  detail::Workers(execution, long_job).run(100, [&](Index, int) {
    threads.insert(std::this_thread::get_id());
  });
  CHECK(threads == std::set{std::this_thread::get_id()});
  CHECK(reports >= 100);
}
