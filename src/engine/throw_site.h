#pragma once

#include <v8-exception.h>
#include <v8-message.h>

#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "src/engine/convert.h"

namespace gyre {

// Where in its source a script threw.
struct ThrowSite {
  std::string file;
  int line = 0;  // From 1.
  int start_column = 0;
  int end_column = 0;
  std::string source_line;
  std::vector<std::string> frames;  // With --trace-uncaught. Innermost first.

  static std::optional<ThrowSite> Of(v8::Isolate* isolate, v8::Local<v8::Message> message);

  static constexpr std::tuple kFields{
      Field{"file", &ThrowSite::file},
      Field{"line", &ThrowSite::line},
      Field{"startColumn", &ThrowSite::start_column},
      Field{"endColumn", &ThrowSite::end_column},
      Field{"sourceLine", &ThrowSite::source_line},
      Field{"frames", &ThrowSite::frames},
  };
};

// For a throw in lib/ that no script had a part in.
[[noreturn]] void PanicOnThrow(v8::Isolate* isolate, const v8::TryCatch& caught);

}  // namespace gyre
