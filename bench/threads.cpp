// How each kind of job scales with threads. The time is that on one thread, and the counter `xN` is how many
// times quicker N threads are, for each power of two up to the number of cores.
#include <benchmark/benchmark.h>

#include <functional>
#include <string>

#include "relief_tables.hpp"
#include "relieve/relieve.hpp"

namespace threads_bench {

using namespace relieve;

using Job = std::function<void(const Features& X, const Target& y, int threads)>;

template <class Options>
Options on_threads(int threads) {
  Options options;
  options.threads = threads;
  return options;
}

void scaling(benchmark::State& state, const Job& job) {
  const Eigen::MatrixXd X = gaussian(state.range(0), state.range(1));
  const Target y = classes(relief_tables::labels_of(X));
  const auto seconds = [&](int threads) {
    return relief_tables::best_seconds([&] { job(X, y, threads); }, 0.5);
  };
  for ([[maybe_unused]] auto round : state) {
    const double alone = seconds(1);
    state.SetIterationTime(alone);
    for (int threads = 2; threads <= detail::usable_cores(); threads *= 2)
      state.counters["x" + std::to_string(threads)] = alone / seconds(threads);
  }
}

Job weighing(ReliefMethod method) {
  return [method](const Features& X, const Target& y, int threads) {
    weigh(X, y, method, on_threads<ReliefOptions>(threads));
  };
}

Job picking(Criterion criterion) {
  return [criterion](const Features& X, const Target& y, int threads) {
    pick(X, y, criterion, 50, on_threads<InformationOptions>(threads));
  };
}

Job selecting(const Ranker& ranker, const Cutoff& cutoff = {}) {
  return [=](const Features& X, const Target& y, int threads) {
    auto options = on_threads<SelectOptions>(threads);
    options.cutoff = cutoff;
    select(X, y, ranker, options);
  };
}

void scan_pairs(const Features& X, const Target& y, int threads) {
  interactions(X, y, on_threads<InteractionOptions>(threads));
}

void subsample(const Features& X, const Target& y, int threads) {
  stability(X, y, {}, on_threads<StabilityOptions>(threads));
}

void cross_validate(const Features& X, const Target& y, int threads) {
  validate(X, y, {}, on_threads<ValidationOptions>(threads));
}

void scale(const Features& X, const Target& /*y*/, int threads) {
  benchmark::DoNotOptimize(Scaler(Scaling::robust).fit_transform(X, on_threads<Execution>(threads)));
}

void once(benchmark::internal::Benchmark* runs) {
  runs->Unit(benchmark::kMillisecond)->UseManualTime()->Iterations(1);
}

void select_shapes(benchmark::internal::Benchmark* runs) {
  runs->Apply(once)->Args({2000, 200})->Args({200, 20'000})->Args({5000, 1000});
  runs->Args({20'000, 50})->Args({1'000'000, 20});
}

BENCHMARK_CAPTURE(scaling, relieff, weighing(ReliefMethod::relieff))
    ->Apply(once)
    ->Args({2000, 50})
    ->Args({20'000, 50})
    ->Args({10'000, 300})
    ->Args({500, 20'000})
    ->Args({200'000, 3})
    ->Args({100'000, 6})
    ->Args({1'000'000, 4});
BENCHMARK_CAPTURE(scaling, multisurf, weighing(ReliefMethod::multisurf))
    ->Apply(once)
    ->Args({2000, 1000})
    ->Args({10'000, 50});
BENCHMARK_CAPTURE(scaling, jmi, picking(Criterion::jmi))
    ->Apply(once)
    ->Args({500, 20'000})
    ->Args({10'000, 2000})
    ->Args({300'000, 60});
BENCHMARK_CAPTURE(scaling, interactions, scan_pairs)->Apply(once)->Args({200, 20'000})->Args({10'000, 2000});
BENCHMARK_CAPTURE(scaling, select, selecting({}))->Apply(select_shapes);
BENCHMARK_CAPTURE(scaling, compact, selecting({}, Cutoff::compact()))->Apply(select_shapes);
BENCHMARK_CAPTURE(scaling, select_relieff, selecting(ReliefMethod::relieff))
    ->Apply(once)
    ->Args({2000, 200})
    ->Args({20'000, 50});
BENCHMARK_CAPTURE(scaling, stability, subsample)->Apply(once)->Args({2000, 200});
BENCHMARK_CAPTURE(scaling, validate, cross_validate)->Apply(once)->Args({2000, 200})->Args({20'000, 50});
BENCHMARK_CAPTURE(scaling, robust_scaler, scale)->Apply(once)->Args({1'000'000, 20});

}  // namespace threads_bench
