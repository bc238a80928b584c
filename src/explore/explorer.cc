#include "src/explore/explorer.h"

#include <unistd.h>

#include <algorithm>

#include "src/base/file.h"
#include "src/base/print_result.h"
#include "src/explore/report.h"
#include "src/explore/scheduled_driver.h"

namespace gyre {
namespace {

enum ExitCode : std::uint8_t { kOneResult = 0, kSeveralResults = 1, kUndecided = 2 };

std::string QuoteForShell(const std::string& word) {
  const auto is_plain = [](unsigned char byte) {
    return std::isalnum(byte) != 0 || byte >= 0x80 || std::string_view("-_./=:,").contains(byte);
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  std::string quoted = "'";
  for (const char byte : word) quoted += byte == '\'' ? "'\\''" : std::string(1, byte);
  return quoted + "'";
}

// What follows `--schedule` in the command that replays a run.
std::string ScriptWords(const Launch& launch) {
  std::vector<std::string> words = launch.v8_flags;
  for (std::size_t i = 0; i < launch.options.size(); i += 2) {
    const std::string& value = launch.options[i + 1];
    words.push_back("--" + launch.options[i] + (value == "true" ? "" : "=" + value));
  }
  if (launch.code) words.emplace_back(launch.prints_result ? "-p" : "-e");
  words.push_back(launch.code.value_or(launch.script.value_or("")));
  words.append_range(launch.arguments);

  std::string text;
  for (const std::string& word : words) text += (text.empty() ? "" : " ") + QuoteForShell(word);
  return text;
}

// Only the loader knows which file `app` stands for, so a run has to say that there is none.
// It says so in gyre's own words, or after a preload with an exception.
bool FoundNoScript(const ChildResult& run, const std::string& script) {
  if (run.end != ChildResult::End::kExited || run.code != 1) return false;
  const std::string name = script.substr(script.rfind('/') + 1);
  return run.err.starts_with("gyre: Cannot find module") ||
         (run.err.contains("Cannot find module '/") && run.err.contains("/" + name + "'"));
}

}  // namespace

int Explore(const ExplorePlan& plan) {
  const std::optional<std::string> script = plan.launch.code ? std::nullopt : plan.launch.script;
  if (script && access(script->c_str(), R_OK) != 0 && errno != ENOENT) {
    const Error error = FailSystem(-errno, {.syscall = "open", .path = script}).error();
    (void)WriteAll(STDERR_FILENO, "gyre: " + error.message + "\n");
    return kUndecided;
  }

  Runtime& runtime = StartRuntimeForForks(plan.launch);
  const auto run = [&](const Schedule& schedule, std::optional<std::uint64_t> seed, int log_fd) {
    ResumeInFork(runtime);
    ScheduledDriver::Attach(
        runtime, schedule,
        {.log_fd = log_fd, .allows_effects = plan.allows_effects, .sample_seed = seed});
    RunScript(runtime, plan.launch);
  };
  const Findings findings = Search(plan.settings, plan.budget, run);
  if (script && findings.outcome_count() == 1) {
    if (const ChildResult only = findings.Sorted().front().result; FoundNoScript(only, *script)) {
      (void)WriteAll(STDERR_FILENO, only.err);
      return kUndecided;
    }
  }

  const std::string report = plan.prints_json
                                 ? ReportAsJson(findings, plan.settings, runtime.isolate())
                                 : ReportAsText(findings, plan.settings, ScriptWords(plan.launch));
  if (!PrintResult(report)) return kUndecided;
  if (plan.prints_json && !findings.is_complete()) {
    (void)WriteAll(STDERR_FILENO, "gyre: stopped early: " + findings.incomplete_reason() + "\n");
  }
  if (findings.outcome_count() > 1) return kSeveralResults;
  return findings.is_complete() ? kOneResult : kUndecided;
}

}  // namespace gyre
