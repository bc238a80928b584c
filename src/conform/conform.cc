#include "src/conform/conform.h"

#include <unistd.h>

#include <cstdlib>
#include <memory>

#include "src/base/file.h"
#include "src/conform/files.h"
#include "src/conform/script_suite.h"

namespace gyre {
namespace {

Result<std::unique_ptr<Suite>> OpenSuite(const ConformPlan& plan, const std::string& temp_folder) {
  std::vector<std::string> paths = plan.paths;
  for (const std::string& file : plan.list_files) {
    auto lines = ReadLines(file);
    if (!lines) return Failure(lines.error());
    std::erase_if(*lines, [](const std::string& line) { return line.empty() || line[0] == '#'; });
    if (lines->empty()) return FailConform("found no case: " + file + " names none");
    paths.append_range(*lines);
  }
  if (plan.suite == nullptr) return OpenScriptSuite({.paths = paths, .orderings = plan.orderings});
  const Result<std::string> checkout = RealPath(paths.front());
  if (!checkout) return Failure(checkout.error());
  paths.erase(paths.begin());
  return plan.suite->open({.checkout = *checkout, .subpaths = paths, .temp_folder = temp_folder});
}

Result<bool> Conform(const ConformPlan& plan, const std::string& temp_folder) {
  const auto suite = OpenSuite(plan, temp_folder);
  if (!suite) return Failure(suite.error());
  const Result<std::vector<Case>> cases = (*suite)->ListCases();
  if (!cases) return Failure(cases.error());
  if (cases->empty()) return FailConform("found no case");
  std::vector<Peer> peers;

  const GyreStarter gyre(plan.launch, (*suite)->GyreFlags(), plan.parse_launch);
  int passed = 0;
  int failed = 0;
  Runner(**suite, gyre, peers, plan.settings, temp_folder)
      .Run(*cases, [&](const Case& test, std::span<const Runs> all) {
        const Runs& runs = all.front();
        passed += runs.verdict.kind == Verdict::Kind::kPassed ? 1 : 0;
        if (runs.failures == 0) return true;
        ++failed;
        std::string text = "FAIL " + test.Label() + "\n";
        if (runs.count > 1) {
          text += "  " + std::to_string(runs.failures) + " of " + std::to_string(runs.count) +
                  " runs failed. The first:\n";
        }
        text +=
            runs.verdict.details.empty() ? "  " + runs.verdict.reason + "\n" : runs.verdict.details;
        return WriteAll(STDOUT_FILENO, text + "\n").has_value();
      });
  const std::string summary =
      std::to_string(passed) + " passed, " + std::to_string(failed) + " failed\n";
  return WriteAll(STDOUT_FILENO, summary) && failed == 0;
}

}  // namespace

int RunConformance(const ConformPlan& plan) {
  const char* const given = std::getenv("TMPDIR");
  const std::string parent = given != nullptr && *given != '\0' ? given : "/tmp";
  // Scripts with expected files need none, and so run on a read-only system too.
  const Result<std::string> temp_folder =
      plan.suite == nullptr ? "" : MakeTempFolder(JoinPath(parent, "gyre-")).and_then(RealPath);
  const Result<bool> passed =
      temp_folder.and_then([&](const std::string& folder) { return Conform(plan, folder); });
  if (temp_folder) RemoveTree(*temp_folder);
  if (!passed) (void)WriteAll(STDERR_FILENO, "gyre: " + passed.error().message + "\n");
  return passed.value_or(false) ? 0 : 1;
}

}  // namespace gyre
