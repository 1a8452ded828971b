// The Relief family behind one call, for choosing a method at run time.
#pragma once

#include "relieve/core/scores.hpp"
#include "relieve/relief/options.hpp"

namespace relieve {

/// `relief` and `relieff` need classes, `rrelieff` and `quartile` amounts. The others take either.
enum class ReliefMethod { relief, relieff, rrelieff, quartile, surf, surfstar, multisurf, multisurfstar };

ReliefResult weigh(const Features& table, const Target& target, ReliefMethod method,
                   const ReliefOptions& options = {});

/// The method as a `Scorer`. It runs as its caller says, whatever `options` says of threads and progress.
Scorer relief_scorer(ReliefMethod method, ReliefOptions options = {});

}  // namespace relieve

#ifndef RELIEVE_SEPARATE_COMPILATION
#include "relieve/relief/methods_impl.hpp"
#endif
