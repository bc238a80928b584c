// Turns a child process into one run of a case, on gyre or on another runtime.

#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "src/conform/suite.h"
#include "src/launch/launch.h"

namespace gyre {

// What a command line asks for, or nothing if it is more than a plain run of a script.
using LaunchParser = std::function<std::optional<Launch>(std::span<const std::string> argv)>;

// Starts V8 once, in this process, so that a case costs a fork and not a start-up.
class GyreStarter {
 public:
  // Every case gets the options of `launch`, then `flags`.
  GyreStarter(const Launch& launch, std::span<const std::string> flags, LaunchParser parse);

  // In the child, before `Become`: what can be done while another case runs.
  void Prepare(bool has_spare_core) const;
  [[noreturn]] void Become(const Trial& trial) const;

 private:
  LaunchParser parse_;
  std::vector<std::string> argv_;
  Launch launch_;
  Runtime& runtime_;
};

// A runtime that `--against` names.
class Peer {
 public:
  // Splits `command` into words as a shell does, and finds its program.
  static Result<Peer> Find(const std::string& command);

  [[noreturn]] void Become(const Trial& trial) const;

 private:
  std::vector<std::string> argv_;
  bool is_deno_ = false;
};

}  // namespace gyre
