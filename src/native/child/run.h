// Runs a program to its end, with the loop standing still.

#pragma once

#include <csignal>
#include <optional>
#include <tuple>
#include <vector>

#include "src/base/bytes.h"
#include "src/native/child/spawn.h"

namespace gyre {

// A child that passes one of these gets `kill_signal`.
struct RunLimits {
  double timeout = 0;     // In milliseconds. Zero is none.
  double max_output = 0;  // In bytes, over all of its pipes.
  int kill_signal = SIGTERM;

  static constexpr std::tuple kFields{Field{"timeout", &RunLimits::timeout},
                                      Field{"maxOutput", &RunLimits::max_output},
                                      Field{"killSignal", &RunLimits::kill_signal}};
};

struct RunResult {
  int status = 0;  // The first failure.
  pid_t pid = 0;   // Zero if the program did not start.
  int code = 0;
  int signal = 0;
  std::vector<std::optional<OwnedBytes>> outputs;  // For each pipe but the first.

  static constexpr std::tuple kFields{
      Field{"status", &RunResult::status}, Field{"pid", &RunResult::pid},
      Field{"code", &RunResult::code}, Field{"signal", &RunResult::signal},
      Field{"outputs", &RunResult::outputs}};
};

// `input` goes to the child's standard input, if that is a pipe.
RunResult RunToEnd(const Command& command, const RunLimits& limits, Bytes input);

}  // namespace gyre
