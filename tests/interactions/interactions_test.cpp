// The public functions: what they find, what they leave alone, and what they refuse.
#include <Eigen/SparseCore>

#include "interactions/tables.hpp"
#include "relieve/interaction_grid.hpp"
#include "relieve/interaction_parts.hpp"
#include "support/catch.hpp"
#include "support/instruction_sets.hpp"

namespace interactions_test {

using namespace scanned_tables;
using Columns = std::vector<Index>;

/// Every number of a result.
std::vector<double> numbers_of(const InteractionResult& result) {
  std::vector<double> numbers(result.scores.begin(), result.scores.end());
  numbers.insert(numbers.end(), result.partners.begin(), result.partners.end());
  numbers.push_back(static_cast<double>(result.tests));
  for (const Interaction& listed : result.best) {
    numbers.insert(numbers.end(), listed.columns.begin(), listed.columns.end());
    numbers.insert(numbers.end(), {listed.information, listed.interaction, listed.p_value,
                                   listed.family_p_value, listed.q_value});
  }
  return numbers;
}

TEST_CASE("an XOR of two real columns among 2,048 is found at 833 rows") {
  Random random(GENERATE(1, 2, 3));
  const Eigen::MatrixXd X = gaussian(833, 2048, random);
  const Index first = random.below(1000);
  const Index second = 1000 + random.below(1048);
  const InteractionResult result = interactions(X, classes(X.col(first).array() * X.col(second).array() > 0));
  REQUIRE(result.tests == 2048 * 2047 / 2);
  REQUIRE(result.best.size() == 50);
  CHECK(result.best[0].columns == Columns{first, second});
  CHECK(result.best[0].family_p_value < 1e-100);
  CHECK(result.best[0].interaction > 0.5);
  CHECK(result.best[0].information < std::log(2));
  CHECK(result.best[1].family_p_value > 0.01);
  CHECK(result.partners[first] == second);
  CHECK(result.partners[second] == first);
  CHECK((result.scores.array() > 0.1).count() == 2);
}

TEST_CASE("a parity of three shows among triples, and not among pairs") {
  const Eigen::MatrixXd X = gaussian(400, 30);
  const Classes labels = classes(X.col(3).array() * X.col(11).array() * X.col(29).array() > 0);
  CHECK(interactions(X, labels).best[0].family_p_value > 0.01);
  InteractionOptions options;
  options.triples = true;
  const InteractionResult result = interactions(X, labels, options);
  CHECK(result.best[0].columns == Columns{3, 11, 29});
  CHECK(result.best[0].family_p_value < 1e-20);
  CHECK(result.tests == 4060);
  CHECK(result.partners.empty());
}

TEST_CASE("two strong columns, or two copies of one, are no interaction") {
  Random random(GENERATE(1, 2, 3));
  Eigen::MatrixXd X = gaussian(30'000, 6, random);
  X.col(2) = X.col(0);
  X.col(3) = X.col(0) + 0.4 * X.col(3);
  X.col(4) = X.col(0) + 0.4 * X.col(4);
  const Eigen::VectorXd y = 2 * (X.col(0) + X.col(1)) + gaussian(X.rows(), 1, random);
  for (const Target& target : {Target(amounts(y)), Target(classes(y.array() > 1))}) {
    const InteractionResult result = interactions(X, target);
    CHECK(result.best[0].family_p_value > 0.01);
    CHECK(result.best.size() == 14);  // the exact copies cannot be tested
    CHECK(result.scores[1] > 0.1);
  }
}

TEST_CASE("noise in tables of small counts is seldom significant") {
  const auto [rows, class_count] = GENERATE(std::pair{60, 2}, std::pair{200, 2}, std::pair{300, 10});
  InteractionOptions options;
  options.top = 1;
  int with_error = 0;
  for (int seed = 0; seed < 30; ++seed) {
    Random random(seed);
    std::vector<Index> labels(rows);
    for (Index& label : labels) label = random.below(class_count);
    const Eigen::MatrixXd X = gaussian(rows, 200, random);
    with_error += static_cast<int>(interactions(X, classes(labels), options).best[0].family_p_value <= 0.05);
  }
  CAPTURE(rows, class_count);
  CHECK(with_error <= 4);  // at a rate of 5%, more would be a chance of 1.6%
}

TEST_CASE("declared groups keep repeated rows from making noise significant") {
  const Eigen::MatrixXd people = gaussian(150, 20);
  std::vector<Index> person_of_row(1500);
  Random random(3);
  for (Index& person : person_of_row) person = random.below(150);
  const Features visits = Eigen::MatrixXd(Features(people).take_rows(person_of_row).to_matrix() +
                                          0.1 * gaussian(1500, 20, random));
  const Classes labels = classes(gaussian(150, 1, 2)(person_of_row, 0).array() > 0);
  CHECK(interactions(visits, labels).best[0].family_p_value < 1e-10);
  CHECK(interactions(visits.with_groups(person_of_row), labels).best[0].family_p_value > 0.01);
}

TEST_CASE("p-values are adjusted by Bonferroni's rule, and by Benjamini and Hochberg's") {
  Random random(1);
  const Features table = untidy_table(300, 8, Kind::real, 0, random);
  const InteractionResult result = interactions(table, target_of(table, 2, random));
  REQUIRE(result.best.size() == 28);
  double least = 1;
  for (int rank = 28; rank > 0; --rank) {
    const Interaction& listed = result.best[rank - 1];
    least = std::min(least, listed.p_value * 28 / rank);
    CHECK(listed.q_value == Approx(least));
    CHECK(listed.family_p_value == Approx(std::min(listed.p_value * 28, 1.0)));
    if (rank > 1) CHECK(result.best[rank - 2].p_value <= listed.p_value);
  }
}

TEST_CASE("storage, threads, instruction sets and the order of rows change no bit") {
  Random random(2);
  Eigen::MatrixXd X(600, 700);
  for (double& cell : X.reshaped()) cell = cell_of(Kind::genotype, 0, random);
  const Target target = target_of(X, 2, random);
  const std::vector<double> expected = numbers_of(interactions(X, target));
  CHECK(numbers_of(interactions(Eigen::SparseMatrix<double>(X.sparseView()), target)) == expected);
  using Bytes = Eigen::Matrix<std::uint8_t, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  CHECK(numbers_of(interactions(Bytes(X.cast<std::uint8_t>()), target)) == expected);
  std::vector<int> reversed(target.codes().rbegin(), target.codes().rend());
  CHECK(numbers_of(interactions(Eigen::MatrixXd(X.colwise().reverse()), classes(reversed))) == expected);
  InteractionOptions options;
  for (const InstructionSet set : supported_sets()) {
    options.instruction_set = set;
    options.threads = 4 - static_cast<int>(set) % 2 * 3;
    CHECK(numbers_of(interactions(X, target, options)) == expected);
  }
}

TEST_CASE("parts merge into the whole result, whichever instruction set made each") {
  Random random(3);
  InteractionOptions options;
  options.top = 7;
  options.triples = GENERATE(false, true);
  const Index count = GENERATE(1, 3, 40);
  const Features table = untidy_table(200, options.triples ? 10 : 150, Kind::real, kind_count, random);
  const Target target = target_of(table, 3, random);
  std::vector<InteractionPart> parts;
  for (Index number = count - 1; number >= 0; --number) {
    options.instruction_set = supported_sets()[number % supported_sets().size()];
    parts.push_back(interactions_part(table, target, number, count, options));
  }
  CHECK(numbers_of(merge_interactions(parts)) == numbers_of(interactions(table, target, options)));
  if (count != 3) return;
  parts[0] = interactions_part(table, target_of(table, 3, random), 2, count, options);
  CHECK_THROWS_WITH(merge_interactions(parts), Contains("different jobs"));
  parts[0].findings.conservativeResize(20);
  CHECK_THROWS_AS(merge_interactions(parts), DataError);
}

TEST_CASE("lists keep the table's numbers for their columns") {
  const Eigen::MatrixXd X = gaussian(300, 12);
  InteractionOptions options;
  options.columns = {9, 4, 9};
  options.against = {4, 7, 11};
  const InteractionResult result = interactions(X, classes(X.col(9).array() * X.col(7).array() > 0), options);
  CHECK(result.tests == 5);
  CHECK(result.best[0].columns == Columns{7, 9});
  CHECK(result.partners[7] == 9);
  CHECK(result.partners[0] == -1);
  CHECK(result.scores[0] == 0);
}

TEST_CASE("constant columns leave nothing to list") {
  const Eigen::MatrixXd X = Eigen::MatrixXd::Ones(40, 3);
  const InteractionResult result = interactions(X, amounts(gaussian(40, 1).col(0)));
  CHECK(result.best.empty());
  CHECK(result.tests == 0);
  CHECK(result.partners == Columns{-1, -1, -1});
}

TEST_CASE("progress rises to 1, and can cancel") {
  const Eigen::MatrixXd X = gaussian(100, 400);
  const Classes labels = classes(X.col(0).array() > 0);
  InteractionOptions options;
  options.threads = 1;
  std::vector<double> reported;
  options.progress = [&](double done) { return reported.push_back(done), true; };
  interactions(X, labels, options);
  CHECK(std::is_sorted(reported.begin(), reported.end()));
  CHECK(reported.back() == 1);
  options.progress = [](double done) { return done < 0.95; };
  options.threads = GENERATE(1, 3);
  CHECK_THROWS_AS(interactions(X, labels, options), Cancelled);
}

TEST_CASE("bad input is refused with its cause") {
  Eigen::MatrixXd X = gaussian(40, 5);
  const Classes labels = classes(X.col(0).array() > 0);
  InteractionOptions options;
  options.columns = {1, 5};
  CHECK_THROWS_WITH(interactions(X, labels, options), Contains("scanned column"));
  options.columns = {3};
  CHECK_THROWS_WITH(interactions(X, labels, options), Contains("at least 2 columns"));
  options.against = {4};
  X(7, 4) = std::numeric_limits<double>::infinity();
  CHECK_THROWS_WITH(interactions(X, labels, options), Contains("column 4"));
  options.triples = true;
  CHECK_THROWS_AS(interactions(X, labels, options), OptionError);
  options.columns = options.against = {};
  CHECK_THROWS_AS(interactions(Eigen::SparseMatrix<double>(40, 40'000), labels, options), LimitError);
  options.top = 0;
  CHECK_THROWS_AS(interactions(X, labels, options), OptionError);
}

TEST_CASE("a grid gives the target by the levels of two columns") {
  Eigen::MatrixXd X(60, 2);
  for (Index row = 0; row < 60; ++row)
    X.row(row) << static_cast<double>(row % 2), static_cast<double>(row % 3 * 5);
  const Eigen::VectorXd y = X.col(0).cwiseProduct(X.col(1));
  const InteractionGrid means = interaction_grid(Features(X).with_categorical({1}), amounts(y), 0, 1);
  REQUIRE(means.first.size() == 2);
  REQUIRE(means.second.size() == 3);
  CHECK(means.first[1].low == 1);
  CHECK(means.second[2].categories == std::vector<double>{10});
  CHECK(means.cells[1][2].rows == 10);
  CHECK(means.cells[1][2].mean == Approx(10));
  CHECK(interaction_grid(X, classes(y.array() > 0), 0, 1).cells[1][1].class_shares ==
        std::vector<double>{0, 1});
}

}  // namespace interactions_test
