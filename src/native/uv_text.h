#pragma once

#include <array>
#include <climits>
#include <cstddef>
#include <string>

#include "src/base/result.h"

namespace gyre {

// Calls a function of libuv that fills a buffer with a path or a name, such as `uv_cwd`.
template <int (*kRead)(char*, std::size_t*)>
Result<std::string> ReadUvText(const char* syscall) {
  std::array<char, PATH_MAX> text{};
  std::size_t size = text.size();
  return FromUv(kRead(text.data(), &size), {.syscall = syscall}).transform([&] {
    return std::string(text.data(), size);
  });
}

}  // namespace gyre
