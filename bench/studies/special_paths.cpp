// What each special path of the search and of Relief gains. A job is timed as it usually runs, and then with
// each of its paths switched off in turn, so that it takes the best of what is left. counting_paths.cpp does
// the same for counting.
//
// Times are one thread's CPU time, the least of several alternating runs, which a busy machine disturbs
// least.
#include <Eigen/SparseCore>
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <functional>
#include <string>
#include <vector>

#include "relief_tables.hpp"
#include "relieve/detail/relief/methods_impl.hpp"
#include "relieve/samplers.hpp"

using namespace relieve;

namespace {

using detail::Path;
using detail::Plan;
using detail::PlanOverride;

/// One way to run a job.
struct TimedRun {
  std::string name;
  std::function<void()> run;
  double seconds = detail::infinity;
};

double cpu_seconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

/// Prints each run's time over that of the first.
void compare(const Features& table, std::vector<TimedRun> runs) {
  constexpr int most_rounds = 7;
  constexpr double clear_gain = 3;  // a run that is this much slower is not repeated
  const double deadline = cpu_seconds() + 2;
  for (int round = 0; round < most_rounds && (round < 3 || cpu_seconds() < deadline); ++round) {
    for (TimedRun& timed : runs) {
      if (round > 0 && timed.seconds > clear_gain * runs[0].seconds) continue;
      const double start = cpu_seconds();
      timed.run();
      timed.seconds = std::min(timed.seconds, cpu_seconds() - start);
    }
  }
  std::printf("%s, %td x %td: %.1f ms\n", runs[0].name.c_str(), table.rows(), table.cols(),
              1e3 * runs[0].seconds);
  for (std::size_t at = 1; at < runs.size(); ++at) {
    std::printf("  %7.2fx from %s\n", runs[at].seconds / runs[0].seconds, runs[at].name.c_str());
  }
  std::fflush(stdout);
}

void study_paths(const char* name, ReliefMethod method, const Features& table, ReliefOptions options = {},
                 Index classes = 2) {
  const Classes labels = relief_tables::labels_of(table, classes);
  options.threads = 1;
  const auto run_without = [&](Plan paths) {
    detail::ReliefJob job(table, labels, options);
    job.plan_override = PlanOverride::without(paths);
    return detail::totals_of(method, job).plan;
  };
  const Plan usual = run_without({});
  std::vector<TimedRun> runs{{name, [&] { run_without({}); }}};
  for (std::size_t at = 0; at < detail::path_names.size(); ++at) {
    const auto path = static_cast<Path>(at);
    if (usual.uses(path))
      runs.push_back({detail::path_names[at], [&run_without, path] { run_without({path}); }});
  }
  compare(table, runs);
}

ReliefOptions by_metric(Metric metric) {
  ReliefOptions options;
  options.metric = metric;
  return options;
}

ReliefOptions sampling(Index queries) {
  ReliefOptions options;
  options.sampler = uniform_sampler(queries);
  return options;
}

Eigen::MatrixXd with_missing_cells(Eigen::MatrixXd cells) {
  Random random(5);
  for (double& cell : cells.reshaped()) cell = random.uniform() < 0.01 ? detail::missing : cell;
  return cells;
}

/// Five clusters, each a billionth as wide as the table.
Eigen::MatrixXd tight_clusters(Index rows, Index cols) {
  return 1e-9 * gaussian(rows, cols) + gaussian(5, cols, 2).replicate(rows / 5, 1);
}

/// Counts of 100 words a row, from a vocabulary in which the first words are much the commonest.
Eigen::SparseMatrix<double> word_counts(Index rows, Index cols) {
  Random random(6);
  std::vector<Eigen::Triplet<double>> words;
  for (Index at = 0; at < 100 * rows; ++at) {
    words.emplace_back(at / 100,
                       static_cast<Index>(std::pow(static_cast<double>(cols), random.uniform())) - 1, 1);
  }
  Eigen::SparseMatrix<double> counts(rows, cols);
  counts.setFromTriplets(words.begin(), words.end());
  return counts;
}

void study_nearest_paths() {
  constexpr ReliefMethod method = ReliefMethod::relieff;
  study_paths("ReliefF, Gaussian", method, gaussian(100'000, 3));
  study_paths("ReliefF, Gaussian", method, gaussian(100'000, 6));
  study_paths("ReliefF, three hidden causes", method, relief_tables::mixed_causes(50'000, 20, 3));
  study_paths("ReliefF, Gaussian", method, gaussian(20'000, 50));
  study_paths("ReliefF, Gaussian", method, gaussian(10'000, 300));
  study_paths("ReliefF, Gaussian", method, gaussian(40'000, 200));
  study_paths("ReliefF, 5,000 sampled rows", method, gaussian(200'000, 50), sampling(5000));
  study_paths("ReliefF, 5,000 sampled rows", method, gaussian(100'000, 200), sampling(5000));
  study_paths("ReliefF, ten classes", method, gaussian(50'000, 50), {}, 10);
  study_paths("ReliefF, Gaussian", method, gaussian(2000, 5000));
  study_paths("ReliefF, Gaussian", method, gaussian(500, 20'000));
  study_paths("ReliefF, 1% missing", method, with_missing_cells(gaussian(30'000, 100)));
  study_paths("ReliefF, tight clusters", method, tight_clusters(20'000, 3));
  study_paths("ReliefF, Euclidean", method, gaussian(20'000, 50), by_metric(Metric::euclidean));
  study_paths("ReliefF, Chebyshev", method, gaussian(5000, 50), by_metric(Metric::chebyshev));
  study_paths("ReliefF, genotypes", method, relief_tables::genotypes<double>(3000, 5000));
  study_paths("ReliefF, sparse word counts", method, word_counts(1000, 50'000));
}

void study_radius_paths() {
  study_paths("MultiSURF, Gaussian", ReliefMethod::multisurf, gaussian(2000, 1000));
  study_paths("MultiSURF, 1% missing", ReliefMethod::multisurf, with_missing_cells(gaussian(2000, 200)));
  study_paths("MultiSURF, genotypes", ReliefMethod::multisurf, relief_tables::genotypes<double>(2000, 2000));
  study_paths("MultiSURF, Euclidean", ReliefMethod::multisurf, gaussian(3000, 50),
              by_metric(Metric::euclidean));
  study_paths("MultiSURF*, Gaussian", ReliefMethod::multisurfstar, gaussian(3000, 300));
  study_paths("SURF, Gaussian", ReliefMethod::surf, gaussian(3000, 300));
  study_paths("SURF*, Gaussian", ReliefMethod::surfstar, gaussian(3000, 300));
}

}  // namespace

int main() {
  study_nearest_paths();
  study_radius_paths();
}
