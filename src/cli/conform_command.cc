#include "src/cli/conform_command.h"

#include <uv.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "src/cli/options.h"

namespace gyre {
namespace {

constexpr int kDefaultTimeoutSeconds = 30;

std::optional<Launch> ParseLaunch(std::span<const std::string> argv) {
  const UsageResult<CommandLine> line = CommandLine::Parse(argv);
  if (!line) return std::nullopt;
  const bool needs_tool = std::ranges::any_of(AllOptions(), [&](const Option& option) {
    return option.consumer == Consumer::kTool && line->Has(option.name);
  });
  UsageResult<Launch> launch = line->ToLaunch();
  if (needs_tool || !launch) return std::nullopt;
  return *std::move(launch);
}

UsageResult<const SuiteKind*> ChooseSuite(const CommandLine& line) {
  const std::optional<std::string> name = line.Get("suite");
  if (!name) {
    if (!line.operands().empty() || line.Has("list")) return nullptr;
    return std::unexpected("--conform needs a script or a folder");
  }
  std::string names;
  for (const SuiteKind& kind : AllSuiteKinds()) {
    names.append(names.empty() ? "" : ", ").append(kind.name);
    if (kind.name != *name) continue;
    if (line.operands().empty()) return std::unexpected("--suite needs the path of a checkout");
    return &kind;
  }
  return std::unexpected("there is no suite '" + *name + "': --suite takes " + names);
}

}  // namespace

UsageResult<ConformPlan> ToConformPlan(const CommandLine& line) {
  UsageResult<Launch> launch = line.ToLaunch();
  if (!launch) return std::unexpected(launch.error());
  if (launch->code) return std::unexpected("--conform runs files, not -e or -p");

  const auto jobs = line.GetPositive("jobs", static_cast<int>(uv_available_parallelism()));
  const auto repeat = line.GetPositive("repeat", 1);
  const auto seconds = line.GetPositive("timeout", kDefaultTimeoutSeconds);
  for (const auto& count : {jobs, repeat, seconds}) {
    if (!count) return std::unexpected(count.error());
  }

  const UsageResult<const SuiteKind*> suite = ChooseSuite(line);
  if (!suite) return std::unexpected(suite.error());

  ConformPlan plan;
  plan.suite = *suite;
  plan.paths = line.operands();
  plan.list_files = line.GetAll("list");
  plan.launch = *std::move(launch);
  plan.parse_launch = ParseLaunch;
  plan.settings = {
      .limits = {.timeout = std::chrono::seconds(*seconds)}, .jobs = *jobs, .repeat = *repeat};
  if (line.Has("ordering")) plan.orderings = {plan.launch.ordering};
  plan.launch.arguments.clear();
  return plan;
}

}  // namespace gyre
