// The tables of dependent rows in docs/performance.md. The argument is the number of tables of each design.
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "relieve/significance.hpp"
#include "rows/tables.hpp"

using namespace relieve;
using namespace simulated;

namespace {

struct Design {
  const char* name;
  Maker maker;
  Index rows;
  Index columns;
};

/// Prints a cell: the share of the true columns that is kept, or of the tables that keep noise if none is
/// true.
void measure(const Design& design, const Ranker& ranker, int tables, bool is_declared_independent = false) {
  double sum = 0;
  for (int number = 0; number < tables; ++number) {
    Random random(7, number);
    const Table table = design.maker(design.rows, design.columns, random);
    const Features features =
        is_declared_independent ? table.features.with_independent_rows() : table.features;
    SignificanceOptions options;
    options.seed = number;
    const std::vector<Index> kept = significance(features, table.target, ranker, options).kept;
    sum += table.true_columns == 0
               ? static_cast<double>(!kept.empty())
               : static_cast<double>(true_among(table, kept)) / static_cast<double>(table.true_columns);
  }
  std::printf(" %.0f%% |", 100 * sum / tables);
}

}  // namespace

int main(int count, char** arguments) {
  const int tables = count > 1 ? static_cast<int>(std::strtol(arguments[1], nullptr, 10)) : 200;
  const std::vector<Design> designs = {
      {"rows drawn with replacement", copied_noise, 240, 10},
      {"an oversampled class", oversampled_noise, 240, 10},
      {"1 to 11 visits, closely alike", close_visits, 240, 10},
      {"1 to 11 visits, correlated at 0.5", loose_visits, 240, 10},
      {"consecutive rows correlated at 0.5", serial_noise<50>, 300, 10},
      {"consecutive rows correlated at 0.9", serial_noise<90>, 300, 10},
      {"random walks", random_walks, 300, 10},
      {"slow drift under noise", drift_under_noise, 300, 10},
      {"a shared season", seasons, 300, 10},
      {"straight trends under noise", trends<3>, 300, 10},
      {"warm-ups", warm_ups, 300, 10},
      {"values that hold for about 33 rows", held_values, 300, 10},
      {"the same beside a target that drifts", set_points_beside_walk, 300, 10},
      {"smooth curves, the sums of random walks", summed_walks, 300, 10},
      {"labels in eight blocks, drifting columns", labels_in_blocks, 300, 10},
      {"visits, two columns shifted by the class", telling_visits, 300, 10},
      {"sensors that respond 0, 2 and 4 rows late", late_sensors, 1000, 10},
      {"the sum of two random walks", sum_of_walks, 300, 10},
      {"the sum of two trending columns", sum_of_trends, 300, 10},
      {"a mode that changes about eight times", telling_modes, 300, 10},
      {"sorted by the target", only_sorted<true>, 300, 10},
      {"sorted by a true column", only_sorted<false>, 300, 10}};
  std::printf("| Rows | Size | Default | ReliefF or RReliefF | mRMR | Default, declared independent |\n");
  for (const Design& design : designs) {
    std::printf("| %s | %td x %td |", design.name, design.rows, design.columns);
    const bool has_classes = make(design.maker, design.rows, design.columns).target.is_classes();
    measure(design, AutomaticOptions(), tables);
    measure(design, has_classes ? ReliefMethod::relieff : ReliefMethod::rrelieff, tables);
    measure(design, Criterion::mrmr, tables);
    measure(design, AutomaticOptions(), tables, true);
    std::printf("\n");
    std::fflush(stdout);
  }
}
