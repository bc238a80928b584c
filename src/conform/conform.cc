#include "src/conform/conform.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <utility>

#include "src/base/file.h"
#include "src/conform/cases.h"
#include "src/conform/expectation.h"
#include "src/conform/verdict.h"

namespace gyre {
namespace {

// V8 is our JSON parser, and only a child may start it. This rewrites the list as text.
constexpr std::string_view kJsonToText = R"js(
  const [json, mark] = process.argv.slice(1);
  for (const { stdout, exitCode } of JSON.parse(json.trim())) {
    console.log(`${stdout.valueOf()}exit ${exitCode}${mark}`);
  }
)js";

[[noreturn]] void Run(Launch launch) {
  Runtime& runtime = StartRuntime(launch);
  RunScript(runtime, std::move(launch));
}

Result<std::vector<Outcome>> ParseJsonExpectation(ChildPool& pool, std::string_view json) {
  Launch launch;
  launch.code = kJsonToText;
  launch.arguments = {std::string(json), std::string(kAllowedMark)};
  std::optional<ChildResult> run;
  pool.Start([&](int /*report_fd*/) { Run(launch); }, {},
             [&](ChildResult result) { run = std::move(result); });
  while (!run) pool.WaitForOne();
  if (run->end == ChildResult::End::kExited && run->code == 0) {
    if (auto outcomes = ParseExpectation(run->out)) return outcomes;
  }
  return FailExpectation(R"(must be a JSON list of {"stdout": TEXT, "exitCode": N})");
}

Result<std::vector<Outcome>> ReadExpectation(ChildPool& pool, const std::string& file) {
  const Result<OwnedBytes> content = ReadFile({file});
  if (!content) return Failure(content.error());
  auto outcomes = file.ends_with(kJsonExtension) ? ParseJsonExpectation(pool, content->view())
                                                 : ParseExpectation(content->view());
  if (!outcomes) return FailExpectation(file + " " + outcomes.error().message);
  return outcomes;
}

// In the script's folder, so that a result does not depend on where the suite is run from.
[[noreturn]] void RunCase(const Case& test, Launch launch) {
  const std::size_t name_start = test.script.rfind('/') + 1;
  if (name_start > 0 && chdir(test.script.substr(0, name_start).c_str()) != 0) {
    std::perror("gyre: cannot enter the script's folder");
    _exit(1);
  }
  launch.script = test.script.substr(name_start);
  launch.ordering = test.ordering;
  // For the processes that the script starts.
  setenv("GYRE_ORDERING", std::string(NameOf(test.ordering)).c_str(), 1);
  Run(std::move(launch));
}

class Suite {
 public:
  explicit Suite(const ConformPlan& plan) : plan_(plan), pool_(plan.jobs) {}

  // Returns whether all passed.
  bool Run(const std::vector<Case>& cases) {
    for (const Case& test : cases) {
      if (!has_reader_) return false;
      Start(test);
    }
    pool_.WaitForAll();
    Print(std::to_string(passed_) + " passed, " + std::to_string(failed_) + " failed\n");
    return failed_ == 0 && has_reader_;
  }

 private:
  // Shared by the repeats of one case.
  struct Progress {
    std::vector<Outcome> allowed;
    int runs = 0;
    int failures = 0;
    std::string first_failure;
  };

  void Start(const Case& test) {
    auto allowed = ReadExpectation(pool_, test.expected_file);
    if (!allowed) {
      ReportFailure(test, "  " + allowed.error().message + "\n");
      return;
    }
    const auto progress = std::make_shared<Progress>();
    progress->allowed = *std::move(allowed);
    for (int i = 0; i < plan_.repeat; ++i) {
      pool_.Start([&](int /*report_fd*/) { RunCase(test, plan_.launch); }, plan_.limits,
                  [&, progress](const ChildResult& run) { Record(test, *progress, run); });
    }
  }

  void Record(const Case& test, Progress& progress, const ChildResult& run) {
    if (!Passes(run, progress.allowed) && ++progress.failures == 1) {
      progress.first_failure = ExplainFailure(run, progress.allowed);
    }
    if (++progress.runs < plan_.repeat) return;
    if (progress.failures == 0) {
      ++passed_;
    } else if (plan_.repeat == 1) {
      ReportFailure(test, progress.first_failure);
    } else {
      ReportFailure(test, "  " + std::to_string(progress.failures) + " of " +
                              std::to_string(plan_.repeat) + " runs failed. The first:\n" +
                              progress.first_failure);
    }
  }

  void ReportFailure(const Case& test, const std::string& details) {
    ++failed_;
    Print("FAIL " + test.script + " (" + std::string(NameOf(test.ordering)) + ")\n" + details +
          "\n");
  }

  void Print(const std::string& text) { has_reader_ = WriteAll(STDOUT_FILENO, text).has_value(); }

  const ConformPlan& plan_;
  ChildPool pool_;
  int passed_ = 0;
  int failed_ = 0;
  bool has_reader_ = true;
};

}  // namespace

int RunConformance(const ConformPlan& plan) {
  const Result<std::vector<Case>> cases = FindCases(plan.paths, plan.orderings);
  if (cases && !cases->empty()) return Suite(plan).Run(*cases) ? 0 : 1;

  const std::string reason =
      cases ? "found no case: a script NAME.js needs NAME.out beside it" : cases.error().message;
  (void)WriteAll(STDERR_FILENO, "gyre: " + reason + "\n");
  return 1;
}

}  // namespace gyre
