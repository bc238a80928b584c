#include "src/explore/report.h"

#include <v8-json.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <tuple>
#include <vector>

#include "src/base/file.h"
#include "src/base/text.h"
#include "src/engine/convert.h"
#include "src/launch/launch.h"

namespace gyre {
namespace {

// The JSON form has everything.
constexpr std::size_t kOutcomesShown = 50;
constexpr std::size_t kReasonsShown = 8;
constexpr std::size_t kLinesShown = 60;
constexpr std::size_t kSourceColumnsShown = 100;

// Starts a little before the first line that differs from `other`, if the text is long.
std::string Quote(std::string_view text, std::string_view other, std::string_view margin) {
  const std::vector<std::string_view> lines = SplitLines(text);
  const std::size_t shared = std::ranges::mismatch(lines, SplitLines(other)).in1 - lines.begin();
  const std::size_t from = lines.size() > kLinesShown && shared > 3 ? shared - 3 : 0;
  const std::size_t to = std::min(lines.size(), from + kLinesShown);
  std::string quoted;
  if (from > 0) quoted += "    (" + Count(from, "line") + " before)\n";
  for (std::size_t i = from; i < to; ++i) quoted.append(margin).append(lines[i]) += '\n';
  if (to < lines.size()) quoted += "    (" + Count(lines.size() - to, "more line") + ")\n";
  return quoted;
}

std::string SourceLine(const Note::Place& place) {
  const Result<OwnedBytes> source = ReadFile({place.file});
  if (!source) return {};
  const std::vector<std::string_view> lines = SplitLines(source->view());
  if (place.line < 1 || std::cmp_greater(place.line, lines.size())) return {};
  std::string_view line = lines[place.line - 1];
  line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
  line = line.substr(0, std::min(line.find('\r'), kSourceColumnsShown));
  return "      " + std::to_string(place.line) + "  " + std::string(line) + "\n";
}

std::string DescribeReasons(const std::vector<Note>& reasons) {
  std::string text;
  std::vector<Note::Place> places;
  std::size_t shown = 0;
  const auto is_repeat = [](const Note& a, const Note& b) { return a.words == b.words; };
  for (const auto repeats : std::views::chunk_by(reasons, is_repeat)) {
    if (shown++ == kReasonsShown) {
      text += "  and more\n";
      break;
    }
    text += (shown == 1 ? "  when " : "  and ") + repeats.front().words;
    text += repeats.size() > 1 ? " (" + Count(repeats.size(), "time") + ")\n" : "\n";
    for (const Note::Place& place : repeats.front().places) {
      if (!std::ranges::contains(places, place)) places.push_back(place);
    }
  }
  for (const Note::Place& place : places) text += SourceLine(place);
  return text;
}

std::string Summarize(const Findings& findings, const Schedule& settings) {
  const std::string counts =
      Count(findings.outcome_count(), "result") + " from " + Count(findings.runs(), "run") + "; ";
  if (!findings.is_complete()) return counts + "stopped early: " + findings.incomplete_reason();
  return counts + "complete within these bounds: stalls and I/O delays of up to " +
         std::to_string(settings.max_stall) + " ms, " + Count(settings.pool_size, "pool thread") +
         ", the " + std::string(NameOf(settings.ordering)) + " ordering";
}

struct JsonOutcome {
  std::string out;
  std::string err;
  JsValue exit_code;
  std::string ending;
  std::string schedule;
  std::vector<std::string> choices;

  static constexpr std::tuple kFields{
      Field{"stdout", &JsonOutcome::out},        Field{"exitCode", &JsonOutcome::exit_code},
      Field{"schedule", &JsonOutcome::schedule}, Field{"ending", &JsonOutcome::ending},
      Field{"choices", &JsonOutcome::choices},   Field{"stderr", &JsonOutcome::err},
  };
};

struct JsonReport {
  bool complete;
  int runs;
  std::string summary;
  std::vector<JsonOutcome> outcomes = {};

  static constexpr std::tuple kFields{
      Field{"complete", &JsonReport::complete}, Field{"runs", &JsonReport::runs},
      Field{"summary", &JsonReport::summary}, Field{"outcomes", &JsonReport::outcomes}};
};

}  // namespace

std::string ReportAsText(const Findings& findings, const Schedule& settings,
                         const std::string& script) {
  const std::vector<Finding> outcomes = findings.Sorted();
  std::string text;
  for (std::size_t i = 0; i < std::min(outcomes.size(), kOutcomesShown); ++i) {
    const auto& [result, schedule, reasons] = outcomes[i];
    const std::string_view other =
        outcomes.size() > 1 ? outcomes[i == 0 ? 1 : 0].result.out.c_str() : "";
    text += "Result " + std::to_string(i + 1) + ": " + result.DescribeEnd() + "\n";
    text += result.out.empty() ? "    (no output)\n" : Quote(result.out, other, "  | ");
    if (result.code != 0) text += Quote(result.err, {}, "  ! ");
    text += DescribeReasons(reasons);
    text += "  replay: gyre --schedule=" + schedule.ToToken() + " " + script + "\n\n";
  }
  if (outcomes.size() > kOutcomesShown) {
    text +=
        "(--json also lists the other " + Count(outcomes.size() - kOutcomesShown, "result") + ")\n";
  }
  return text + Summarize(findings, settings) + ".\n";
}

std::string ReportAsJson(const Findings& findings, const Schedule& settings, v8::Isolate* isolate) {
  const v8::HandleScope handles(isolate);
  JsonReport report{.complete = findings.is_complete(),
                    .runs = findings.runs(),
                    .summary = Summarize(findings, settings)};
  for (const auto& [result, schedule, reasons] : findings.Sorted()) {
    const bool has_exited = result.end == ChildResult::End::kExited;
    report.outcomes.push_back({
        .out = result.out,
        .err = result.err,
        .exit_code = has_exited ? JsValue(v8::Integer::New(isolate, result.code))
                                : JsValue(v8::Null(isolate)),
        .ending = result.DescribeEnd(),
        .schedule = schedule.ToToken(),
        .choices = {std::from_range, std::views::transform(reasons, &Note::words)},
    });
  }
  v8::Local<v8::String> json;
  if (!v8::JSON::Stringify(isolate->GetCurrentContext(),
                           ToJs(isolate, std::move(report)).ToLocalChecked())
           .ToLocal(&json)) {
    Panic("the results are too large for JSON");
  }
  return ToUtf8(isolate, json) + "\n";
}

}  // namespace gyre
