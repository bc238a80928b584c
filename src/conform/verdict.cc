#include "src/conform/verdict.h"

#include <algorithm>
#include <optional>
#include <string_view>
#include <vector>

#include "src/base/quote.h"
#include "src/base/text.h"
#include "src/conform/diff.h"
#include "src/conform/files.h"

namespace gyre {
namespace {

using End = ChildResult::End;

constexpr std::size_t kMaxLines = 60;
constexpr std::size_t kMaxLineSize = 2000;
constexpr std::size_t kMaxReasonSize = 160;

std::string Section(const std::string& title, const auto& lines) {
  std::string text = "  " + title + "\n";
  for (const auto& line : std::span(lines).first(std::min(lines.size(), kMaxLines))) {
    text += "    " + Visible(line) + "\n";
  }
  return lines.size() > kMaxLines ? text + "    (and more)\n" : text;
}

std::vector<std::string> ShortestDiff(std::span<const Outcome> allowed, std::string_view actual) {
  std::vector<std::vector<std::string>> diffs;
  for (const Outcome& outcome : allowed) diffs.push_back(DiffLines(outcome.ToText(), actual));
  return std::ranges::min(diffs, {}, [](const auto& diff) { return diff.size(); });
}

}  // namespace

std::optional<Outcome> OutcomeOf(const ChildResult& run) {
  if (run.end == End::kExited) return Outcome{.out = run.out, .exit_code = run.code};
  if (run.end == End::kSignaled) return Outcome{.out = run.out, .exit_code = 128 + run.code};
  return std::nullopt;
}

std::string Visible(std::string_view line) {
  constexpr std::string_view kHexDigits = "0123456789abcdef";
  std::string shown;
  for (const unsigned char byte : line.substr(0, kMaxLineSize)) {
    if (byte >= ' ' || byte == '\t') {
      shown += static_cast<char>(byte);
    } else {
      shown += {'\\', 'x', kHexDigits[byte / 16], kHexDigits[byte % 16]};
    }
  }
  shown = Printable(shown);
  if (line.size() > kMaxLineSize) return shown + "...";
  // A last space would hide one too, unless it only follows a diff's sign.
  if (shown.size() > 2 && shown.ends_with(' ')) shown.replace(shown.size() - 1, 1, "\\x20");
  return shown;
}

std::optional<std::string_view> FindLine(std::string_view text, std::string_view start) {
  for (const std::string_view line : SplitLines(text)) {
    if (line.starts_with(start)) return Trim(line.substr(start.size()));
  }
  return std::nullopt;
}

Verdict FailedRun(const ChildResult& run) {
  const std::vector<std::string_view> errors = SplitLines(run.err);
  const auto telling = std::ranges::find_if(errors, [](std::string_view line) {
    const std::string_view first_word = line.substr(0, line.find_first_of(" :"));
    return first_word.ends_with("Error") || first_word == "gyre";
  });
  std::string details = "  The script " + run.DescribeEnd() + ".\n";
  if (!run.out.empty()) details += Section("stdout:", SplitLines(run.out));
  if (!run.err.empty()) details += Section("stderr:", errors);
  return Verdict::Failed(
      telling == errors.end() ? run.DescribeEnd() : Visible(telling->substr(0, kMaxReasonSize)),
      details);
}

bool Passes(const ChildResult& run, std::span<const Outcome> allowed) {
  const std::optional<Outcome> actual = OutcomeOf(run);
  return actual && std::ranges::any_of(allowed, [&](auto& one) { return one.Allows(*actual); });
}

std::string ExplainFailure(const ChildResult& run, std::span<const Outcome> allowed) {
  std::string text = run.end == End::kExited ? "" : "  The script " + run.DescribeEnd() + ".\n";
  if (run.end == End::kNotStarted) return text;

  const std::optional<Outcome> actual = OutcomeOf(run);
  const std::string title =
      allowed.size() == 1
          ? "- expected, + actual:"
          : "- the nearest of " + std::to_string(allowed.size()) + " allowed results, + actual:";
  text += Section(title, ShortestDiff(allowed, actual ? actual->ToText() : run.out));
  return run.err.empty() ? text : text + Section("stderr:", SplitLines(run.err));
}

}  // namespace gyre
