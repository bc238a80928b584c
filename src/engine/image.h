#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gyre {

// The JavaScript half of gyre as the build prepares it. It borrows all of its bytes.
struct Image {
  struct Module {
    std::string_view specifier;  // Such as "gyre:node/fs".
    std::string_view source;
    std::string_view code_cache;
  };

  std::string_view snapshot;
  std::vector<Module> modules;

  // The format is private to one build: nothing checks it.
  static Image Parse(std::string_view bytes);
  [[nodiscard]] std::string Serialize() const;
};

}  // namespace gyre
