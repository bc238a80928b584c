#include "src/conform/node_suite.h"

#include <algorithm>
#include <ranges>

#include "src/base/file.h"
#include "src/base/text.h"
#include "src/conform/files.h"
#include "src/conform/verdict.h"

namespace gyre {
namespace {

constexpr std::string_view kDefaultFolder = "parallel";

std::vector<std::string> FindWords(std::string_view source, std::string_view start) {
  std::vector<std::string> words;
  for (const auto word : std::views::split(FindLine(source, start).value_or(""), ' ')) {
    if (!word.empty()) words.emplace_back(std::string_view(word));
  }
  return words;
}

Verdict Judge(const ChildResult& run) {
  if (run.end != ChildResult::End::kExited || run.code != 0) return FailedRun(run);
  const auto skip = FindLine(run.out, "1..0 # Skipped");
  if (!skip) return {};
  return Verdict::Skipped(std::string(Trim(skip->substr(skip->starts_with(':') ? 1 : 0))));
}

class NodeSuite final : public Suite {
 public:
  explicit NodeSuite(const SuiteRequest& request)
      : checkout_(request.checkout), root_(checkout_ + "/test"), subpaths_(request.subpaths) {}

  Result<std::vector<Case>> ListCases() override {
    if (subpaths_.empty()) subpaths_.emplace_back(kDefaultFolder);
    for (std::string& subpath : subpaths_) subpath = FindName(subpath).value_or(subpath);
    const auto files = ListFilesUnder(root_, subpaths_);
    if (!files) return Failure(files.error());
    std::vector<Case> cases;
    for (const std::string& name : *files) {
      const bool is_test = name.substr(name.rfind('/') + 1).starts_with("test-") && IsScript(name);
      if (is_test && !name.starts_with("fixtures/") && !name.starts_with("common/")) {
        cases.push_back({.name = name});
      }
    }
    return cases;
  }

  Result<Trial> Prepare(const Case& test, const TrialContext& context) override {
    const std::string script = JoinPath(root_, test.name);
    const Result<OwnedBytes> source = ReadFile({script});
    if (!source) return Failure(source.error());
    const Result<std::string> temp_folder = context.make_temp_folder();
    if (!temp_folder) return Failure(temp_folder.error());

    // Without the second, `common` starts the test again unless `execArgv` has each flag as
    // written.
    Trial trial{.folder = checkout_,
                .flags = FindWords(source->view(), "// Flags:"),
                .script = script,
                .environment = {{"NODE_TEST_DIR", *temp_folder}, {"NODE_SKIP_FLAG_CHECK", "1"}},
                .judge = Judge};
    // `common` takes another runtime's own globals for leaks, and would fail every test.
    if (!context.is_gyre) trial.environment.emplace_back("NODE_TEST_KNOWN_GLOBALS", "0");
    for (const std::string& setting : FindWords(source->view(), "// Env:")) {
      const std::size_t equals = setting.find('=');
      if (equals == std::string::npos) continue;
      trial.environment.emplace_back(setting.substr(0, equals), setting.substr(equals + 1));
    }
    return trial;
  }

  [[nodiscard]] std::optional<std::string> FindName(const std::string& written) const override {
    const std::string name = written.starts_with("test/") ? written.substr(5) : written;
    for (const std::string& guess : {name, JoinPath(kDefaultFolder, name)}) {
      for (const char* const extension : {"", ".js", ".mjs"}) {
        if (Exists(JoinPath(root_, guess + extension))) return guess + extension;
      }
    }
    return std::nullopt;
  }

 private:
  std::string checkout_;
  std::string root_;
  std::vector<std::string> subpaths_;
};

}  // namespace

Result<std::unique_ptr<Suite>> OpenNodeSuite(const SuiteRequest& request) {
  if (!IsFolder(request.checkout + "/test/common")) {
    return FailConform(request.checkout +
                       " is not a checkout of denoland/node_test: it has no test/common");
  }
  return std::make_unique<NodeSuite>(request);
}

}  // namespace gyre
