// Writes the records that src/trace/page/page.js reads, and describes as types.

#include <array>
#include <ranges>
#include <unordered_set>

#include "src/base/text.h"
#include "src/trace/forms.h"
#include "src/trace/wording.h"

// From page_files.S. Each ends with a NUL.
extern "C" const char gyre_page_html[], gyre_page_css[], gyre_page_js[];

namespace gyre::trace {
namespace {

constexpr std::size_t kMaxSteps = 20'000;
constexpr std::size_t kMaxOutputMebibytes = 4;
constexpr std::size_t kListedPerQueue = 6;
constexpr std::size_t kQueues = std::to_underlying(Queue::kNone);

std::string Replace(std::string text, std::string_view mark, const std::string& replacement) {
  return text.replace(text.find(mark), mark.size(), replacement);
}

class PageForm final : public Form {
 public:
  PageForm(TraceFile& file, const Subject& subject) : file_(file) {
    // The records go between the brackets.
    const std::string_view html = gyre_page_html;
    const std::size_t middle = html.rfind("[]") + 1;
    std::string head(html.substr(0, middle));
    head = Replace(std::move(head), R"(<script type="module" src="page.js">)",
                   std::string(R"(<script type="module">)") + gyre_page_js);
    head = Replace(std::move(head), R"(<link rel="stylesheet" href="page.css">)",
                   std::string("<style>") + gyre_page_css + "</style>");
    file_.SetTrailer(html.substr(middle));
    file_.Append(head + R"({"type":"subject","script":)" + Quote(subject.script) +
                 R"(,"ordering":)" + Quote(subject.ordering) + R"(,"rule":)" + Quote(subject.rule) +
                 "}");
  }

  [[nodiscard]] bool shows_source() const override { return true; }

  void Add(const Step& step, const Backlog& backlog) override {
    if (!is_full_ && step.kind != StepKind::kEnd) CheckLimits(step);
    if (is_full_ && step.kind != StepKind::kEnd) return;

    std::string members = R"(,"kind":)" + Quote(NameOf(step.kind)) + R"(,"text":)" +
                          Quote(step.text) + R"(,"time":)" + Decimal(step.time, 2) +
                          R"(,"depth":)" + std::to_string(step.depth) + R"(,"turn":)" +
                          std::to_string(step.turn) + R"(,"phase":)" + Quote(NameOf(step.phase));
    if (step.site != nullptr) members += R"(,"site":)" + Refer(*step.site);
    if (step.kind == StepKind::kOutput) members += R"(,"fd":)" + std::to_string(step.fd);
    if (step.entry) members += R"(,"task":)" + std::to_string(step.entry->number);
    Record("step", members + R"(,"queues":{)" + ChangedQueues(step, backlog) + "}");
  }

 private:
  void CheckLimits(const Step& step) {
    if (step.kind == StepKind::kOutput) output_bytes_ += step.text.size();
    const bool has_too_many = ++steps_ > kMaxSteps;
    is_full_ = has_too_many || output_bytes_ > kMaxOutputMebibytes << 20;
    if (!is_full_) return;
    const std::string limit = has_too_many ? Count(kMaxSteps, "step")
                                           : std::to_string(kMaxOutputMebibytes) + " MiB of output";
    Record("limit", R"(,"limit":)" + Quote(limit));
  }

  std::string ChangedQueues(const Step& step, const Backlog& backlog) {
    std::string members;
    for (std::size_t i = 0; i < kQueues; ++i) {
      const auto queue = static_cast<Queue>(i);
      std::string contents = Contents(backlog.In(queue), step);
      if (contents == queues_[i]) continue;
      members += (members.empty() ? "" : ",") + Quote(NameOf(queue)) + ":" + contents;
      queues_[i] = std::move(contents);
    }
    return members;
  }

  std::string Contents(const Backlog::Waiting& waiting, const Step& step) {
    // The backlog lets go of an entry only after the steps that lead up to its callback.
    const bool starts_one = step.kind == StepKind::kRun && step.entry;
    const Entry* leaving =
        starts_one && step.entry->queue != Queue::kHandles ? &*step.entry : nullptr;
    std::size_t count = waiting.size();
    std::size_t listed = 0;
    std::string items;
    for (const Entry* entry : std::views::values(waiting)) {
      if (leaving != nullptr && entry->arrival == leaving->arrival) {
        --count;
        continue;
      }
      if (listed == kListedPerQueue) break;
      items += (listed++ == 0 ? "" : ",") + Item(*entry);
    }
    return R"({"count":)" + std::to_string(count) + R"(,"items":[)" + items + "]}";
  }

  std::string Item(const Entry& entry) {
    std::string members =
        R"("task":)" + std::to_string(entry.number) + R"(,"name":)" + Quote(entry.Name());
    if (entry.site != nullptr) members += R"(,"site":)" + Refer(*entry.site);
    if (entry.queue == Queue::kTimers) members += R"(,"due":)" + Decimal(entry.due, 0);
    if (!entry.is_referenced) members += R"(,"isUnreferenced":true)";
    return "{" + members + "}";
  }

  // Writes the site's file the first time that it is needed.
  std::string Refer(const Site& site) {
    const SourceFile& source = *site.source;
    const std::string file = std::to_string(source.index);
    if (written_sources_.insert(source.index).second) {
      Record("source", R"(,"file":)" + file + R"(,"name":)" + Quote(source.name) +
                           (source.text ? R"(,"text":)" + Quote(*source.text) : ""));
    }
    return "[" + file + "," + std::to_string(site.call.line) + "]";
  }

  void Record(std::string_view type, const std::string& members) {
    file_.Append(",\n{\"type\":" + Quote(type) + members + "}");
  }

  TraceFile& file_;
  std::array<std::string, kQueues> queues_;  // As last written.
  std::unordered_set<std::size_t> written_sources_;
  std::size_t steps_ = 0;
  std::size_t output_bytes_ = 0;
  bool is_full_ = false;
};

}  // namespace

std::unique_ptr<Form> NewPageForm(TraceFile& file, const Subject& subject) {
  return std::make_unique<PageForm>(file, subject);
}

}  // namespace gyre::trace
