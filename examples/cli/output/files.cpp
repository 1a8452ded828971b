#include "output/files.hpp"

#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <system_error>

#include <sys/stat.h>

#include "output/console.hpp"

namespace relieve::cli {
namespace {

namespace fs = std::filesystem;

// All that the signal handler may look at.
std::atomic<const char*> draft_in_progress{nullptr};  // NOLINT(*-non-const-global-variables)

[[noreturn]] void fail_to_write(const std::string& path) {
  throw std::system_error(errno != 0 ? errno : EIO, std::generic_category(), "cannot write " + path);
}

bool is_device_or_pipe(const std::string& path) { return fs::is_other(path); }

bool is_same_file(const std::string& a, const std::string& b) {
  std::error_code absent;
  return fs::equivalent(a, b, absent);
}

/// Whether the path is the regular file behind standard input or output. Not every system has /dev/stdin.
bool is_open_as(const std::string& path, int descriptor) {
  struct stat named {};
  struct stat opened {};
  return stat(path.c_str(), &named) == 0 && fstat(descriptor, &opened) == 0 && S_ISREG(opened.st_mode) &&
         named.st_dev == opened.st_dev && named.st_ino == opened.st_ino;
}

/// Where the file really goes, links followed.
fs::path destination_of(const std::string& path) { return fs::weakly_canonical(fs::absolute(path)); }

/// An existing file keeps its permissions, and a new one gets the usual ones.
mode_t permissions_for(const fs::path& path) {
  if (fs::exists(path)) return static_cast<mode_t>(fs::status(path).permissions());
  const mode_t mask = umask(0);
  umask(mask);
  return 0666U & ~mask;
}

/// A temporary file that is removed unless it becomes the real one.
class Draft {
 public:
  explicit Draft(const fs::path& folder)
      : path_((folder / ".relieve-XXXXXX").string()), descriptor_(mkstemp(path_.data())) {
    if (descriptor_ >= 0) draft_in_progress = path_.c_str();
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  Draft(Draft&&) = delete;
  Draft& operator=(Draft&&) = delete;
  ~Draft() {
    if (descriptor_ < 0) return;
    close(descriptor_);
    unlink(path_.c_str());
    draft_in_progress = nullptr;
  }

  [[nodiscard]] bool exists() const { return descriptor_ >= 0; }
  [[nodiscard]] const std::string& path() const { return path_; }

  [[nodiscard]] bool become(const fs::path& destination) const {
    return fchmod(descriptor_, permissions_for(destination)) == 0 && fsync(descriptor_) == 0 &&
           std::rename(path_.c_str(), destination.c_str()) == 0;
  }

 private:
  std::string path_;
  int descriptor_;
};

bool write_to(const std::string& path, const std::function<void(std::ostream&)>& write) {
  std::ofstream file(path, std::ios::binary);
  if (file) write(file);
  file.close();
  return !file.fail();
}

void check_output(const std::string& output, const std::vector<std::string>& inputs) {
  const auto refuse = [&](const std::string& reason) {
    throw std::invalid_argument("cannot write " + output + ": " + reason);
  };
  for (const std::string& input : inputs) {
    if (input == "-" ? is_open_as(output, STDIN_FILENO) : is_same_file(output, input)) {
      refuse("it is an input, and inputs are never overwritten");
    }
  }
  if (output == "-") refuse("give the name of a file");
  if (is_open_as(output, STDOUT_FILENO)) refuse("standard output goes there");
  const fs::path destination = destination_of(output);
  if (fs::is_directory(destination)) refuse("it is a folder");
  if (!fs::is_directory(destination.parent_path())) refuse("its folder does not exist");
  if (access(destination.parent_path().c_str(), W_OK) != 0) refuse("its folder is read-only");
  if (fs::exists(destination) && access(destination.c_str(), W_OK) != 0) refuse("it is read-only");
}

extern "C" void clean_up_and_end(int signal) {
  if (const char* draft = draft_in_progress) unlink(draft);
  if (isatty(STDERR_FILENO) != 0) {
    [[maybe_unused]] const auto written = ::write(STDERR_FILENO, erase_line.data(), erase_line.size());
  }
  static_cast<void>(std::signal(signal, SIG_DFL));
  static_cast<void>(std::raise(signal));
}

}  // namespace

void check_outputs(const std::vector<std::string>& outputs, const std::vector<std::string>& inputs) {
  std::vector<fs::path> taken;
  for (const std::string& output : outputs) {
    if (output.empty() || is_device_or_pipe(output)) continue;
    check_output(output, inputs);
    taken.push_back(destination_of(output));
    if (std::count(taken.begin(), taken.end(), taken.back()) > 1) {
      throw std::invalid_argument(output + " is named for two outputs");
    }
  }
}

void write_whole(const std::string& path, const std::function<void(std::ostream&)>& write) {
  if (is_device_or_pipe(path)) {
    if (!write_to(path, write)) fail_to_write(path);
    return;
  }
  const fs::path destination = destination_of(path);
  const Draft draft(destination.parent_path());
  if (!draft.exists() || !write_to(draft.path(), write) || !draft.become(destination)) fail_to_write(path);
}

void clean_up_on_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGXFSZ}) {
    // A signal that the caller ignores, as nohup does, stays ignored.
    if (std::signal(signal, clean_up_and_end) == SIG_IGN) static_cast<void>(std::signal(signal, SIG_IGN));
  }
}

}  // namespace relieve::cli
