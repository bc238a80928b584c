// The running process: its identity, working directory and end.

#include <v8-initialization.h>

#include <array>
#include <climits>

#include "src/base/version.h"
#include "src/engine/binding.h"

namespace gyre {
namespace {

Result<std::string> WorkingDirectory() {
  std::array<char, PATH_MAX> path{};
  std::size_t size = path.size();
  return FromUv(uv_cwd(path.data(), &size), {.syscall = "uv_cwd"}).transform([&] {
    return std::string(path.data(), size);
  });
}

int ProcessId() { return uv_os_getpid(); }

void Exit(Runtime& runtime, int code) { runtime.Exit(code); }

struct Versions {
  std::string_view gyre = kVersion;
  std::string_view v8 = v8::V8::GetVersion();
  std::string_view uv = uv_version_string();

  static constexpr std::tuple kFields{Field{"gyre", &Versions::gyre}, Field{"v8", &Versions::v8},
                                      Field{"uv", &Versions::uv}};
};

Versions GetVersions() { return {}; }

}  // namespace

void DefineProcess(Module& module) {
  module.Harmless<&WorkingDirectory>("cwd");
  module.Harmless<&ProcessId>("pid");
  module.Harmless<&Exit>("exit");
  module.Harmless<&GetVersions>("versions");
}

}  // namespace gyre
