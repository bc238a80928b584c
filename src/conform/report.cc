#include "src/conform/report.h"

#include <algorithm>
#include <utility>

#include "src/base/quote.h"
#include "src/base/text.h"

namespace gyre {
namespace {

using enum Status;

std::string Details(const CaseReport& report) {
  return report.details.empty() ? "  " + Printable(report.reason) + "\n" : report.details;
}

std::string TextEntry(const CaseReport& report, std::size_t /*number*/) {
  const std::string label = Printable(report.test.Label()) + "\n";
  if (report.status == kFailed) return "FAIL " + label + Details(report) + "\n";
  if (report.status == kUnexpectedPass) return "UNEXPECTED PASS " + label + Details(report) + "\n";
  return report.status == kUpdated ? "UPDATED " + label : "";
}

// A `#` would start a directive.
std::string TapText(std::string_view text) {
  std::string escaped;
  for (const char byte : Printable(text)) {
    if (byte == '#' || byte == '\\') escaped += '\\';
    escaped += byte;
  }
  return escaped;
}

std::string TapEntry(const CaseReport& report, std::size_t number) {
  const std::string point = "ok " + std::to_string(number) + " - " + TapText(report.test.Label());
  if (report.status == kPassed || report.status == kUpdated) return point + "\n";
  if (report.status == kSkipped) return point + " # SKIP " + TapText(report.reason) + "\n";
  if (report.status == kExpectedFailure) {
    return "not " + point + " # TODO " + TapText(report.reason) + "\n";
  }
  std::string text = "not " + point + "\n";
  const std::string details = Details(report);
  for (const std::string_view line : SplitLines(details)) text += "#" + Printable(line) + "\n";
  return text;
}

std::string XmlText(std::string_view text) {
  std::string escaped;
  for (const char byte : Printable(text)) {
    const bool is_markup = std::string_view("<>&\"\t").contains(byte);
    escaped += is_markup ? "&#" + std::to_string(byte) + ";" : std::string(1, byte);
  }
  return escaped;
}

std::string Attribute(std::string_view name, std::string_view value) {
  return " " + std::string(name) + "=\"" + XmlText(value) + "\"";
}

// To the millisecond, which is all that JUnit's schema allows.
std::string TimeAttribute(double seconds) {
  const std::string digits = std::to_string(seconds);
  return Attribute("time", digits.substr(0, digits.find('.') + 4));
}

std::string JunitHead(const Totals& totals) {
  const std::string counts =
      Attribute("name", "gyre --conform") + Attribute("tests", std::to_string(totals.count)) +
      Attribute("failures", std::to_string(totals.Faults())) + Attribute("errors", "0") +
      Attribute("skipped", std::to_string(totals.Of(kSkipped) + totals.Of(kExpectedFailure))) +
      TimeAttribute(totals.seconds);
  return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites" + counts + ">\n  <testsuite" +
         counts + ">\n";
}

std::string JunitEntry(const CaseReport& report, std::size_t /*number*/) {
  const std::size_t slash = report.test.name.rfind('/');
  std::string text =
      "    <testcase" + Attribute("name", report.test.Label()) +
      Attribute("classname", slash == std::string::npos ? "." : report.test.name.substr(0, slash)) +
      TimeAttribute(report.seconds);
  if (report.status == kPassed || report.status == kUpdated) return text + "/>\n";
  if (report.status == kSkipped || report.status == kExpectedFailure) {
    const std::string kind = report.status == kSkipped ? "" : "expected failure: ";
    return text + "><skipped" + Attribute("message", kind + report.reason) + "/></testcase>\n";
  }
  text += "><failure" + Attribute("message", report.reason) + ">";
  for (const std::string_view line : SplitLines(report.details)) text += XmlText(line) + "\n";
  return text + "</failure></testcase>\n";
}

constexpr auto kFormats = std::to_array<ReportFormat>({
    {.name = "text",
     .head_needs_results = false,
     .head = [](const Totals& /*totals*/) { return std::string(); },
     .entry = TextEntry,
     .foot = [](const Totals& totals) { return totals.Summary() + "\n"; }},
    {.name = "tap",
     .head_needs_results = false,
     .head = [](const Totals& /*totals*/) { return std::string("TAP version 13\n"); },
     .entry = TapEntry,
     .foot =
         [](const Totals& totals) {
           return "1.." + std::to_string(totals.count) + "\n# " + totals.Summary() + "\n";
         }},
    {.name = "junit",
     .head_needs_results = true,
     .head = JunitHead,
     .entry = JunitEntry,
     .foot =
         [](const Totals& /*totals*/) { return std::string("  </testsuite>\n</testsuites>\n"); }},
});

}  // namespace

void Totals::Add(Status status) {
  ++by_status.at(std::to_underlying(status));
  ++count;
}

std::size_t Totals::Of(Status status) const { return by_status.at(std::to_underlying(status)); }

std::size_t Totals::Faults() const { return Of(kFailed) + Of(kUnexpectedPass); }

std::string Totals::Summary() const {
  std::string text =
      std::to_string(Of(kPassed)) + " passed, " + std::to_string(Of(kFailed)) + " failed";
  const auto mention = [&](Status status, const char* words, const char* plural) {
    if (Of(status) > 0)
      text += ", " + std::to_string(Of(status)) + words + (Of(status) > 1 ? plural : "");
  };
  mention(kSkipped, " skipped", "");
  mention(kExpectedFailure, " expected failure", "s");
  mention(kUnexpectedPass, " unexpected pass", "es");
  mention(kUpdated, " updated", "");
  return text;
}

const ReportFormat* FindReportFormat(std::string_view name) {
  const auto* const found = std::ranges::find(kFormats, name, &ReportFormat::name);
  return found == kFormats.end() ? nullptr : &*found;
}

std::string DescribeShare(std::size_t part, std::size_t whole) {
  const std::size_t tenths = whole == 0 ? 0 : part * 1000 / whole;
  return std::to_string(part) + " of " + std::to_string(whole) + " (" +
         std::to_string(tenths / 10) + "." + std::to_string(tenths % 10) + "%)";
}

}  // namespace gyre
