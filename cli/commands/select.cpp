// `relieve select`: which features to keep, and the files that record the choice.
#include <algorithm>
#include <cmath>
#include <utility>

#include "commands/analysis/decision.hpp"
#include "commands/analysis/evidence.hpp"
#include "commands/analysis/methods.hpp"
#include "commands/analysis/settings.hpp"
#include "commands/analysis/stages.hpp"
#include "commands/rewrite/fit_record.hpp"
#include "commands/rewrite/rewrite.hpp"
#include "commands/verbs.hpp"
#include "output/files.hpp"
#include "relieve/select.hpp"

namespace relieve::cli {
namespace {

std::vector<Index> columns_among(std::vector<Index> ranking, const std::vector<Index>& wanted,
                                 Index columns) {
  const Counts places = ranks_in(wanted, columns);
  ranking.erase(std::remove_if(ranking.begin(), ranking.end(), [&](Index j) { return places[j] == 0; }),
                ranking.end());
  return ranking;
}

Decision decide_and_note(const Analysis& analysis, const MethodChoice& methods) {
  const Ranker ranker = analysis.ranker_of(methods);
  const Cutoff cutoff = analysis.cutoff_of(ranker);
  Decision decision = cutoff.kind() == Cutoff::Kind::budget ? decide_within_budget(analysis, methods)
                                                            : decide_by(analysis, ranker, cutoff);
  analysis.note_findings(decision.ranking);
  return decision;
}

Decision decide_as_one(const Analysis& analysis) {
  plan_stages(analysis, {selecting_stage(analysis, analysis.methods)});
  return decide_and_note(analysis, analysis.methods);
}

/// Each method decides alone. `choices` receives what each kept.
Decision decide_by_each(const Analysis& analysis, ColumnLists& choices) {
  std::vector<Stage> stages;
  for (const NamedMethod& method : analysis.methods.all())
    stages.push_back(selecting_stage(analysis, analysis.methods.only(method)));
  stages.push_back(ranking_stage(analysis, 1));
  plan_stages(analysis, std::move(stages));

  Texts reasons;
  std::optional<RowStructure> rows;
  for (const NamedMethod& method : analysis.methods.all()) {
    const Decision alone = decide_and_note(analysis, analysis.methods.only(method));
    choices.push_back(alone.kept);
    rows = alone.ranking.row_structure;
    reasons.push_back(method.title + ": " + alone.reason);
  }
  const bool any = analysis.request.combining == Combining::any;
  Decision decision{{}, {}, analysis.rank(1)};
  decision.ranking.row_structure = rows;
  decision.kept = columns_among(decision.ranking.columns, any ? union_of(choices) : intersection_of(choices),
                                analysis.table.cols());
  decision.reason = "Kept the " + how_many(detail::size_of(decision.kept), "feature") + " that " +
                    (any ? "any" : "every") + " method keeps. " + joined(reasons, " ");
  decision.p_values.setConstant(analysis.table.cols(), detail::missing);
  return decision;
}

void add_evidence(Results& results, const Decision& decision, const AutomaticResult& found) {
  Numbers correlations;
  for (const Index column : results.listed_columns)
    correlations.push_back(found.evidence[column].correlation);
  std::vector<ResultColumn>& columns = results.answer.tables[0].columns;
  // Programs that read CSV or JSON get the same columns for every table.
  const bool is_empty =
      std::all_of(correlations.begin(), correlations.end(), [](double r) { return std::isnan(r); });
  if (!is_empty || results.analysis.request.format != Format::table) {
    columns.push_back({"correlation", std::move(correlations), NumberStyle::correlation});
  }
  columns.push_back({"evidence", evidence_in_words(results.analysis, decision, results.listed_columns)});
}

/// A product's row shows what both its factors cost.
void add_costs(Results& results, double total) {
  const Analysis& analysis = results.analysis;
  const Numbers costs = costs_of(analysis.request, analysis.data);
  Numbers listed;
  for (const Index column : results.listed_columns) {
    const auto& [first, second] = analysis.preparation.columns()[column];
    listed.push_back(costs[first.source] +
                     (second && second->source != first.source ? costs[second->source] : 0));
  }
  results.answer.tables[0].columns.push_back({"cost", std::move(listed)});
  results.answer.summary.emplace_back("cost", total);
}

void list_decision(Results& results, const Decision& decision) {
  const Analysis& analysis = results.analysis;
  const Ranking& ranking = decision.ranking;
  results.list(analysis.request.list_all ? kept_first(decision) : decision.kept, ranking.scores);
  if (decision.significance) {
    results.add_column("p_value", decision.significance->p_values, NumberStyle::p_value);
    results.add_column("adjusted_p_value", decision.p_values, NumberStyle::p_value);
    results.answer.tables[0].columns.back().least_p_value = decision.least_p_value;
    results.answer.summary.emplace_back("shuffles", decision.significance->shuffles);
  }
  if (decision.cost) add_costs(results, *decision.cost);
  if (analysis.request.list_all) {
    Texts verdicts(ranking.columns.size(), "no");
    std::fill_n(verdicts.begin(), decision.kept.size(), "yes");
    results.answer.tables[0].columns.push_back({"kept", verdicts});
  }
  if (ranking.automatic) add_evidence(results, decision, *ranking.automatic);
  results.answer.summary.emplace_back("kept", detail::size_of(decision.kept));
  results.answer.conclusions.push_back(decision.reason);
}

Selector selector_of(const Analysis& analysis, const Decision& decision) {
  Settings settings = {{"version", std::string(version)}};
  for (const auto& [name, value] : effective_settings(analysis)) settings[name] = text_of(value);
  const Preparation kept = analysis.preparation.take_columns(decision.kept);
  record_reading(analysis.data, kept, settings);
  return Selector(kept, labels_of(analysis.data), std::move(settings));
}

void write_files(const Analysis& analysis, const Decision& decision, const Checks& checks) {
  const OutputPaths& paths = analysis.request.paths;
  const auto write = [&](const std::string& path, const std::function<void(std::ostream&)>& contents) {
    write_whole(path, contents);
    analysis.console.say("Wrote " + path + ".");
  };
  const Selector selector = selector_of(analysis, decision);
  if (!paths.selector.empty()) write(paths.selector, [&](std::ostream& out) { out << selector.save(); });
  if (!paths.table.empty()) {
    std::vector<Index> carried = analysis.data.design_columns;
    for (const std::optional<Index>& column : {analysis.data.time_column, analysis.data.group_column,
                                               analysis.data.fold_column, analysis.data.target_column}) {
      if (column && std::count(carried.begin(), carried.end(), *column) == 0) carried.push_back(*column);
    }
    write(paths.table, [&](std::ostream& out) {
      write_fitted(out, paths.table, selector, FitRecord(selector.settings()), analysis.data, carried);
    });
  }
  if (!paths.report.empty()) {
    const std::string page = page_of(report_on(analysis, decision, checks));
    write(paths.report, [&](std::ostream& out) { out << page; });
  }
}

}  // namespace

void run_select(const Request& request, Console& console) {
  const bool is_combined = request.methods.size() > 1;
  const bool by_ranks = request.combining == Combining::ranks;
  detail::require(is_combined || !request.combining,
                  "--combine needs several methods, as in --method relieff,mrmr");
  detail::require(!by_ranks || !request.cutoff.needs_test(),
                  "ranks cannot be tested against noise: give --combine ranks a cut-off such as --top");
  detail::require(!is_combined || by_ranks || request.cutoff.kind() != Cutoff::Kind::budget,
                  "--budget takes one method, or several with --combine ranks");
  const Analysis analysis(request, console);
  Results results(analysis);
  ColumnLists choices;
  const Decision decision =
      is_combined && !by_ranks ? decide_by_each(analysis, choices) : decide_as_one(analysis);
  list_decision(results, decision);
  if (!choices.empty()) add_agreement(results, choices);
  const Checks checks = add_checks(results, stability_top(analysis, decision));
  results.add_details(decision.ranking);
  write_files(analysis, decision, checks);
  if (decision.kept.empty() && !request.list_all) console.say("--all lists the features that were not kept.");
  results.print();
}

}  // namespace relieve::cli
