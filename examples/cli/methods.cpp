#include "methods.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "output/text.hpp"
#include "read/names.hpp"
#include "relieve/core/workers.hpp"
#include "relieve/sampling/samplers.hpp"
#include "relieve/select/combining.hpp"

namespace relieve::cli {
namespace {

using detail::require;
using detail::size_of;

std::vector<Method> known_methods() {
  return {{"relief", "Relief", ReliefMethod::relief},
          {"relieff", "ReliefF", ReliefMethod::relieff},
          {"rrelieff", "RReliefF", ReliefMethod::rrelieff},
          {"quartile", "Quartile Relief", ReliefMethod::quartile},
          {"surf", "SURF", ReliefMethod::surf},
          {"surfstar", "SURF*", ReliefMethod::surfstar},
          {"multisurf", "MultiSURF", ReliefMethod::multisurf},
          {"multisurfstar", "MultiSURF*", ReliefMethod::multisurfstar},
          {"mim", "MIM", {}, Criterion::mim},
          {"mrmr", "mRMR", {}, Criterion::mrmr},
          {"mrmr-miq", "mRMR (quotient)", {}, Criterion::mrmr_quotient},
          {"jmi", "JMI", {}, Criterion::jmi},
          {"jmim", "JMIM", {}, Criterion::jmim},
          {"cmim", "CMIM", {}, Criterion::cmim},
          {"disr", "DISR", {}, Criterion::disr}};
}

void require_fit(const Method& method, const Target& target) {
  const bool needs_classes = method.relief == ReliefMethod::relief || method.relief == ReliefMethod::relieff;
  const bool needs_amounts =
      method.relief == ReliefMethod::rrelieff || method.relief == ReliefMethod::quartile;
  require(
      !needs_classes || target.is_classes(), method.name,
      " needs classes, and the target was read as amounts: use --method rrelieff or --task classification");
  require(!needs_amounts || !target.is_classes(), method.name,
          " needs amounts, and the target was read as classes: use --method relieff or --task regression");
}

/// The place of `wanted` among the names of the features or of the classes.
Index place_among(const reading::Names& names, const std::string& wanted, const char* flag,
                  const char* kind) {
  if (const std::optional<Index> place = names.named(wanted)) return *place;
  detail::fail<OptionError>(flag, ": there is no ", kind, " ", in_quotes(wanted),
                            "; the nearest: ", listed(names.nearest(wanted)));
}

std::vector<Index> features_named(const Texts& wanted, const Dataset& data, const char* flag) {
  const reading::Names names(wanted.empty() ? Texts() : data.names);
  std::vector<Index> columns;
  for (const std::string& name : wanted) columns.push_back(place_among(names, name, flag, "feature"));
  return columns;
}

/// A number for each of `names`, from entries like "a=2". Those not mentioned get 1.
Numbers weights_by_name(const Texts& entries, const Texts& names, const char* flag, const char* kind) {
  const reading::Names known(names);
  Numbers weights(names.size(), 1);
  for (const std::string& entry : entries) {
    const std::size_t sign = entry.rfind('=');
    const std::optional<double> weight = parsed<double>(entry.substr(sign + 1));
    require(sign != std::string::npos && weight.value_or(-1) >= 0, flag, " takes NAME=NUMBER for a ", kind,
            ", with a number of 0 or more, not ", in_quotes(entry));
    weights[place_among(known, entry.substr(0, sign), flag, kind)] = weight.value_or(1);
  }
  return weights;
}

void set_priors(ReliefOptions& options, const Texts& priors, const Dataset& data) {
  if (priors.empty() || priors == Texts{"empirical"}) return;
  require(!data.class_names.empty(), "--priors needs classes, and the target was read as amounts");
  if (priors == Texts{"uniform"}) {
    options.priors = Priors::uniform;
    return;
  }
  options.given_priors = weights_by_name(priors, data.class_names, "--priors", "class");
  require(priors.size() == data.class_names.size(), "--priors needs a weight for each of ",
          listed(data.class_names));
  for (Index code = 0; code < size_of(data.class_names); ++code) {
    require(options.given_priors[code] > 0, "--priors needs a weight above 0 for ",
            in_quotes(data.class_names[code]));
  }
}

Sampler sampler_for(const ReliefRequest& request, Index rows) {
  std::vector<Index> given;
  for (const Index row : request.sample_rows) {
    require(row >= 1 && row <= rows, "--sample-rows takes rows from 1 to ", rows, ", not ", row);
    given.push_back(row - 1);
  }
  if (!given.empty()) return fixed_sampler(given);
  if (!request.sample) return {};
  switch (request.sampler.value_or(Sampling::stratified)) {
    case Sampling::uniform: return uniform_sampler(*request.sample);
    case Sampling::replacement: return uniform_sampler(*request.sample, Replacement::with);
    case Sampling::balanced: return stratified_sampler(*request.sample, Shares::equal);
    case Sampling::density: return density_sampler(*request.sample);
    default: return stratified_sampler(*request.sample);
  }
}

IteratedOptions relief_options(const Request& request, const Dataset& data) {
  const ReliefRequest& relief = request.relief;
  IteratedOptions options;
  static_cast<ReliefOptions&>(options) = relief.options;
  options.seed = request.seed;
  require(relief.sampler != Sampling::density || data.class_names.empty(),
          "--sampler density needs amounts, and the target was read as classes");
  options.sampler = sampler_for(relief, data.features.rows());
  set_priors(options, relief.priors, data);
  if (relief.iterate) options.rounds = *relief.iterate;
  if (relief.tolerance) options.tolerance = *relief.tolerance;
  if (!relief.distance_weights.empty()) {
    const Numbers weights =
        weights_by_name(relief.distance_weights, data.names, "--distance-weights", "feature");
    options.distance_weights = Eigen::VectorXd::Map(weights.data(), size_of(weights));
  }
  return options;
}

std::optional<TurfOptions> turf_options(const ReliefRequest& request) {
  if (!request.turf) return std::nullopt;
  TurfOptions options;
  options.drop_share = *request.turf;
  if (request.turf_keep) options.keep = *request.turf_keep;
  return options;
}

}  // namespace

Method method_named(const std::string& name) {
  Texts names;
  for (Method& method : known_methods()) {
    if (folded(method.name) == folded(name)) return std::move(method);
    names.push_back(method.name);
  }
  throw OptionError("--method takes one of " + joined(names) + ", not " + in_quotes(name));
}

Method default_method(const Target& target) {
  return method_named(target.is_classes() ? "relieff" : "rrelieff");
}

Methods::Methods(const Request& request, const Dataset& data, const Target& target)
    : weights_(request.method_weights),
      relief_(relief_options(request, data)),
      is_iterated_(request.relief.iterate.has_value()),
      turf_(turf_options(request.relief)),
      information_(request.information) {
  for (const std::string& name : request.methods) {
    const Method method = method_named(name);
    require_fit(method, target);
    for (const Method& earlier : methods_) {
      require(earlier.name != method.name, "--method has ", name, " twice");
    }
    methods_.push_back(method);
  }
  if (methods_.empty()) methods_.push_back(default_method(target));
  require(weights_.empty() || weights_.size() == methods_.size(), "--method-weights needs one for each of ",
          counted(size_of(methods_), "method"));
  require(weights_.empty() || *std::max_element(weights_.begin(), weights_.end()) > 0,
          "--method-weights needs a weight above 0");
  require((request.forced.empty() && request.excluded.empty()) || (methods_.size() == 1 && !uses_relief()),
          "--force and --exclude need one method of the mRMR family; --ignore leaves a column out of any");
  information_.forced = features_named(request.forced, data, "--force");
  information_.excluded = features_named(request.excluded, data, "--exclude");
}

bool Methods::uses_relief() const {
  return std::any_of(methods_.begin(), methods_.end(), [](const Method& m) { return m.relief.has_value(); });
}

bool Methods::uses_information() const {
  return std::any_of(methods_.begin(), methods_.end(), [](const Method& m) { return !m.relief; });
}

bool Methods::heeds(const std::string& option) const {
  return std::any_of(methods_.begin(), methods_.end(), [&](const Method& method) {
    if (option == "priors") return method.relief == ReliefMethod::relieff;
    if (option != "neighbors" && option != "sigma") return method.relief.has_value();
    return method.relief == ReliefMethod::relieff || method.relief == ReliefMethod::rrelieff ||
           method.relief == ReliefMethod::quartile;
  });
}

std::string Methods::title() const {
  Texts titles;
  for (const Method& method : methods_) {
    titles.push_back((method.relief && is_iterated_ ? "Iterated " : "") + method.title +
                     (method.relief && turf_ ? " with TuRF" : ""));
  }
  return joined(titles, " and ");
}

Methods Methods::only(const Method& method) const {
  Methods one = *this;
  one.methods_ = {method};
  return one;
}

Methods Methods::after(const Preparation& preparation) const {
  Methods moved = *this;
  moved.information_ = Ranker(Criterion::mim, information_).after(preparation).information_options();
  if (relief_.distance_weights.size() == 0) return moved;
  moved.relief_.distance_weights.resize(size_of(preparation.columns()));
  for (Index j = 0; j < size_of(preparation.columns()); ++j) {
    const PreparedColumn& column = preparation.columns()[j];
    moved.relief_.distance_weights[j] = column.second ? 1 : relief_.distance_weights[column.first.source];
  }
  return moved;
}

Ranker Methods::ranker() const {
  if (methods_.size() == 1 && !uses_relief()) return {methods_[0].criterion, information_};
  return [methods = *this](const Features& table, const Target& target, const Execution& execution) {
    return methods.rank(table, target, 1, execution).ranking.scores;
  };
}

Ranked Methods::rank(const Features& table, const Target& target, Index depth, const Execution& execution,
                     bool contributions) const {
  if (methods_.size() > 1) return combine(table, target, depth, execution);
  if (uses_relief()) return weigh_columns(table, target, execution, contributions);
  return {ranker().rank(table, target, depth, execution)};
}

Ranked Methods::weigh_columns(const Features& table, const Target& target, const Execution& execution,
                              bool contributions) const {
  const auto weigh_once = [&](const Features& columns, const Target& labels, const Execution& part) {
    IteratedOptions options = relief_;
    static_cast<Execution&>(options) = part;
    options.contributions = contributions;
    const ReliefMethod method = methods_[0].relief.value_or(ReliefMethod::relieff);
    return is_iterated_ ? iterated_relief(columns, labels, method, options)
                        : weigh(columns, labels, method, options);
  };
  if (!turf_) {
    ReliefResult result = weigh_once(table, target, execution);
    return {{result.ranking, result.weights}, std::move(result)};
  }
  TurfOptions options = *turf_;
  static_cast<Execution&>(options) = execution;
  const Scorer scorer = [&](const auto&... arguments) { return weigh_once(arguments...).weights; };
  TurfResult result = turf(table, target, scorer, options);
  // Cut-offs go by the scores, so a column dropped early must not outscore one that lasted longer.
  double ceiling = detail::infinity;
  for (const Index column : result.ranking) {
    result.weights[column] = std::min(result.weights[column], ceiling);
    ceiling = std::nextafter(result.weights[column], -detail::infinity);
  }
  return {{std::move(result.ranking), std::move(result.weights)}};
}

Ranked Methods::combine(const Features& table, const Target& target, Index depth,
                        const Execution& execution) const {
  // Past its picks a greedy method ranks by relevance, which spares a wide table the cost of every pair.
  constexpr Index least_picks = 100;
  Ranked combined;
  const auto count = static_cast<double>(methods_.size());
  for (const Method& method : methods_) {
    const auto done = static_cast<double>(combined.parts.size());
    const Execution part = detail::part_of(execution, done / count, (done + 1) / count);
    combined.parts.push_back(
        only(method).ranker().rank(table, target, std::max(depth, least_picks), part).columns);
  }
  CombinedRanking ranks = combine_rankings(combined.parts, table.cols(), weights_);
  const auto columns = static_cast<double>(table.cols());
  combined.ranking = {std::move(ranks.ranking), (columns + 1 - ranks.mean_ranks.array()) / columns};
  return combined;
}

}  // namespace relieve::cli
