#include "src/explore/run_log.h"

#include <charconv>
#include <cstring>

#include "src/base/file.h"

namespace gyre {
namespace {

struct Header {
  Step step;
  std::uint64_t text_size = 0;
};

std::string_view TakeField(std::string_view& text) {
  const std::string_view field = text.substr(0, text.find('\0'));
  text.remove_prefix(std::min(field.size() + 1, text.size()));
  return field;
}

}  // namespace

std::string Note::Encode() const {
  std::string text = words;
  for (const auto& [file, line] : places) text += '\0' + file + '\0' + std::to_string(line);
  return text;
}

Note Note::Decode(std::string_view text) {
  Note note{.words = std::string(TakeField(text))};
  while (!text.empty()) {
    Place& place = note.places.emplace_back(std::string(TakeField(text)));
    const std::string_view line = TakeField(text);
    std::from_chars(line.begin(), line.end(), place.line);
  }
  return note;
}

void RunLog::Add(const Step& step, std::string_view text) {
  if (!is_kept()) return;
  if (step.kind <= Step::Kind::kComparison) {
    if (!IsPathOpen()) return;
    if (++path_length_ > kLongestPath) {
      Add({.kind = Step::Kind::kIncomplete},
          "a run is too long for all of its choices to be tried");
    }
  }
  const Header header{.step = step, .text_size = text.size()};
  unsent_.append(reinterpret_cast<const char*>(&header), sizeof header).append(text);
}

void RunLog::Flush() {
  (void)WriteAll(fd_, unsent_);
  unsent_.clear();
}

std::vector<LoggedStep> RunLog::Parse(std::string_view bytes) {
  std::vector<LoggedStep> steps;
  for (Header header; bytes.size() >= sizeof header; bytes.remove_prefix(header.text_size)) {
    std::memcpy(&header, bytes.data(), sizeof header);
    bytes.remove_prefix(sizeof header);
    if (header.text_size > bytes.size()) break;
    steps.push_back({header.step, std::string(bytes.substr(0, header.text_size))});
  }
  return steps;
}

}  // namespace gyre
