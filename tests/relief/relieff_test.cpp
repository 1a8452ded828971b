#include <algorithm>
#include <array>
#include <fstream>
#include <list>
#include <sstream>
#include <string>

#include "relief/tables.hpp"
#include "relieve/samplers.hpp"
#include "support/catch.hpp"

using namespace relieve;
using tables::signs_of;

namespace {

std::vector<Index> top_of(const std::vector<Index>& ranking, Index count) {
  std::vector<Index> top(ranking.begin(), ranking.begin() + count);
  std::sort(top.begin(), top.end());
  return top;
}

std::vector<ReliefMethod> methods_for(const Target& target) {
  using M = ReliefMethod;
  if (target.is_classes()) {
    return {M::relief, M::relieff, M::surf, M::surfstar, M::multisurf, M::multisurfstar};
  }
  return {M::rrelieff, M::quartile, M::surf, M::surfstar, M::multisurf, M::multisurfstar};
}

}  // namespace

TEST_CASE("iris gives the weights that MATLAB publishes") {
  std::ifstream file(RELIEVE_DATA_DIR "/iris.csv");
  Eigen::MatrixXd flowers(150, 4);
  std::vector<std::string> species(150);
  std::string line;
  std::getline(file, line);
  for (Index row = 0; row < 150 && std::getline(file, line); ++row) {
    std::replace(line.begin(), line.end(), ',', ' ');
    std::istringstream(line) >> flowers(row, 0) >> flowers(row, 1) >> flowers(row, 2) >> flowers(row, 3) >>
        species[row];
  }
  const ReliefResult result = relieff(flowers, species);
  CHECK(tables::gap_between(result.weights, Eigen::Vector4d(0.1399, 0.1226, 0.3590, 0.3754)) < 1e-4);
  CHECK(result.ranking == std::vector<Index>{3, 2, 0, 1});
}

TEST_CASE("tied neighbors share a place") {
  // Row 0's two misses are equally near, one along each column. Each of them has row 0 as its only miss.
  const Eigen::Matrix<double, 3, 2> cells{{0, 0}, {1, 0}, {0, 1}};
  ReliefOptions options;
  options.neighbors = 1;
  options.sampler = fixed_sampler({0});
  CHECK(relieff(cells, std::vector<int>{0, 1, 1}, options).weights == Eigen::Vector2d(0.5, 0.5));
}

TEST_CASE("a row a hair inside MultiSURF's radius is near, and a hair outside is not") {
  // Row 0's only miss is at x. Bisection on the naive search finds where it crosses the radius.
  const auto is_near = [](double x, Search search) {
    ReliefOptions options;
    options.sampler = fixed_sampler({0});
    options.search = search;
    Eigen::VectorXd line(6);
    line << 0, 0, x, 0.93, 1, 1;
    return multisurf(line.replicate(1, 9), classes(std::vector<int>{0, 0, 1, 0, 0, 0}), options).weights[0] >
           0;
  };
  double inside = 0.1;
  double outside = 0.9;
  while (outside - inside > 1e-11) {
    (is_near((inside + outside) / 2, Search::naive) ? inside : outside) = (inside + outside) / 2;
  }
  CHECK(is_near(inside - 1e-11, Search::scan));
  CHECK_FALSE(is_near(outside + 1e-11, Search::scan));
}

TEST_CASE("rows at just SURF's radius are neither near nor far, however their cells round") {
  // Each row is a rotation of the others, so all three are equally far apart.
  for (const double middle : {0.3, 0.41, 0.57, 0.73}) {
    const std::array<double, 3> values{0, middle, 1};
    Eigen::MatrixXd X(3, 6);
    for (Index row = 0; row < 3; ++row) {
      for (Index j = 0; j < 6; ++j) X(row, j) = values[(row + j) % 3];
    }
    ReliefOptions options;
    options.distance_weights.setConstant(6, middle);
    options.distance_weights.head(3).setOnes();
    CHECK(surfstar(X, classes(std::vector<int>{0, 0, 1}), options).weights.isZero());
  }
}

TEST_CASE("the three columns whose sum sets the target rank first") {
  const Eigen::MatrixXd cells = gaussian(600, 12, 1);
  const Eigen::VectorXd sum = cells.col(2) + cells.col(5) + cells.col(11);
  for (const auto& result :
       {relief(cells, signs_of(sum)), relieff(cells, signs_of(sum)), rrelieff(cells, sum),
        quartile_relief(cells, sum), surf(cells, amounts(sum)), multisurf(cells, classes(signs_of(sum)))}) {
    CHECK(top_of(result.ranking, 3) == std::vector<Index>{2, 5, 11});
  }
}

