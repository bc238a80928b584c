// The running process: its identity, working directory and end.

#include "src/native/process/process.h"
#include "src/base/last_signal.h"

#include <openssl/opensslv.h>
#include <sys/stat.h>
#include <unistd.h>
#include <v8-initialization.h>

#include <cstdlib>
#include <mutex>

#include "src/base/version.h"
#include "src/engine/binding.h"
#include "src/native/uv_text.h"

namespace gyre {
namespace {

Result<std::string> WorkingDirectory() {
  return ReadUvText<uv_cwd>("uv_cwd").transform_error([](Error error) {
    if (error.uv_code == UV_ENOENT) {
      error.message =
          "ENOENT: process.cwd failed with error no such file or directory, the current working "
          "directory was likely removed without changing the working directory, uv_cwd";
    }
    return error;
  });
}

// Empty where /proc is not mounted.
std::string ExecutablePath() { return ReadUvText<uv_exepath>("uv_exepath").value_or(""); }

Result<void> ChangeDirectory(const std::string& folder) {
  const int status = uv_chdir(folder.c_str());
  if (status == 0) return {};
  return FailSystem(status,
                    {.syscall = "chdir", .path = WorkingDirectory().value_or(""), .dest = folder});
}

// Returns the old mask. The only way to read it is to replace it: files that are made meanwhile
// stay private, and no other thread may take the stand-in for the real one.
mode_t SetFileMask(std::optional<mode_t> mask) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  const mode_t old = umask(mask.value_or(S_IRWXG | S_IRWXO));
  if (!mask) umask(old);
  return old;
}

int ProcessId() { return uv_os_getpid(); }
int ParentId() { return uv_os_getppid(); }

std::string Title() {
  std::string title(64, '\0');
  while (uv_get_process_title(title.data(), title.size()) == UV_ENOBUFS) {
    title.resize(title.size() * 2);
  }
  return title.substr(0, title.find('\0'));
}

void SetTitle(const std::string& title) { uv_set_process_title(title.c_str()); }

int Kill(Loop& loop, int pid, int signal) {
  if (signal != 0 && pid != uv_os_getpid()) loop.driver().BeforeEffect();
  if (pid == uv_os_getpid()) RescueFromOwnSignal(signal);
  return uv_kill(pid, signal);
}

void Exit(Runtime& runtime, int code) { runtime.End(code); }

void Abort() {
  Rescue();
  uv_tty_reset_mode();
  std::abort();
}

struct Versions {
  std::string_view gyre = kVersion;
  std::string_view openssl = OPENSSL_VERSION_STR;
  std::string_view uv = uv_version_string();
  std::string_view v8 = v8::V8::GetVersion();

  static constexpr std::tuple kFields{Field{"gyre", &Versions::gyre},
                                      Field{"openssl", &Versions::openssl},
                                      Field{"uv", &Versions::uv}, Field{"v8", &Versions::v8}};
};

Versions GetVersions() { return {}; }

}  // namespace

void DefineProcess(Module& module) {
  DefineCredentials(module);
  DefineEnvironment(module);
  DefineUsage(module);
  module.Harmless<&WorkingDirectory>("cwd");
  module.Harmless<&ExecutablePath>("execPath");
  module.Harmless<&ChangeDirectory>("chdir");
  module.Harmless<&SetFileMask>("umask");
  module.Harmless<&ProcessId>("pid");
  module.Harmless<&ParentId>("ppid");
  module.Harmless<&Title>("title");
  module.Harmless<&SetTitle>("setTitle");
  module.Harmless<&Kill>("kill");
  module.Harmless<&Exit>("exit");
  module.Harmless<&Abort>("abort");
  module.Harmless<&GetVersions>("versions");
}

}  // namespace gyre
