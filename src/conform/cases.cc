#include "src/conform/cases.h"

#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <optional>
#include <string_view>
#include <utility>

#include "src/conform/expectation.h"
#include "src/launch/launch.h"

namespace gyre {
namespace {

constexpr auto kScriptExtensions =
    std::to_array<std::string_view>({".js", ".cjs", ".mjs", ".ts", ".cts", ".mts"});

Failure FailToFind(std::string message) {
  return Fail(ErrorClass::kError, "ERR_NOT_A_CASE", std::move(message));
}

bool IsScript(std::string_view path) {
  return std::ranges::any_of(kScriptExtensions, [&](auto end) { return path.ends_with(end); });
}

// A file for the one ordering comes before a file for both.
std::optional<std::string> FindExpectedFile(const std::string& script, Ordering ordering) {
  const std::string stem = script.substr(0, script.rfind('.'));
  for (const std::string& name : {stem + "." + std::string(NameOf(ordering)), stem}) {
    for (const std::string_view extension : {kTextExtension, kJsonExtension}) {
      std::string path = name + std::string(extension);
      if (access(path.c_str(), F_OK) == 0) return path;
    }
  }
  return std::nullopt;
}

Result<std::vector<std::string>> ListFolder(const std::string& folder) {
  uv_fs_t request{};
  const int status = uv_fs_scandir(nullptr, &request, folder.c_str(), 0, nullptr);
  std::vector<std::string> names;
  for (uv_dirent_t entry{}; uv_fs_scandir_next(&request, &entry) == 0;) {
    names.emplace_back(entry.name);
  }
  uv_fs_req_cleanup(&request);
  if (status < 0) return FailSystem(status, {.syscall = "scandir", .path = folder});
  return names;
}

class Finder {
 public:
  explicit Finder(std::span<const Ordering> orderings) : orderings_(orderings) {}

  Result<void> AddNamed(const std::string& path) {
    struct stat status{};
    if (stat(path.c_str(), &status) != 0) {
      return FailSystem(-errno, {.syscall = "stat", .path = path});
    }
    if (S_ISDIR(status.st_mode)) return AddFolder(path);
    if (!IsScript(path)) return FailToFind(path + " is not a script or a folder");
    if (!FindExpectedFile(path, Ordering::kPhase) && !FindExpectedFile(path, Ordering::kNode)) {
      return FailToFind(path +
                        " has no expected file (NAME.out, NAME.phase.out or "
                        "NAME.node.out) beside it");
    }
    AddScript(path);
    return {};
  }

  std::vector<Case> Take() && { return std::move(cases_); }

 private:
  // Links to folders are not followed, since they may lead in a circle.
  Result<void> AddFolder(const std::string& folder) {
    const auto names = ListFolder(folder);
    if (!names) return Failure(names.error());
    const std::string prefix = folder.ends_with('/') ? folder : folder + "/";
    for (const std::string& name : *names) {
      const std::string path = prefix + name;
      struct stat status{};
      if (lstat(path.c_str(), &status) != 0 || !S_ISDIR(status.st_mode)) {
        if (IsScript(name)) AddScript(path);
      } else if (name != "node_modules") {
        if (auto added = AddFolder(path); !added) return added;
      }
    }
    return {};
  }

  void AddScript(const std::string& script) {
    for (const Ordering ordering : orderings_) {
      if (auto file = FindExpectedFile(script, ordering)) {
        cases_.push_back({.script = script, .ordering = ordering, .expected_file = *file});
      }
    }
  }

  std::span<const Ordering> orderings_;
  std::vector<Case> cases_;
};

}  // namespace

Result<std::vector<Case>> FindCases(std::span<const std::string> paths,
                                    std::span<const Ordering> orderings) {
  Finder finder(orderings);
  for (const std::string& path : paths) {
    if (const auto added = finder.AddNamed(path); !added) return Failure(added.error());
  }
  return std::move(finder).Take();
}

}  // namespace gyre