TEST_CASE("two columns that matter only through their XOR rank first") {
  const Eigen::MatrixXd cells = gaussian(600, 12, 2);
  const Eigen::VectorXd either = cells.col(3).cwiseProduct(cells.col(8)).cwiseSign();
  const Eigen::VectorXd noisy = either + 0.2 * gaussian(600, 1, 3);
  for (const Target& target : std::vector<Target>{classes(either), amounts(either), amounts(noisy)}) {
    for (const ReliefMethod method : methods_for(target)) {
      CAPTURE(method);
      CHECK(top_of(weigh(cells, target, method).ranking, 2) == std::vector<Index>{3, 8});
    }
  }
}

TEST_CASE("clipping keeps a rare class's extreme cells apart from the others") {
  const double sign = GENERATE(1.0, -1.0);
  Eigen::MatrixXd cells = gaussian(600, 6, 4);
  std::vector<int> labels(600);
  for (Index row = 0; row < cells.rows(); ++row) {
    labels[row] = row % 100 == 0 ? 1 : 0;
    cells(row, 2) = sign * static_cast<double>(labels[row] == 1 ? 200 + row : row % 3);
  }
  const ReliefResult clipped = relieff(cells, labels);
  CHECK(clipped.notes.clipped_columns == std::vector<Index>{2});
  CHECK(clipped.ranking[0] == 2);
  cells.col(2) = cells.col(2).cwiseMin(4).cwiseMax(-4);
  CHECK(clipped.weights == relieff(cells, labels).weights);
}

TEST_CASE("an outlier is clipped and reported") {
  Eigen::MatrixXd cells = gaussian(400, 6, 4);
  const std::vector<int> labels = signs_of(cells.col(1));
  CHECK(relieff(cells, labels).notes.clipped_columns.empty());
  cells(7, 1) = 9999;
  const ReliefResult clipped = relieff(cells, labels);
  CHECK(clipped.weights[1] > 0.1);
  CHECK(clipped.notes.clipped_columns == std::vector<Index>{1});

  ReliefOptions options;
  options.outliers = Outliers::keep;
  const ReliefResult kept = relieff(cells, labels, options);
  CHECK(kept.weights[1] < 0.001);
  CHECK(kept.notes.clipped_columns.empty());
}

TEST_CASE("constant and empty columns weigh exactly 0, and a one-row class gives no NaN") {
  Eigen::MatrixXd cells = gaussian(40, 5, 5);
  cells.col(0).setConstant(3);
  cells.col(2).setConstant(tables::nan);
  cells.col(4).setConstant(-1e300);
  cells(9, 4) = tables::nan;
  std::vector<int> labels = signs_of(cells.col(1));
  labels[0] = 7;
  for (const Target& target : std::vector<Target>{classes(labels), amounts(labels)}) {
    for (const ReliefMethod method : methods_for(target)) {
      const ReliefResult result = weigh(cells, target, method);
      CHECK(result.weights.allFinite());
      CHECK(result.notes.constant_columns == std::vector<Index>{0, 2, 4});
      for (const Index column : result.notes.constant_columns) CHECK(result.weights[column] == 0);
    }
  }
  CHECK(relieff(cells, labels).notes.small_classes == std::vector<int>{2});
  CHECK(relieff(Eigen::MatrixXd::Ones(40, 3), labels).weights.isZero(0));
}

TEST_CASE("the notes count the rows that were not queried") {
  const Eigen::MatrixXd cells = gaussian(50, 3, 6);
  ReliefOptions options;
  options.sampler = fixed_sampler({1, 1, 4});
  CHECK(relieff(cells, signs_of(cells.col(0)), options).notes.rows_not_queried == 48);
}

TEST_CASE("the type and layout of the table and the labels do not matter") {
  const Eigen::MatrixXi whole = (gaussian(130, 70, 7) * 300).cast<int>();
  const Eigen::MatrixXd cells = whole.cast<double>();
  const std::vector<int> labels = signs_of(cells.col(0));
  const Eigen::VectorXd expected = relieff(cells, labels).weights;

  const Eigen::MatrixXd transposed = cells.transpose();
  Eigen::MatrixXd framed = Eigen::MatrixXd::Zero(140, 80);
  framed.block(3, 4, 130, 70) = cells;
  CHECK(relieff(whole, labels).weights == expected);
  CHECK(relieff(whole.cast<float>(), labels).weights == expected);
  CHECK(relieff(transposed.transpose(), labels).weights == expected);
  CHECK(relieff(framed.block(3, 4, 130, 70), labels).weights == expected);
  CHECK(relieff(cells.array() * 4, labels).weights == expected);

  std::list<const char*> names;
  for (const int label : labels) names.push_back(label == 0 ? "healthy" : "ill");
  CHECK(relieff(cells, names).weights == expected);
  CHECK(relieff(cells, cells.col(0).array() > 0).weights == expected);
}

