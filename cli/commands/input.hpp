// What every verb starts with: the file, and the way to run each stage of the work.
#pragma once

#include <algorithm>
#include <optional>
#include <string>

#include "options/request.hpp"
#include "output/console.hpp"
#include "read/dataset.hpp"
#include "relieve/row_structure.hpp"

namespace relieve::cli {

/// The user's threads and instruction set, with a progress bar unless the request has its own callback.
inline Execution stage_of(const Request& request, Console& console, const std::string& name) {
  Execution stage = request.read;
  if (!stage.progress) stage.progress = console.progress(name);
  return stage;
}

/// Reads the requested file and passes the reader's notes on.
inline Dataset read_file(const Request& request, ReadOptions options, Console& console) {
  options.progress = console.progress("Reading");
  Dataset data = read_dataset(request.file, options);
  for (const std::string& note : data.notes) console.note(note);
  return data;
}

/// Says once what was detected in the rows, or what the stated times showed.
inline void note_rows(const std::optional<RowStructure>& rows, Console& console) {
  if (!rows || !(rows->is_detected() || rows->uses_times)) return;
  const std::string note =
      rows->description() +
      (rows->is_detected() && !rows->uses_times
           ? " If the order and the repeats of the rows mean nothing, give --independent-rows."
           : "");
  if (std::count(console.notes().begin(), console.notes().end(), note) == 0) console.note(note);
}

}  // namespace relieve::cli
