// A fork-join thread pool, through which all the library's threading and progress reporting go.
//
// A loop is a number of tasks and a function that runs one. `Workers::run` returns when every task has run
// once, or rethrows the first exception. Tasks run in any order and on any worker, so callers must make their
// results independent of both.
#pragma once

#include <algorithm>
#include <atomic>
#include <cmath>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#ifdef __linux__
#include <sched.h>
#endif

#include "relieve/detail/base/buffer.hpp"
#include "relieve/detail/base/quota.hpp"
#include "relieve/errors.hpp"
#include "relieve/execution.hpp"

namespace relieve::detail {

/// The cores that this process may run on.
inline int allowed_cores() {
#ifdef __linux__
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
#endif
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

/// The threads that can be kept busy under a quota of this many cores' worth of time.
inline int cores_within(double quota) {
  return static_cast<int>(std::min<double>(allowed_cores(), std::ceil(quota)));
}

/// The default number of threads. The quota is read once, since that takes as long as a small job.
inline int usable_cores() {
  static const double quota = cgroup::cpu_quota();
  return cores_within(quota);
}

/// The most threads that a call may use.
inline int most_threads(const Execution& execution) {
  require(execution.threads >= 0, "threads must be 0 (all cores) or more, not ", execution.threads);
  return execution.threads > 0 ? execution.threads : usable_cores();
}

/// The threads that are worth starting for a job of so many nanoseconds on one. Each must have enough to do.
/// And the caller starts and joins them one by one, so with n of them the job takes nanoseconds / n + n *
/// to_start, which is least at the square root.
inline double useful_threads(double nanoseconds) {
  constexpr double least_share = 200'000;
  constexpr double to_start = 25'000;
  return std::min(nanoseconds / least_share, std::sqrt(nanoseconds / to_start));
}

/// How a loop's tasks are handed out.
enum class Schedule {
  /// From the first task on, to whichever worker is free.
  shared_queue,
  /// Each worker starts on a range of its own, whose data stays in its cache, and then takes from the others.
  work_stealing,
};

/// The threads of one library call. They start with the first loop that can use them and end with the call,
/// unless the host program lends its own through `Execution::thread_pool`.
class Workers {
 public:
  /// `nanoseconds` is a rough guess at the whole call's time on one thread; it limits the threads started.
  Workers(const Execution& execution, double nanoseconds) : execution_(execution) {
    const double useful = useful_threads(nanoseconds);
    if (useful >= 2 || execution.threads != 0)
      size_ = static_cast<int>(std::clamp<double>(useful, 1, most_threads(execution)));
    ranges_ = std::vector<TaskRange>(size_);
  }

  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  Workers(Workers&&) = delete;
  Workers& operator=(Workers&&) = delete;

  ~Workers() {
    if (threads_.empty()) return;
    announce(opened_, [&] { closing_ = true; });
    for (std::thread& thread : threads_) thread.join();
  }

  /// Workers are numbered from 0 to `size() - 1`, and each runs one task at a time. Some may get none, as
  /// when the system refuses to start their threads.
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] InstructionSet instruction_set() const { return execution_.instruction_set; }

  /// Calls `body(task, worker)` for each task below `tasks`, in any order, and rethrows the first exception.
  /// Progress moves on to `until` as the tasks finish; by default it stands still but can cancel.
  template <class Body>
  void run(Index tasks, const Body& body, double until = 0, Schedule schedule = Schedule::shared_queue) {
    const auto call = [](const void* erased, Index task, int worker) {
      (*static_cast<const Body*>(erased))(task, worker);
    };
    run_loop({call, &body, tasks, std::max(until, done_), schedule == Schedule::work_stealing ? size_ : 1});
  }

  /// Calls `body(first, last, worker)` for consecutive ranges of `step` items that cover `count` items.
  template <class Body>
  void run_ranges(Index count, Index step, const Body& body, double until = 0,
                  Schedule schedule = Schedule::shared_queue) {
    run(
        ceil_div(count, step),
        [&](Index task, int worker) { body(task * step, std::min(count, (task + 1) * step), worker); }, until,
        schedule);
  }

  /// The progress that the loops so far have reached.
  [[nodiscard]] double done() const { return done_; }

  /// Reports progress from the caller's thread, between loops.
  void report(double done) {
    done_ = std::max(done, done_);
    report_progress(execution_, done_);
  }

  /// For long tasks: throws `Cancelled` if the loop has failed elsewhere or the progress callback returns
  /// false.
  void poll(int worker) {
    if (failed_) throw Cancelled();
    if (!execution_.progress || worker != reporter_) return;
    const double share = static_cast<double>(finished_) / static_cast<double>(loop_.tasks * task_steps);
    report_progress(execution_, std::min(loop_.until, done_ + (loop_.until - done_) * share));
  }

  /// The same, from a task that has done this share of its work.
  void poll(int worker, double done) {
    const auto steps = static_cast<Index>(std::min(done, 1.0) * task_steps);
    Index& counted = ranges_[worker].steps_counted;
    if (execution_.progress && steps > counted) finished_ += steps - std::exchange(counted, steps);
    poll(worker);
  }

  /// Settings for a library call made inside a task, which stops when this call does, and whose progress
  /// counts as the task's. Any threads beyond the task's own are new ones, and never the host's.
  [[nodiscard]] Execution nested(int worker, int threads = 1) {
    return {threads, [this, worker](double done) { return poll(worker, done), true; },
            execution_.instruction_set};
  }

 private:
  /// Progress within a task is counted in this many steps.
  static constexpr Index task_steps = Index{1} << 16U;

  struct Loop {
    void (*call)(const void* body, Index task, int worker);
    const void* body;
    Index tasks;
    double until;
    int ranges;
  };

  struct alignas(cache_line) TaskRange {
    std::atomic<Index> next{0};
    Index end = 0;
    Index steps_counted = 0;  ///< of the task that this range's worker is running
  };

  /// Starts as many of the threads as the system allows. It is tried once, before the first shared loop.
  void start_threads() {
    if (std::exchange(has_started_, true)) return;
    try {
      for (int worker = 1; worker < size_; ++worker) threads_.emplace_back([this, worker] { serve(worker); });
    } catch (const std::system_error&) {
      return;  // the workers that there are take over the others' tasks
    }
  }

  RELIEVE_NOINLINE void run_loop(const Loop& loop) {
    const bool shared = size_ > 1 && loop.tasks > 1;
    loop_ = loop;
    for (int at = 0; at < loop.ranges; ++at) {
      ranges_[at].next = ceil_div(at * loop.tasks, loop.ranges);
      ranges_[at].end = ceil_div((at + 1) * loop.tasks, loop.ranges);
    }
    finished_ = 0;
    if (!shared) {
      work(0);
    } else if (execution_.thread_pool) {
      work_on_host_threads();
    } else {
      work_on_own_threads();
    }
    if (failed_.exchange(false)) std::rethrow_exception(failure_);
    report(loop.until);
  }

  /// The caller waits only for the threads that joined the loop in time, and not for one that is still
  /// starting or waking.
  void work_on_own_threads() {
    announce(opened_, [&] {
      is_open_ = true;
      ++round_;
    });
    start_threads();
    work(0);
    is_open_ = false;
    await(emptied_, [&] { return busy_ == 0; });
  }

  /// The host decides which worker, if any, runs on the caller's thread and so may report progress.
  void work_on_host_threads() {
    const std::thread::id caller = std::this_thread::get_id();
    reporter_ = -1;
    execution_.thread_pool(size_, [&](int worker) {
      if (worker < 0 || worker >= size_) return;
      if (std::this_thread::get_id() == caller) reporter_ = worker;
      work(worker);
    });
    reporter_ = 0;
    work(0);  // finds no task left, unless the pool dropped its calls, as one that is shutting down may
  }

  /// A thread counts itself in before it looks at `is_open_`, and the caller clears that before it looks at
  /// the count. So no thread reads a loop while the caller replaces it.
  void serve(int worker) {
    for (Index served = 0;;) {
      await(opened_, [&] { return closing_ || round_ > served; });
      if (closing_) return;
      served = round_;
      ++busy_;
      if (is_open_) work(worker);
      if (--busy_ == 0) announce(emptied_, [] {});
    }
  }

  void work(int worker) noexcept {
    try {
      for (int turn = 0; turn < loop_.ranges; ++turn) {
        TaskRange& range = ranges_[(worker + turn) % loop_.ranges];
        for (Index task = range.next++; task < range.end; task = range.next++) {
          poll(worker);
          loop_.call(loop_.body, task, worker);
          if (execution_.progress) finished_ += task_steps - std::exchange(ranges_[worker].steps_counted, 0);
        }
      }
    } catch (...) {
      if (!failed_.exchange(true)) failure_ = std::current_exception();
    }
  }

  template <class Change>
  void announce(std::condition_variable& event, Change change) {
    const std::lock_guard<std::mutex> lock(mutex_);
    change();
    event.notify_all();
  }

  // Loops often follow each other within microseconds, less than it takes to wake a sleeping thread.
  template <class Condition>
  void await(std::condition_variable& event, Condition condition) {
    for (int spin = 0; spin < 500; ++spin) {
      if (condition()) return;
      std::this_thread::yield();
    }
    std::unique_lock<std::mutex> lock(mutex_);
    event.wait(lock, condition);
  }

  Execution execution_;
  int size_ = 1;
  bool has_started_ = false;
  double done_ = 0;
  Loop loop_{};
  std::vector<TaskRange> ranges_;
  std::atomic<Index> finished_{0};  ///< in steps
  std::atomic<Index> round_{0};
  std::atomic<bool> is_open_{false};  ///< whether threads may still join the loop
  std::atomic<int> busy_{0};          ///< the threads that are in it, besides the caller's
  std::atomic<int> reporter_{0};      ///< the worker that runs on the caller's thread
  std::atomic<bool> closing_{false};
  std::atomic<bool> failed_{false};
  std::exception_ptr failure_;
  std::mutex mutex_;
  std::condition_variable opened_;   ///< a loop, or the call has ended
  std::condition_variable emptied_;  ///< the last thread has left a loop
  std::vector<std::thread> threads_;
};

/// Settings for a library call that makes up the part of a longer job from `from` to `until`.
inline Execution part_of(const Execution& whole, double from, double until) {
  Execution part = whole;
  if (whole.progress) {
    part.progress = [tell = whole.progress, from, until](double done) {
      return tell(done < 1 ? from + (until - from) * done : until);
    };
  }
  return part;
}

}  // namespace relieve::detail
