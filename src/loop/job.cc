#include "src/loop/job.h"

#include <sys/syscall.h>
#include <unistd.h>
#include <uv.h>

namespace gyre {

void Job::Run() {
  if (!is_timed_) {
    Work();
    return;
  }
  timing_.thread = static_cast<int>(syscall(SYS_gettid));
  timing_.started = uv_hrtime();
  Work();
  timing_.finished = uv_hrtime();
}

}  // namespace gyre
