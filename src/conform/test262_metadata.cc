#include "src/conform/test262_metadata.h"

#include <algorithm>

namespace gyre {
namespace {

constexpr std::string_view kLineEnds = "\r\n";

// The words of a value. Brackets, commas and the dashes of a block list only separate them.
std::vector<std::string> WordsOf(std::string_view value) {
  constexpr std::string_view kSeparators = " \t\r\n[],:'\"";
  std::vector<std::string> words;
  for (std::size_t at = value.find_first_not_of(kSeparators); at < value.size();) {
    const std::size_t end = value.find_first_of(value[at] == '#' ? kLineEnds : kSeparators, at);
    const std::string_view word = value.substr(at, end - at);
    if (word != "-" && !word.starts_with('#')) words.emplace_back(word);
    at = value.find_first_not_of(kSeparators, end);
  }
  return words;
}

// From a key at the start of a line to the next line that starts with a letter.
std::vector<std::string> ValueOf(std::string_view yaml, std::string_view key) {
  const auto starts_line = [&](std::size_t at) {
    return at == 0 || kLineEnds.contains(yaml[at - 1]);
  };
  std::size_t start = yaml.find(key);
  while (start != std::string_view::npos && !starts_line(start)) start = yaml.find(key, start + 1);
  if (start == std::string_view::npos) return {};
  start += key.size();
  std::size_t end = start;
  while (end < yaml.size() && (!starts_line(end) || yaml[end] < 'a' || yaml[end] > 'z')) ++end;
  return WordsOf(yaml.substr(start, end - start));
}

}  // namespace

bool Test262Metadata::HasFlag(std::string_view flag) const {
  return std::ranges::find(flags, flag) != flags.end();
}

Test262Metadata ParseTest262Metadata(std::string_view source) {
  constexpr std::string_view kOpening = "/*---";
  const std::size_t opening = source.find(kOpening);
  if (opening == std::string_view::npos) return {};
  std::string_view yaml = source.substr(opening + kOpening.size());
  yaml = yaml.substr(0, yaml.find("---*/"));

  Test262Metadata metadata;
  metadata.flags = ValueOf(yaml, "flags:");
  metadata.features = ValueOf(yaml, "features:");
  metadata.includes = ValueOf(yaml, "includes:");
  const std::vector<std::string> negative = ValueOf(yaml, "negative:");
  for (std::size_t i = 0; i + 1 < negative.size(); i += 2) {
    (negative[i] == "phase" ? metadata.negative_phase : metadata.negative_type) = negative[i + 1];
  }
  return metadata;
}

}  // namespace gyre
