#include "src/cli/explore_command.h"

#include <uv.h>

#include <chrono>
#include <ctime>
#include <utility>

#include "src/loop/thread_pool.h"

namespace gyre {
UsageResult<ExplorePlan> ToExplorePlan(const CommandLine& line) {
  UsageResult<Launch> launch = line.ToLaunch();
  if (!launch) return std::unexpected(launch.error());
  if (!launch->code && launch->script.value_or("-") == "-") {
    return std::unexpected("--explore needs a script that it can run many times: a file or -e");
  }
  for (const std::string name : {"schedule", "trace-loop", "why-alive"}) {
    if (line.Has(name)) return std::unexpected("--" + name + " is for one run, not for --explore");
  }

  ExplorePlan plan{.launch = *std::move(launch),
                   .settings = {},
                   .budget = {},
                   .allows_effects = line.Has("allow-effects"),
                   .prints_json = line.Has("json")};
  // Runs with effects would get in each other's way.
  const int cores = plan.allows_effects ? 1 : static_cast<int>(uv_available_parallelism());
  const auto timeout = std::chrono::duration_cast<std::chrono::seconds>(plan.budget.limits.timeout);
  const auto max_stall = line.GetCount("max-stall", static_cast<int>(plan.settings.max_stall));
  const auto seed = line.GetPositive("seed", static_cast<int>(plan.settings.seed));
  const auto runs = line.GetPositive("max-runs", plan.budget.runs);
  const auto seconds = line.GetPositive("max-time", static_cast<int>(plan.budget.time.count()));
  const auto run_seconds = line.GetPositive("timeout", static_cast<int>(timeout.count()));
  const auto jobs = line.GetPositive("jobs", cores);
  for (const auto& count : {max_stall, seed, runs, seconds, run_seconds, jobs}) {
    if (!count) return std::unexpected(count.error());
  }
  if (std::cmp_greater(*max_stall, Schedule::kLongestStall)) {
    return std::unexpected("--max-stall is at most " + std::to_string(Schedule::kLongestStall));
  }

  plan.settings.ordering = plan.launch.ordering;
  plan.settings.pool_size = ThreadPool::Size();
  plan.settings.max_stall = *max_stall;
  plan.settings.seed = *seed;
  plan.settings.epoch_seconds = std::time(nullptr);
  plan.budget.runs = *runs;
  plan.budget.time = std::chrono::seconds(*seconds);
  plan.budget.limits.timeout = std::chrono::seconds(*run_seconds);
  plan.budget.jobs = *jobs;
  return plan;
}

UsageResult<std::optional<Schedule>> ToSchedule(const CommandLine& line, const Launch& launch) {
  const std::optional<std::string> token = line.Get("schedule");
  if (!token) return std::nullopt;
  UsageResult<Schedule> schedule = Schedule::FromToken(*token);
  if (schedule && line.Has("ordering") && schedule->ordering != launch.ordering) {
    return std::unexpected("the schedule is for the " + std::string(NameOf(schedule->ordering)) +
                           " ordering");
  }
  return schedule;
}

}  // namespace gyre
