#include "src/cli/conform_command.h"

#include <uv.h>

#include <chrono>
#include <utility>

namespace gyre {
namespace {

constexpr int kDefaultTimeoutSeconds = 30;

UsageResult<int> GetPositive(const CommandLine& line, const std::string& name, int fallback) {
  UsageResult<int> count = line.GetCount(name, fallback);
  if (count == 0) return std::unexpected("--" + name + " must be at least 1");
  return count;
}

}  // namespace

UsageResult<ConformPlan> ToConformPlan(const CommandLine& line) {
  if (line.operands().empty()) return std::unexpected("--conform needs a script or a folder");
  UsageResult<Launch> launch = line.ToLaunch();
  if (!launch) return std::unexpected(launch.error());
  if (launch->code) return std::unexpected("--conform runs files, not -e or -p");

  const auto jobs = GetPositive(line, "jobs", static_cast<int>(uv_available_parallelism()));
  const auto repeat = GetPositive(line, "repeat", 1);
  const auto seconds = GetPositive(line, "timeout", kDefaultTimeoutSeconds);
  for (const auto& count : {jobs, repeat, seconds}) {
    if (!count) return std::unexpected(count.error());
  }

  ConformPlan plan{.paths = line.operands(),
                   .launch = *std::move(launch),
                   .limits = {.timeout = std::chrono::seconds(*seconds)},
                   .jobs = *jobs,
                   .repeat = *repeat};
  if (line.Has("ordering")) plan.orderings = {plan.launch.ordering};
  plan.launch.arguments.clear();
  // A script's own forks would inherit --conform from these.
  plan.launch.exec_argv.clear();
  return plan;
}

}  // namespace gyre
