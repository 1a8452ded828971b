// Preparing rows that come in time order, or one at a time.
#include <algorithm>
#include <array>
#include <limits>

#include "relieve/random.hpp"
#include "relieve/row_selector.hpp"
#include "relieve/selector.hpp"
#include "support/catch.hpp"

using namespace relieve;

namespace {

Eigen::MatrixXd with_gaps(Index rows, Index cols, double share, Random& random) {
  Eigen::MatrixXd X(rows, cols);
  for (double& cell : X.reshaped()) {
    cell = random.uniform() < share ? detail::missing : static_cast<double>(random.below(40)) - 10;
  }
  return X;
}

/// Of the known cells in the rows from `first` to `last`, as far as they exist.
double plain_median(const Eigen::VectorXd& cells, Index first, Index last) {
  std::vector<double> known;
  for (Index row = 0; row < cells.size(); ++row) {
    if (row >= first && row <= last && !std::isnan(cells[row])) known.push_back(cells[row]);
  }
  std::sort(known.begin(), known.end());
  return known.empty() ? detail::missing : (known[(known.size() - 1) / 2] + known[known.size() / 2]) / 2;
}

}  // namespace

TEST_CASE("a moving median fills a cell from the rows around it, or else with the column's median") {
  Random random(3);
  PreparationSteps steps;
  steps.fill = Fill::moving_median;
  steps.fill_window = GENERATE(2, 3, 4, 9, 30, 1000);
  const Eigen::MatrixXd X = with_gaps(200, 1, GENERATE(0.03, 0.3, 0.85), random);
  Eigen::MatrixXd expected = X;
  for (Index row = 0; row < X.rows(); ++row) {
    const Index first = row - steps.fill_window / 2;
    if (std::isnan(expected(row))) expected(row) = plain_median(X, first, first + steps.fill_window - 1);
    if (std::isnan(expected(row))) expected(row) = plain_median(X, 0, X.rows());
  }
  const Preparation preparation(X, steps);
  CHECK(preparation.transform(X) == expected);

  const std::string text = Selector(preparation).save();
  CHECK_THAT(text, Contains("relieve-selector 2"));
  CHECK(Selector::load(text).transform(X) == expected);
}

TEST_CASE("a moving median refuses rows whose stated times are out of order") {
  const Features table = Eigen::MatrixXd(Eigen::MatrixXd::Identity(4, 2));
  PreparationSteps steps;
  steps.fill = Fill::moving_median;
  const Features restarting = table.with_times(std::vector<double>{1, 2, 1, 2});
  CHECK_THROWS_WITH(Preparation(restarting, steps), Contains("row 2 is out of it"));
  CHECK_NOTHROW(Preparation(restarting.with_groups(std::vector<int>{0, 0, 1, 1}), steps));
  CHECK_NOTHROW(Preparation(table.with_times(std::vector<double>{9, 9, 5, 1}), steps));
}

TEST_CASE("a moving median leaves categories to their mode, and needs a window") {
  const Eigen::MatrixXd X{{5}, {5}, {5}, {1}, {detail::missing}, {2}};
  PreparationSteps steps;
  steps.fill = Fill::moving_median;
  steps.fill_window = 3;
  CHECK(Preparation(X, steps).transform(X)(4) == 1.5);
  CHECK(Preparation(Features(X).with_all_categorical(), steps).transform(X)(4) == 5);
  steps.fill_window = 1;
  CHECK_THROWS_WITH(Preparation(X, steps), Contains("fill_window"));
}

TEST_CASE("one row is transformed as a table of that row is, in double and in float") {
  Random random(4);
  const Eigen::MatrixXd X = with_gaps(30, 4, 0.2, random);
  PreparationSteps steps;
  steps.fill = GENERATE(Fill::none, Fill::median, Fill::moving_median);
  steps.clipping = Clipping::quantile;
  steps.log1p = steps.squares = steps.products = true;
  const Selector selector(Preparation(X, steps).take_columns({2, 9, 0, 5}));
  const RowSelector loaded(selector.save());
  CHECK(loaded.source_count() == 4);
  CHECK(loaded.kept_count() == 4);
  CHECK_THROWS_AS(RowSelector(selector.save() + "more"), FormatError);
  const auto same = [](const auto& a, const auto& b) {
    return (a.array() == b.array() || (a.array().isNaN() && b.array().isNaN())).all();
  };
  for (Index row = 0; row < X.rows(); ++row) {
    const Eigen::RowVector4d cells = X.row(row);
    const Eigen::RowVector4f floats = cells.cast<float>();
    const Eigen::RowVector4d expected = selector.transform(cells);
    Eigen::RowVector4d out;
    Eigen::RowVector4f float_out;
    selector.transform_row(cells.data(), out.data());
    loaded.transform_row(floats.data(), float_out.data());
    CHECK(same(out, expected));
    CHECK(same(float_out, expected.cast<float>()));
  }
}

TEST_CASE("a transformed row stays finite, and an infinite cell is refused") {
  const Selector selector(Preparation(2, {{ColumnRecipe{1}, ColumnRecipe{1}}}));
  std::array<float, 2> row = {0, 1e30F};
  float square = 0;
  selector.transform_row(row.data(), &square);
  CHECK(square == std::numeric_limits<float>::max());
  row[1] = std::numeric_limits<float>::infinity();
  CHECK_THROWS_WITH(selector.transform_row(row.data(), &square), Contains("column 1 holds inf"));
}
