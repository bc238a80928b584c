#include "src/rerun/signal_watch.h"

#include <sys/signalfd.h>
#include <unistd.h>

namespace gyre {
namespace {

bool IsIgnored(int signal) {
  struct sigaction action{};
  sigaction(signal, nullptr, &action);
  return action.sa_handler == SIG_IGN;
}

}  // namespace

SignalWatch::SignalWatch() {
  // If it was inherited as ignored, the kernel would discard each child's status.
  (void)std::signal(SIGCHLD, SIG_DFL);

  sigset_t watched;
  sigemptyset(&watched);
  for (const int signal : {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM}) {
    if (!IsIgnored(signal)) sigaddset(&watched, signal);
  }
  pthread_sigmask(SIG_BLOCK, &watched, &former_mask_);
  fd_ = UniqueFd(signalfd(-1, &watched, SFD_CLOEXEC | SFD_NONBLOCK));
  if (fd_.get() < 0) Panic("no descriptor is left to watch child processes with");
}

std::optional<int> SignalWatch::TakeStopRequest() {
  signalfd_siginfo received{};
  while (read(fd_.get(), &received, sizeof received) > 0) {
    if (received.ssi_signo != SIGCHLD) return static_cast<int>(received.ssi_signo);
  }
  return std::nullopt;
}

void SignalWatch::Stop() {
  fd_ = UniqueFd();
  pthread_sigmask(SIG_SETMASK, &former_mask_, nullptr);
}

}  // namespace gyre
