// The results of a run as text, TAP or JUnit XML.

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "src/conform/suite.h"

namespace gyre {

enum class Status : std::uint8_t {
  kPassed,
  kFailed,
  kSkipped,
  kExpectedFailure,
  kUnexpectedPass,
  kUpdated,
};

struct CaseReport {
  Case test;
  Status status = Status::kPassed;
  std::string reason = {};
  std::string details = {};
  double seconds = 0;
};

struct Totals {
  std::array<std::size_t, 6> by_status{};
  std::size_t count = 0;
  double seconds = 0;

  void Add(Status status);
  [[nodiscard]] std::size_t Of(Status status) const;
  // Those that fail the run.
  [[nodiscard]] std::size_t Faults() const;
  // As in "3 passed, 1 failed, 2 skipped".
  [[nodiscard]] std::string Summary() const;
};

// A report is its head, an entry for each case and its foot.
struct ReportFormat {
  std::string_view name;
  bool head_needs_results;  // Otherwise entries can go out as they come.
  std::string (*head)(const Totals&);
  std::string (*entry)(const CaseReport&, std::size_t number);
  std::string (*foot)(const Totals&);
};

// `text`, `tap` or `junit`, and else null.
const ReportFormat* FindReportFormat(std::string_view name);

// As in "2 of 3 (66.6%)". Rounded down, so that 100% means all.
std::string DescribeShare(std::size_t part, std::size_t whole);

}  // namespace gyre