TEST_CASE("a byte matrix with a missing code equals doubles with NaN") {
  Random random(8);
  Eigen::Matrix<std::int8_t, Eigen::Dynamic, Eigen::Dynamic> calls(90, 300);
  for (std::int8_t& call : calls.reshaped()) call = static_cast<std::int8_t>(random.below(4) - 1);
  const Eigen::MatrixXd cells =
      calls.unaryExpr([](std::int8_t call) { return call < 0 ? tables::nan : call; });
  const Target target = tables::uneven_classes(90, random);
  CHECK(multisurf(Features(calls).with_missing_code(-1), target).weights == multisurf(cells, target).weights);
}

TEST_CASE("groups keep repeated measurements from inflating the weights") {
  const Eigen::MatrixXd patients = gaussian(60, 9, 9);
  const Eigen::MatrixXd visits = patients.replicate(11, 1) + 0.01 * gaussian(660, 9, 10);
  std::vector<int> groups(660);
  std::vector<int> labels(660);
  for (int visit = 0; visit < 660; ++visit) labels[visit] = (groups[visit] = visit % 60) % 2;
  CHECK(relieff(visits, labels).weights.minCoeff() > 0.05);
  CHECK(std::abs(relieff(Features(visits).with_groups(groups), labels).weights.mean()) < 0.02);
}

TEST_CASE("a class that lies in one group does not lift the noise") {
  const Eigen::MatrixXd cells = gaussian(400, 4, 12);
  std::vector<int> groups(400);
  for (int row = 0; row < 400; ++row) groups[row] = row % 4;
  const Classes labels = Eigen::ArrayXi::Map(groups.data(), 400) == 0;
  CHECK(std::abs(relieff(Features(cells).with_groups(groups), labels).weights.mean()) < 0.015);
}

TEST_CASE("a mostly missing column is not clipped for that") {
  Eigen::MatrixXd cells = gaussian(1000, 30, 13);
  const std::vector<int> labels = signs_of(cells.col(0));
  cells.bottomRows(978).setConstant(tables::nan);
  CHECK(relieff(cells, labels).notes.clipped_columns.empty());
}

TEST_CASE("the target's unit does not matter to its quartiles") {
  const Eigen::MatrixXd cells = gaussian(300, 5, 14);
  const Eigen::VectorXd ratings = (cells.col(0).array() + 3).round().min(5).max(1);
  CHECK(tables::gap_between(quartile_relief(cells, ratings).weights,
                            quartile_relief(cells, ratings / 10).weights) < 1e-12);
}

TEST_CASE("unscaled columns of very different sizes find the naive search's neighbors") {
  Random random(15);
  Eigen::MatrixXd cells(200, 101);
  for (double& cell : cells.reshaped()) {
    cell = random.below(4) == 0 ? tables::nan : static_cast<double>(random.below(2));
  }
  const Target target = tables::uneven_classes(200, random);
  std::vector<Index> categorical = detail::first_numbers(100);
  ReliefOptions options;
  options.scaling = Scaling::none;
  for (const double size : {3e3, 1e4, 1.75e4, 1e5, 1.7e308, 1.6e308, 1.5e308, 1.4e308, 1.3e308, 1.2e308}) {
    for (double& cell : cells.col(100)) cell = size * (2 * random.uniform() - 1);
    const auto last_weight = [&](Search search) {
      options.search = search;
      return relieff(Features(cells).with_categorical(categorical), target, options).weights[100] / size;
    };
    CAPTURE(size);
    CHECK(std::abs(last_weight(Search::scan) - last_weight(Search::naive)) < 1e-12);
    CHECK(std::abs(last_weight(Search::tree) - last_weight(Search::naive)) < 1e-12);
  }
}

TEST_CASE("progress rises to 1, and can cancel") {
  const Eigen::MatrixXd cells = gaussian(1500, 8, 11);
  const Classes labels = signs_of(cells.col(0));
  for (const ReliefMethod method : methods_for(labels)) {
    std::vector<double> reports;
    ReliefOptions options;
    options.progress = [&](double done) { return reports.push_back(done), true; };
    weigh(cells, labels, method, options);
    CHECK(std::is_sorted(reports.begin(), reports.end()));
    CHECK(reports.back() == 1);
    options.progress = [](double done) { return done < 0.5; };
    CHECK_THROWS_AS(weigh(cells, labels, method, options), Cancelled);
  }
}
