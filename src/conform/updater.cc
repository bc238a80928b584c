#include "src/conform/updater.h"

#include <unistd.h>

#include "src/base/file.h"
#include "src/base/replace_file.h"
#include "src/base/text.h"
#include "src/conform/files.h"
#include "src/conform/script_suite.h"

namespace gyre {
namespace {

std::string ToText(std::span<const Outcome> outcomes) {
  // A reader drops the first mark, so the script's own needs another before it.
  std::string text(outcomes.front().out.starts_with(kByteOrderMark) ? kByteOrderMark : "");
  for (const Outcome& outcome : outcomes) {
    text += outcome.ToText();
    if (outcomes.size() > 1) text.insert(text.size() - 1, kAllowedMark);
  }
  return text;
}

bool ListsSeveralResults(const std::string& file) {
  const Result<OwnedBytes> content = ReadFile({file});
  return file.ends_with(kJsonExtension) ||
         (content && Trim(content->view()).ends_with(kAllowedMark));
}

}  // namespace

Result<void> ExpectationUpdater::Update(const Case& test, const Runs& runs) {
  if (runs.was_cut_short) return FailConform("a run did not come to an end");
  if (const auto old = FindExpectedFile(test); old && ListsSeveralResults(*old)) {
    return FailConform(*old +
                       " lists several results, which one run cannot replace; edit or delete it");
  }
  const std::string own_file = ExpectedFileName(test);
  const std::string shared_file = ExpectedFileName({.name = test.name});
  const Written now{.test = test, .text = ToText(runs.outcomes), .had_own_file = Exists(own_file)};
  const auto [found, is_first] = written_.emplace(shared_file, now);
  const Written& other = found->second;
  if (other.test.name != test.name) {
    return FailConform(other.test.name + " has the same expected files; rename one of the two");
  }
  if (is_first || now.had_own_file || other.had_own_file) return ReplaceFile(own_file, now.text);

  const bool is_shared = other.text == now.text;
  const Result<void> replaced = ReplaceFile(is_shared ? shared_file : own_file, now.text);
  if (replaced) unlink((is_shared ? ExpectedFileName(other.test) : shared_file).c_str());
  return replaced;
}

}  // namespace gyre
