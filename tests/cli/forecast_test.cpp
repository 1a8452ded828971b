// The time left, and the note on a long job. Every clock here is simulated.
#include <cmath>
#include <functional>
#include <sstream>

#include "command_support.hpp"

namespace command_test {

using namespace relieve::cli;

/// A console in a pipe, whose clock moves only while a stage is simulated.
class SimulatedJob {
 public:
  explicit SimulatedJob(std::vector<Stage> stages) { console_.plan(std::move(stages)); }

  /// Runs a stage for so many seconds. `done` gives its progress at each time since its start.
  void run(const std::string& stage, int seconds, const std::function<double(double)>& done) {
    const auto report = console_.progress(stage);
    const double start = now_;
    for (int tick = 1; tick <= 16 * seconds; ++tick) {
      now_ = start + tick / 16.0;
      report(done(now_ - start));
    }
  }

  [[nodiscard]] std::string said() const { return text_.str(); }

 private:
  std::ostringstream text_;
  double now_ = 1000;
  Console console_{text_, text_, false, [this] { return now_; }};
};

TEST_CASE("the progress line tells the time left") {
  CHECK(progress_line("Ranking", 0.25, 90) == "Ranking  ██████··················  25%  90 s left");
  CHECK_THAT(progress_line("Ranking", 0.01, 5940), Contains("1 h 39 min left"));
  CHECK_THAT(progress_line("Ranking", 0, {}), !Contains("left"));
}

TEST_CASE("a long job says so in its first second, with the advice for its longest stage") {
  SimulatedJob job({{"Ranking", 1, "--top 5"}, {"Validating", 59, "--folds 2"}});
  job.run("Ranking", 1, [](double time) { return time / 10; });
  CHECK(job.said() == "This will take about 10 min; --folds 2 would shorten it.\n");
  job.run("Validating", 590, [](double time) { return time / 590; });
  CHECK(split(job.said(), '\n').size() == 1);
}

TEST_CASE("a quick start does not shorten the estimate, and a pause does not lengthen it") {
  SimulatedJob slow({{"Ranking"}});
  slow.run("Ranking", 3, [](double time) { return std::min(time / 5, 0.1) + time / 900; });
  CHECK(slow.said() == "This will take about 13 min.\n");

  SimulatedJob quick({{"Ranking"}});
  quick.run("Ranking", 10, [](double time) { return time < 3 ? 0.02 : (time - 2.8) / 7.2; });
  CHECK(quick.said().empty());
}

TEST_CASE("no time left is shown until the pace is steady") {
  Forecast forecast;
  forecast.start("Ranking", 0);
  for (int tick = 1; tick <= 32; ++tick) forecast.record(std::pow(tick / 64.0, 4), tick / 8.0);
  CHECK_FALSE(forecast.seconds_left(4));
  for (int tick = 33; tick <= 160; ++tick) forecast.record(0.0625 + (tick - 32) / 800.0, tick / 8.0);
  CHECK(forecast.seconds_left(20).value_or(0) == Approx(77.75).epsilon(0.01));
}

TEST_CASE("an estimate that proves wrong by a factor of two is corrected") {
  SimulatedJob job({{"Ranking"}, {"Validating"}});
  job.run("Ranking", 60, [](double time) { return time / 60; });
  job.run("Validating", 2, [](double time) { return time / 600; });
  CHECK(job.said() == "This will take about 119 s.\nIt now looks like 10 min more.\n");
}

TEST_CASE("a stage that was not planned is forecast alone") {
  SimulatedJob job({{"Ranking", 1000}});
  job.run("Reading", 30, [](double time) { return time / 30; });
  CHECK(job.said().empty());
}

TEST_CASE("the command names an option that shortens its long job, unless it is quiet") {
  const Folder folder;
  const std::string file = folder.file("t.csv", table_with(numbered_names(6), 200, 2));
  const auto notes_of = [&](const std::string& options) {
    std::ostringstream out;
    std::ostringstream err;
    Console console(out, err, false, [now = 0.0]() mutable { return now += 0.5; });
    Texts words = split("-t y --threads 1 -m relieff " + options, ' ');
    words.insert(words.begin(), {"rank", file});
    REQUIRE(run_command(words, console) == 0);
    return err.str();
  };
  CHECK_THAT(notes_of("--stability --subsamples 200"), Contains("; --subsamples 10 would shorten it."));
  CHECK(notes_of("--stability --subsamples 200 --quiet").empty());
}

}  // namespace command_test
