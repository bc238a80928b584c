// Failures as values. The binding layer turns them into JavaScript errors.

#pragma once

#include <cstdint>
#include <expected>
#include <optional>
#include <string>
#include <string_view>

namespace gyre {

enum class ErrorClass : std::uint8_t { kError, kTypeError, kRangeError };

// The call that a system error came from.
struct SystemCall {
  std::string syscall;
  std::optional<std::string> path = {};
  std::optional<std::string> dest = {};
};

struct Error {
  ErrorClass type = ErrorClass::kError;
  std::string code;
  std::string message;
  int uv_code = 0;  // Negative for a system error, and then `call` is set.
  SystemCall call = {};
};

template <class T>
using Result = std::expected<T, Error>;
using Failure = std::unexpected<Error>;

Failure Fail(ErrorClass type, std::string code, std::string message);
Failure FailSystem(int uv_code, SystemCall call);

// For a libuv call that returns a negative code on failure.
Result<void> FromUv(int status, SystemCall call);

// Ends the process on a broken invariant of our own. Nothing a script does may lead here.
[[noreturn]] void Panic(std::string_view reason);

}  // namespace gyre
