#include "src/native/os/constants.h"

#include <dlfcn.h>
#include <uv.h>

#include <cerrno>
#include <csignal>

// NOLINTNEXTLINE(*-macro-usage): only a macro can spell a constant's name.
#define NAMED(constant) NamedConstant(#constant, constant)

namespace gyre {

OsConstants GetOsConstants() {
  return {
      .udp = {NAMED(UV_UDP_REUSEADDR)},
      .dlopen = {NAMED(RTLD_LAZY), NAMED(RTLD_NOW), NAMED(RTLD_GLOBAL), NAMED(RTLD_LOCAL),
                 NAMED(RTLD_DEEPBIND)},
      .errors =
          {NAMED(E2BIG),        NAMED(EACCES),       NAMED(EADDRINUSE),   NAMED(EADDRNOTAVAIL),
           NAMED(EAFNOSUPPORT), NAMED(EAGAIN),       NAMED(EALREADY),     NAMED(EBADF),
           NAMED(EBADMSG),      NAMED(EBUSY),        NAMED(ECANCELED),    NAMED(ECHILD),
           NAMED(ECONNABORTED), NAMED(ECONNREFUSED), NAMED(ECONNRESET),   NAMED(EDEADLK),
           NAMED(EDESTADDRREQ), NAMED(EDOM),         NAMED(EDQUOT),       NAMED(EEXIST),
           NAMED(EFAULT),       NAMED(EFBIG),        NAMED(EHOSTUNREACH), NAMED(EIDRM),
           NAMED(EILSEQ),       NAMED(EINPROGRESS),  NAMED(EINTR),        NAMED(EINVAL),
           NAMED(EIO),          NAMED(EISCONN),      NAMED(EISDIR),       NAMED(ELOOP),
           NAMED(EMFILE),       NAMED(EMLINK),       NAMED(EMSGSIZE),     NAMED(EMULTIHOP),
           NAMED(ENAMETOOLONG), NAMED(ENETDOWN),     NAMED(ENETRESET),    NAMED(ENETUNREACH),
           NAMED(ENFILE),       NAMED(ENOBUFS),      NAMED(ENODATA),      NAMED(ENODEV),
           NAMED(ENOENT),       NAMED(ENOEXEC),      NAMED(ENOLCK),       NAMED(ENOLINK),
           NAMED(ENOMEM),       NAMED(ENOMSG),       NAMED(ENOPROTOOPT),  NAMED(ENOSPC),
           NAMED(ENOSR),        NAMED(ENOSTR),       NAMED(ENOSYS),       NAMED(ENOTCONN),
           NAMED(ENOTDIR),      NAMED(ENOTEMPTY),    NAMED(ENOTSOCK),     NAMED(ENOTSUP),
           NAMED(ENOTTY),       NAMED(ENXIO),        NAMED(EOPNOTSUPP),   NAMED(EOVERFLOW),
           NAMED(EPERM),        NAMED(EPIPE),        NAMED(EPROTO),       NAMED(EPROTONOSUPPORT),
           NAMED(EPROTOTYPE),   NAMED(ERANGE),       NAMED(EROFS),        NAMED(ESPIPE),
           NAMED(ESRCH),        NAMED(ESTALE),       NAMED(ETIME),        NAMED(ETIMEDOUT),
           NAMED(ETXTBSY),      NAMED(EWOULDBLOCK),  NAMED(EXDEV)},
      .signals = {NAMED(SIGHUP),   NAMED(SIGINT),    NAMED(SIGQUIT),   NAMED(SIGILL),
                  NAMED(SIGTRAP),  NAMED(SIGABRT),   NAMED(SIGIOT),    NAMED(SIGBUS),
                  NAMED(SIGFPE),   NAMED(SIGKILL),   NAMED(SIGUSR1),   NAMED(SIGSEGV),
                  NAMED(SIGUSR2),  NAMED(SIGPIPE),   NAMED(SIGALRM),   NAMED(SIGTERM),
                  NAMED(SIGCHLD),  NAMED(SIGSTKFLT), NAMED(SIGCONT),   NAMED(SIGSTOP),
                  NAMED(SIGTSTP),  NAMED(SIGTTIN),   NAMED(SIGTTOU),   NAMED(SIGURG),
                  NAMED(SIGXCPU),  NAMED(SIGXFSZ),   NAMED(SIGVTALRM), NAMED(SIGPROF),
                  NAMED(SIGWINCH), NAMED(SIGIO),     NAMED(SIGPOLL),   NAMED(SIGPWR),
                  NAMED(SIGSYS)},
      .priorities = {NAMED(UV_PRIORITY_LOW), NAMED(UV_PRIORITY_BELOW_NORMAL),
                     NAMED(UV_PRIORITY_NORMAL), NAMED(UV_PRIORITY_ABOVE_NORMAL),
                     NAMED(UV_PRIORITY_HIGH), NAMED(UV_PRIORITY_HIGHEST)},
  };
}

}  // namespace gyre
