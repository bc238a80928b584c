#include "src/base/result.h"

#include <uv.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <utility>

namespace gyre {

Failure Fail(ErrorClass type, std::string code, std::string message) {
  return Failure(Error{.type = type, .code = std::move(code), .message = std::move(message)});
}

Failure FailSystem(int uv_code, SystemCall call) {
  // The `_r` forms, since the plain ones leak their text for a code that libuv does not know.
  std::array<char, 128> text{};
  std::string code = uv_err_name_r(uv_code, text.data(), text.size());
  std::string message = code + ": " + uv_strerror_r(uv_code, text.data(), text.size()) + ", ";
  message += call.syscall;
  if (call.path) message += " '" + *call.path + "'";
  if (call.dest) message += " -> '" + *call.dest + "'";
  return Failure(Error{.code = std::move(code),
                       .message = std::move(message),
                       .uv_code = uv_code,
                       .call = std::move(call)});
}

Result<void> FromUv(int status, SystemCall call) {
  if (status < 0) return FailSystem(status, std::move(call));
  return {};
}

void Panic(std::string_view reason) {
  const std::string line = "gyre: internal error: " + std::string(reason) + "\n";
  (void)std::fputs(line.c_str(), stderr);
  std::abort();
}

}  // namespace gyre
