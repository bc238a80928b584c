#include "src/cli/conform_command.h"

#include <uv.h>

#include <chrono>
#include <utility>

namespace gyre {
namespace {

constexpr int kDefaultTimeoutSeconds = 30;

}  // namespace

UsageResult<ConformPlan> ToConformPlan(const CommandLine& line) {
  if (line.operands().empty()) return std::unexpected("--conform needs a script or a folder");
  UsageResult<Launch> launch = line.ToLaunch();
  if (!launch) return std::unexpected(launch.error());
  if (launch->code) return std::unexpected("--conform runs files, not -e or -p");

  const auto jobs = line.GetPositive("jobs", static_cast<int>(uv_available_parallelism()));
  const auto repeat = line.GetPositive("repeat", 1);
  const auto seconds = line.GetPositive("timeout", kDefaultTimeoutSeconds);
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
  return plan;
}

}  // namespace gyre
