// The Relief family behind one call, for choosing a method at run time.
#pragma once

#include <utility>

#include "relieve/relief/quartiles.hpp"
#include "relieve/relief/relieff.hpp"
#include "relieve/relief/rrelieff.hpp"
#include "relieve/relief/surf.hpp"

namespace relieve {

/// `relief` and `relieff` need classes, `rrelieff` and `quartile` amounts. The others take either.
enum class ReliefMethod { relief, relieff, rrelieff, quartile, surf, surfstar, multisurf, multisurfstar };

namespace detail {

inline Totals totals_of(ReliefMethod method, const Job& job) {
  switch (method) {
    case ReliefMethod::relief: return relief_totals(job);
    case ReliefMethod::relieff: return relieff_totals(job);
    case ReliefMethod::rrelieff: return rrelieff_totals(job);
    case ReliefMethod::quartile: return quartile_totals(job);
    case ReliefMethod::surf: return surf_totals(job);
    case ReliefMethod::surfstar: return surfstar_totals(job);
    case ReliefMethod::multisurf: return multisurf_totals(job);
    case ReliefMethod::multisurfstar: return multisurfstar_totals(job);
  }
  fail<OptionError>("there is no Relief method number ", static_cast<int>(method));
}

}  // namespace detail

inline ReliefResult weigh(const Features& table, const Target& target, ReliefMethod method,
                          const ReliefOptions& options = {}) {
  return detail::finish(detail::totals_of(method, {table, target, options}));
}

/// The method as a `Scorer`. It runs as its caller says, whatever `options` says of threads and progress.
inline Scorer relief_scorer(ReliefMethod method, ReliefOptions options = {}) {
  options.contributions = false;
  return [method, options = std::move(options)](const Features& table, const Target& target,
                                                const Execution& execution) {
    ReliefOptions settings = options;
    static_cast<Execution&>(settings) = execution;
    return detail::finish_weights(detail::totals_of(method, {table, target, settings}));
  };
}

}  // namespace relieve
