// What is detected in a table's rows.
#include <Eigen/SparseCore>
#include <complex>
#include <vector>

#include "relieve/detail/rows/examined_rows.hpp"
#include "rows/tables.hpp"
#include "support/catch.hpp"

using namespace relieve;
using namespace simulated;
using RowKind = RowStructure::Kind;

namespace {

RowStructure structure_of(const Table& table) {
  return detail::examine_rows(table.features, table.target, {}).structure;
}

Eigen::MatrixXd dice(Index rows, Index columns, Index sides, Random& random) {
  Eigen::MatrixXd cells(rows, columns);
  for (Index at = 0; at < cells.size(); ++at) cells(at) = static_cast<double>(random.below(sides));
  return cells;
}

}  // namespace

TEST_CASE("the Fourier transform of two series is that of the plain sums") {
  Random random(1);
  const Eigen::MatrixXd cells = gaussian(11, 2, random);
  const detail::Series a(cells.data(), cells.data() + 11);
  const detail::Series b(cells.data() + 11, cells.data() + 22);
  const auto both = detail::FourierTransform(11)(a, b);
  REQUIRE(both.first.size() == 8);
  for (Index k = 1; k <= 8; ++k) {
    std::complex<double> of_a;
    std::complex<double> of_b;
    for (Index at = 0; at < 11; ++at) {
      const std::complex<double> turn = std::polar(1.0, -std::acos(-1.0) * static_cast<double>(k * at) / 8);
      of_a += a[at] * turn;
      of_b += b[at] * turn;
    }
    CHECK(std::abs(both.first[k - 1] - of_a) < 1e-12);
    CHECK(std::abs(both.second[k - 1] - of_b) < 1e-12);
  }
}

TEST_CASE("a copied row is kept once, in a dense or a sparse table") {
  const Table table = make(pure_noise, 60, 4);
  std::vector<Index> rows = detail::first_numbers(60);
  rows.insert(rows.begin() + 10, {3, 3, 7});
  const Table copied = on_rows(table, rows);
  const Eigen::SparseMatrix<double> sparse = copied.features.to_matrix().sparseView();
  for (const Features& features : {copied.features, Features(sparse)}) {
    const detail::ExaminedRows examined = detail::examine_rows(features, copied.target, {});
    CHECK(examined.structure.copies == 3);
    CHECK(examined.table.to_matrix() == table.features.to_matrix());
    CHECK(examined.target.codes() == table.target.codes());
  }
  CHECK(structure_of({copied.features.with_times(detail::first_numbers(63)), copied.target}).copies == 0);
  CHECK(structure_of({copied.features.with_independent_rows(), copied.target}).copies == 0);
}

TEST_CASE("the repeats that chance gives a discrete table all count") {
  Random random(2);
  for (const Index columns : {2, 6, 10, 14}) {
    const Eigen::MatrixXd cells = dice(600, columns, 2, random);
    CHECK(structure_of({cells, classes(dice(600, 1, 2, random).col(0))}).copies == 0);
    CHECK(structure_of({cells, classes(cells.col(0).array() != cells.col(1).array())}).copies == 0);
  }
  // Columns that are looked up from one category repeat together, and so do those of an idle account.
  const Eigen::MatrixXd products = gaussian(40, 8, random);
  Eigen::MatrixXd looked_up(600, 8);
  for (Index row = 0; row < 600; ++row) looked_up.row(row) = products.row(random.below(40));
  CHECK(structure_of({looked_up, classes(dice(600, 1, 2, random).col(0))}).copies == 0);
  Eigen::MatrixXd idle = gaussian(200, 20, random);
  idle.topRows(100).setZero();
  CHECK(structure_of({idle, classes(idle.col(0).array() > 0)}).copies == 0);
}

TEST_CASE("copies are found in a discrete table that has room for all its rows") {
  Random random(3);
  const Table table{dice(100, 12, 3, random), classes(every(2, 100))};
  std::vector<Index> rows(200);
  for (Index row = 0; row < 200; ++row) rows[row] = row % 100;
  CHECK(structure_of(on_rows(table, rows)).copies == 100);
}

TEST_CASE("a table that is only sorted has independent rows") {
  for (const Maker maker : {only_sorted<true>, only_sorted<false>, pure_noise})
    CHECK(structure_of(make(maker, 300, 8)).kind == RowKind::independent);
}

TEST_CASE("a table that is sorted by a covariate has independent rows") {
  Random random(8);
  const Eigen::VectorXd batches = Eigen::ArrayXd::LinSpaced(360, 0, 11.99).floor();
  Eigen::MatrixXd cells = gaussian(360, 7, random);
  const Eigen::MatrixXd shifts = gaussian(12, 7, random);
  for (Index row = 0; row < 360; ++row) cells.row(row) += shifts.row(row / 30);
  const Table table = last_as_target(cells);
  CHECK(structure_of(table).kind != RowKind::independent);
  const Target adjusted = table.target.with_covariates(Features(batches).with_all_categorical());
  CHECK(structure_of({table.features, adjusted}).kind == RowKind::independent);
}

