// Running many fits of one table.
#pragma once

#include <algorithm>
#include <functional>

#include "relieve/detail/base/columns.hpp"
#include "relieve/detail/rows/examined_rows.hpp"
#include "relieve/detail/select/methods/method.hpp"

namespace relieve::detail {

/// The method, whose options name the caller's rows, for the examined ones.
inline MethodPointer method_for(const ExaminedRows& examined, const Method& method) {
  if (examined.rows.empty()) return method.shared_from_this();
  return method.among(examined.rows, size_of(examined.rows) + examined.structure.copies);
}

/// Calls `fit(number, execution)` for each number below `count`.
///
/// As many fits run side by side as take little memory together, since the serial parts of each then overlap,
/// and they share the threads out. A host's pool cannot be entered twice, so there they do that only if each
/// thread gets a fit. Otherwise they run in turn, each with all the threads.
inline void run_fits(Index count, const Features& table, const Execution& execution,
                     const std::function<void(Index, const Execution&)>& fit) {
  constexpr double most_cells_at_once = 0x1p25;
  constexpr double nanoseconds_per_cell = 30;
  const double cells = cells_of(table);
  const auto fits = static_cast<double>(count);
  const int threads = most_threads(execution);
  Execution outer = execution;
  outer.threads =
      static_cast<int>(std::clamp<double>(std::min(fits, most_cells_at_once / cells), 1, threads));
  Workers workers(outer, fits * cells * nanoseconds_per_cell);
  if (execution.thread_pool ? outer.threads == threads : workers.size() > 1) {
    const auto fit_beside = [&](Index number, int worker) {
      fit(number, workers.nested(worker, execution.thread_pool ? 1 : (threads + worker) / workers.size()));
    };
    workers.run(count, fit_beside, 1);
    return;
  }
  for (Index number = 0; number < count; ++number) {
    const auto done = static_cast<double>(number);
    const Execution part = part_of(execution, done / fits, (done + 1) / fits);
    fit(number, part);
    report_progress(part, 1);  // a user's own function may not report
  }
}

}  // namespace relieve::detail
