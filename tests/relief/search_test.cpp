// The search on its own: neighbour lists, the screens' promise, and the choice between tree and scan.
#include <algorithm>

#include "relief/plain.hpp"
#include "relief/tables.hpp"
#include "relieve/search/nearest.hpp"
#include "support/catch.hpp"

using namespace relieve;

namespace {

/// Whether, for the first packet of queries, no point's key is past the limit set by a point as far or
/// farther.
bool keeps_its_promise(const detail::Screen& screen, const detail::Space& space,
                       const detail::Points& points) {
  const detail::Packet packet =
      detail::make_packet(std::min(points.size(), detail::packet_size), [](Index lane) { return lane; });
  detail::Buffer<std::uint32_t> queries;
  std::vector<float> keys((points.size() + detail::tile_rows) * detail::packet_size);
  screen.aim(packet, queries);
  screen.measure(queries.data(), 0, points.size(), keys.data());
  for (int query = 0; query < packet.count; ++query) {
    std::vector<std::pair<double, float>> measured;
    for (Index point = 0; point < points.size(); ++point) {
      measured.emplace_back(space.distance(points[query].row, points[point].row),
                            keys[point * detail::packet_size + query]);
    }
    for (const auto& [distance, key] : measured) {
      const double limit = key * screen.growth() + screen.margin(query);
      for (const auto& [other_distance, other_key] : measured) {
        if (other_key < 0 || (other_distance <= distance * (1 + 1e-12) && other_key > limit)) return false;
      }
    }
  }
  return true;
}

detail::Plan plan_for(const Features& table, Outliers outliers = Outliers::clip) {
  detail::Workers workers({}, 0);
  const detail::DenseSpace space(table, {Scaling::minmax, outliers, {}, {}, {}}, workers);
  return detail::choose_plan(Search::automatic, space, detail::Points(space, {}, workers), 10, table.rows(),
                             workers);
}

}  // namespace

TEST_CASE("no screen can hide a nearer point") {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    Random random(seed);
    const Features table = tables::awkward(100, 1 + random.below(1 + random.below(40)), random);
    detail::Workers workers({}, 0);
    const detail::DenseSpace space(
        table, {Scaling::minmax, static_cast<Outliers>(seed % 2), static_cast<Metric>(seed % 5 % 3), {}, {}},
        workers);
    const detail::Points points(space, {}, workers);
    CAPTURE(seed);
    REQUIRE(keeps_its_promise(detail::FloatScreen(space, points, workers), space, points));
    if (detail::WordScreen::suits(space))
      REQUIRE(keeps_its_promise(detail::WordScreen(space, points, workers), space, points));
    if (detail::BitScreen::suits(space))
      REQUIRE(keeps_its_promise(detail::BitScreen(space, points, workers), space, points));
  }
}

TEST_CASE("neighbour lists hold the nearest rows with their distances") {
  for (std::uint64_t seed = 0; seed < 90; ++seed) {
    Random random(seed);
    const Features table = tables::awkward(120, 1 + random.below(8), random).with_groups({});
    detail::NearestOptions options;
    options.neighbors = 1 + random.below(12);
    options.metric = static_cast<Metric>(random.below(3));
    options.search = static_cast<Search>(1 + seed % 3);
    options.known_rows = seed % 2 == 0 ? 0 : 70;
    ReliefOptions same;
    same.metric = options.metric;
    const Eigen::MatrixXd distances =
        plain::Relief(table, tables::uneven_classes(120, random), same).distances();
    Index query = options.known_rows;
    for (const std::vector<detail::NearRow>& found : detail::nearest_rows(table, options)) {
      std::vector<double> all;
      for (Index row = 0; row < (options.known_rows > 0 ? options.known_rows : 120); ++row) {
        if (row != query) all.push_back(distances(query, row));
      }
      std::sort(all.begin(), all.end());
      const double radius = all[options.neighbors - 1] * (1 + 1e-12);
      double shares = 0;
      Index rows = 0;
      for (const detail::NearRow& near : found) {
        shares += near.share * static_cast<double>(near.copies);
        rows += near.row != query && std::abs(near.distance - distances(query, near.row)) < 1e-12
                    ? near.copies
                    : 0;
      }
      CAPTURE(seed, query);
      REQUIRE(std::abs(shares - 1) < 1e-12);
      REQUIRE(rows == std::upper_bound(all.begin(), all.end(), radius) - all.begin());
      ++query;
    }
    REQUIRE(query == 120);
  }
}

TEST_CASE("the default search follows the dimension of the data, not its columns") {
  const Eigen::MatrixXd causes = tables::gaussian(40'000, 2, 1);
  Eigen::MatrixXd noise = tables::gaussian(40'000, 20, 2);
  CHECK(plan_for(causes) == detail::Plan::tree);
  CHECK(plan_for(causes.lazyProduct(tables::gaussian(2, 20, 3))) == detail::Plan::tree);
  CHECK(plan_for(noise) == detail::Plan::scan_words);
  CHECK(plan_for(noise.cwiseSign()) == detail::Plan::scan_bits);
  noise.diagonal().setConstant(1e9);
  CHECK(plan_for(noise, Outliers::keep) == detail::Plan::scan_floats);
}