TEST_CASE("the copies in a long table are found on any number of threads") {
  std::vector<Index> rows = detail::first_numbers(50'000);
  for (Index copy = 0; copy < 5; ++copy) rows[49'999 - 7 * copy] = 5000 * copy;
  const Table table = on_rows(make(pure_noise, 50'000, 3), rows);
  for (const int threads : {1, 3})
    CHECK(detail::examine_rows(table.features, table.target, {threads, {}, {}}).structure.copies == 5);
}

TEST_CASE("a table that is sorted by class needs a strong likeness, or its times, to be a series") {
  Random random(6);
  const Target halves = classes(Eigen::ArrayXd::LinSpaced(600, -1, 1) > 0);
  const Features mild = autoregressive(600, 8, 0.25, random);
  CHECK(structure_of({mild, halves}).kind == RowKind::independent);
  CHECK(structure_of({mild.with_times(detail::first_numbers(600)), halves}).kind == RowKind::serial);
  CHECK(structure_of({autoregressive(600, 8, 0.6, random), halves}).kind == RowKind::serial);
}

TEST_CASE("visits become groups, and a series gets its design effect") {
  const RowStructure runs = structure_of(make(close_visits, 300, 12));
  CHECK(runs.kind == RowKind::runs);
  CHECK(runs.groups > 40);
  CHECK(runs.groups < 60);
  // For a correlation c between consecutive rows the effect is (1 + c^2) / (1 - c^2), here 4.6.
  const RowStructure series = structure_of(make(serial_noise<80>, 2000, 6));
  CHECK(series.kind == RowKind::serial);
  CHECK(series.design_effect > 3.5);
  CHECK(series.design_effect < 6.5);
  for (const Maker maker : {random_walks, seasons, drift_under_noise, labels_in_blocks})
    CHECK(structure_of(make(maker, 300, 6)).kind == RowKind::serial);
}

TEST_CASE("a long series shows a memory that is shorter than the gaps in its sample") {
  const RowStructure series = structure_of(make(serial_noise<60>, 40'000, 2));
  CHECK(series.kind == RowKind::serial);
  CHECK(series.design_effect > 2);
}

TEST_CASE("times give a shuffled series its order back") {
  const Table table = make(serial_noise<80>, 300, 6);
  std::vector<Index> rows = detail::first_numbers(300);
  Random(4).shuffle(rows);
  const Table shuffled = on_rows(table, rows);
  CHECK(structure_of(shuffled).kind == RowKind::independent);
  const RowStructure timed = structure_of({shuffled.features.with_times(rows), shuffled.target});
  CHECK(timed.kind == RowKind::serial);
  CHECK(timed.uses_times);
  CHECK(timed.design_effect == structure_of(table).design_effect);
  CHECK_THROWS_AS(table.features.with_times(std::vector<double>(299)), DataError);
  CHECK_THROWS_AS(table.features.with_times(std::vector<double>(300, detail::missing)), DataError);
}

TEST_CASE("rows that are taken from an examined table neither hide nor invent dependence") {
  const Table series = make(serial_noise<80>, 300, 6);
  const detail::ExaminedRows whole = detail::examine_rows(series.features, series.target, {});
  const std::vector<Index> thinned = detail::sampled_rows(300, 25, 0);
  CHECK(detail::examine_rows(whole.table.take_rows(thinned), whole.target.take_rows(thinned), {})
            .table.row_notes()
            .are_serial);

  const Table noise = make(pure_noise, 40, 6);
  const detail::ExaminedRows plain = detail::examine_rows(noise.features, noise.target, {});
  std::vector<Index> twice(80);
  for (Index row = 0; row < 80; ++row) twice[row] = row / 2;
  CHECK(detail::examine_rows(plain.table.take_rows(twice), plain.target.take_rows(twice), {}).table.rows() ==
        80);
}

TEST_CASE("a set point is evidence only if it fits far better than the same stretches do at other times") {
  const detail::Timeline timeline(detail::first_numbers(600));
  const auto series_of = [&](const Eigen::VectorXd& cells) {
    const detail::Discrete levels = detail::discretized(amounts(cells));
    return detail::SerialVariable(levels.levels, levels.of_row.data(), timeline);
  };
  Eigen::VectorXd set_points(600);
  for (Index run = 0; run < 8; ++run) set_points.segment(75 * run, 75).setConstant("01202101"[run] - '0');
  const auto fits = [&](const Eigen::VectorXd& target) {
    return static_cast<int>(detail::fits_beyond_chance(series_of(set_points), series_of(target)));
  };
  int by_chance = 0;
  int in_truth = 0;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Random random(seed);
    by_chance += fits(walks(600, 1, random));
    in_truth += fits(set_points + gaussian(600, 1, random));
  }
  CHECK(by_chance <= 5);  // with two degrees of freedom, one fit in seven is twice the mean
  CHECK(in_truth == 20);
}
