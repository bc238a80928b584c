#include "src/cli/split.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "src/base/file.h"
#include "src/cli/options.h"

namespace gyre {
namespace {

// `spelling` has its dashes, and no value.
const Option* FindSpelling(const std::string& spelling) {
  std::string name =
      spelling == "-pe" ? "print" : spelling.substr(spelling.starts_with("--") ? 2 : 1);
  std::ranges::replace(name, '_', '-');
  return FindOption(name);
}

// Adds the option that `word` names, with its value from `word` or from the argument after it.
UsageResult<void> TakeValue(const Option& option, const std::string& word,
                            std::span<const std::string> argv, Split& split) {
  const std::size_t equals = word.find('=');
  split.options.push_back("--" + std::string(option.name));
  if (equals == std::string::npos) {
    if (option.value != Value::kRequired) return {};
    if (split.end == argv.size()) return std::unexpected(word + " needs a value");
    split.options.push_back(argv[split.end++]);
  } else if (option.value == Value::kRequired) {
    split.options.push_back(word.substr(equals + 1));
  } else if (option.value == Value::kOptional) {
    split.options.back() += word.substr(equals);
  } else {
    return std::unexpected(word.substr(0, equals) + " takes no value");
  }
  return {};
}

// Spaces end a word, except between double quotes, where a backslash escapes the next character.
UsageResult<std::vector<std::string>> SplitWords(std::string_view text) {
  std::vector<std::string> words(1);
  bool is_quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') {
      is_quoted = !is_quoted;
    } else if (is_quoted || text[i] != ' ') {
      if (is_quoted && text[i] == '\\' && i + 1 < text.size()) ++i;
      words.back() += text[i];
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  if (is_quoted) return std::unexpected("NODE_OPTIONS has an unterminated string");
  return words;
}

}  // namespace

UsageResult<Split> SplitOptions(std::span<const std::string> argv) {
  Split split;
  while (split.end < argv.size()) {
    const std::string& word = argv[split.end];
    if (split.is_conform && !word.starts_with('-')) {
      split.paths.push_back(argv[split.end++]);
      continue;
    }
    split.is_conform |= word == "--conform";
    if (!word.starts_with('-') || word == "-" || word == "--") break;
    const std::size_t first = split.end++;
    // Node's spellings of -p.
    const bool is_print = word == "-p" || word == "--print";
    if (is_print && split.end == argv.size()) {
      split.has_bare_print = true;
      split.exec_argv.push_back(word);
      break;
    }
    if (is_print && argv[split.end] == "-e") ++split.end;

    const std::string spelling = word.substr(0, word.find('='));
    const Option* option = FindSpelling(spelling);
    if (option == nullptr) return std::unexpected("unknown option " + spelling);

    if (const auto taken = TakeValue(*option, word, argv, split); !taken) {
      return std::unexpected(taken.error());
    }
    if (option->consumer != Consumer::kTool) {
      split.exec_argv.append_range(argv.subspan(first, split.end - first));
    }
  }
  return split;
}

UsageResult<std::vector<std::string>> InheritedOptions() {
  const char* text = std::getenv("NODE_OPTIONS");
  if (text == nullptr) return {};
  const auto words = SplitWords(text);
  if (!words) return words;
  Split split;
  for (split.end = 0; split.end < words->size();) {
    const std::string& word = (*words)[split.end++];
    if (!word.starts_with('-')) continue;
    const std::string spelling = word.substr(0, word.find('='));
    const Option* option = FindSpelling(spelling);
    if (option == nullptr) {
      // The variable is shared with Node, whose other options must not stop gyre from starting.
      (void)WriteAll(STDERR_FILENO, "gyre: ignoring " + spelling + " in NODE_OPTIONS\n");
    } else if (!IsAllowedInEnvironment(*option)) {
      return std::unexpected(spelling + " is not allowed in NODE_OPTIONS");
    } else if (const auto taken = TakeValue(*option, word, *words, split); !taken) {
      return std::unexpected(taken.error() + " in NODE_OPTIONS");
    }
  }
  return split.options;
}

}  // namespace gyre
