// Signals as events of the loop.

#include <csignal>
#include <memory>

#include "src/engine/binding.h"

namespace gyre {
namespace {

class SignalWatcher final : public Handle {
 public:
  SignalWatcher(Loop& loop, Listener<> listener)
      : Handle("signal"), listener_(std::move(listener)) {
    uv_signal_init(loop.uv(), &uv_);
  }

  int Start(int signal) {
    return uv_signal_start(
        &uv_,
        [](uv_signal_t* handle, int /*signal*/) {
          auto& watcher = From<SignalWatcher>(handle);
          watcher.Emit(watcher.listener_);
        },
        signal);
  }

  uv_handle_t* uv_handle() override { return AsHandle(&uv_); }

 private:
  uv_signal_t uv_{};
  Listener<> listener_;
};

// Returns the id of a handle that does not hold the loop open, or a negative status.
TaskId WatchSignal(Loop& loop, int signal, Listener<> listener) {
  auto& watcher = loop.Adopt(std::make_unique<SignalWatcher>(loop, std::move(listener)));
  watcher.SetHoldsLoop(false);
  const int status = watcher.Start(signal);
  if (status == 0) return watcher.id();
  watcher.Close(nullptr);
  return status;
}

// Has each signal that would end the process take the terminal out of raw mode first.
void RestoreTerminalOnSignals() {
  struct sigaction restore{};
  restore.sa_flags = SA_RESETHAND;
  restore.sa_handler = [](int signal) {
    uv_tty_reset_mode();
    (void)raise(signal);
  };
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE,
                           SIGUSR1, SIGSEGV, SIGUSR2, SIGPIPE, SIGALRM, SIGTERM, SIGXCPU}) {
    struct sigaction current{};
    sigaction(signal, nullptr, &current);
    if (current.sa_handler == SIG_DFL) sigaction(signal, &restore, nullptr);
  }
}

}  // namespace

void DefineSignal(Module& module) {
  module.Harmless<&WatchSignal>("watchSignal");
  module.Harmless<&RestoreTerminalOnSignals>("restoreTerminalOnSignals");
}

}  // namespace gyre
