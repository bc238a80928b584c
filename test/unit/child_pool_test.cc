#include "src/rerun/child_pool.h"

#include <gtest/gtest.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <string>
#include <vector>

namespace gyre {
namespace {

using End = ChildResult::End;
using std::chrono::milliseconds;

void Say(int fd, std::string_view text) { (void)WriteAll(fd, text); }

[[noreturn]] void Hang(int /*report_fd*/) {
  for (;;) pause();
}

ChildResult RunOne(ChildPool::Body body, ChildLimits limits = {}) {
  ChildPool pool(1);
  ChildResult result;
  pool.Start(std::move(body), limits, [&](ChildResult got) { result = std::move(got); });
  pool.WaitForAll();
  return result;
}

// Processes forked while this lives hold a pipe open, so its end shows that all have gone.
class Descendants {
 public:
  Descendants() { EXPECT_EQ(pipe(ends_.data()), 0); }

  bool WaitUntilGone() {
    close(ends_[1]);
    return ReadToEnd(UniqueFd(ends_[0]).get()).has_value();
  }

 private:
  std::array<int, 2> ends_{};
};

TEST(ChildPool, KeepsTheThreeStreamsApart) {
  const std::string much(1'000'000, 'x');
  const ChildResult result = RunOne([&](int report_fd) {
    Say(STDERR_FILENO, "err");
    Say(report_fd, much);
    Say(STDOUT_FILENO, "out");
    _exit(7);
  });
  EXPECT_EQ(result.DescribeEnd(), "exited with 7");
  EXPECT_EQ(result.out, "out");
  EXPECT_EQ(result.err, "err");
  EXPECT_TRUE(result.report == much);
}

TEST(ChildPool, AChildHasEmptyInputAndItsOwnGroup) {
  const ChildResult result = RunOne([](int report_fd) {
    if (ReadToEnd(STDIN_FILENO).value().size() == 0) Say(report_fd, "empty ");
    if (getpgrp() == getpid()) Say(report_fd, "leader");
  });
  EXPECT_EQ(result.report, "empty leader");
}

TEST(ChildPool, ReportsASignal) {
  const ChildResult result = RunOne([](int /*report_fd*/) { (void)std::raise(SIGTERM); });
  EXPECT_EQ(result.end, End::kSignaled);
  EXPECT_EQ(result.code, SIGTERM);
}

TEST(ChildPool, StopsAHangEvenWithItsPipesClosed) {
  const auto body = [](int report_fd) {
    for (const int fd : {STDOUT_FILENO, STDERR_FILENO, report_fd}) close(fd);
    Hang(report_fd);
  };
  EXPECT_EQ(RunOne(body, {.timeout = milliseconds(20)}).end, End::kTimedOut);
}

TEST(ChildPool, StopsEndlessOutput) {
  const auto body = [](int /*report_fd*/) {
    for (;;) Say(STDERR_FILENO, "again and again\n");
  };
  EXPECT_EQ(RunOne(body, {.max_output = 1000}).end, End::kTooMuchOutput);
}

TEST(ChildPool, EndsWhatAChildLeavesRunning) {
  Descendants descendants;
  const ChildResult result = RunOne([](int report_fd) {
    if (fork() == 0) Hang(report_fd);
  });
  EXPECT_EQ(result.DescribeEnd(), "exited with 0");
  EXPECT_TRUE(descendants.WaitUntilGone());
}

TEST(ChildPool, ARequestToStopEndsEveryDescendantAndThenTheParent) {
  Descendants descendants;
  const ChildResult parent = RunOne([](int /*report_fd*/) {
    RunOne([](int report_fd) {
      if (fork() != 0) kill(getppid(), SIGTERM);
      Hang(report_fd);
    });
  });
  EXPECT_EQ(parent.end, End::kSignaled);
  EXPECT_EQ(parent.code, SIGTERM);
  EXPECT_TRUE(descendants.WaitUntilGone());
}

TEST(ChildPool, ASlowChildHoldsOnlyItsOwnPlace) {
  ChildPool pool(2);
  std::vector<std::string> reports;
  pool.Start(Hang, {}, [](const ChildResult& /*result*/) { ADD_FAILURE(); });
  for (const std::string_view name : {"a", "b", "c"}) {
    pool.Start([name](int report_fd) { Say(report_fd, name); }, {},
               [&](const ChildResult& result) { reports.push_back(result.report); });
    EXPECT_FALSE(pool.HasRoom());
  }
  pool.WaitForOne();
  EXPECT_EQ(reports, (std::vector<std::string>{"a", "b", "c"}));
  EXPECT_FALSE(pool.IsIdle());
}

TEST(ChildPool, ReportsAChildThatCouldNotStart) {
  rlimit before{};
  getrlimit(RLIMIT_NOFILE, &before);
  const rlimit none{.rlim_cur = 0, .rlim_max = before.rlim_max};
  ChildPool pool(1);
  ChildResult result;
  setrlimit(RLIMIT_NOFILE, &none);
  pool.Start(Hang, {}, [&](ChildResult got) { result = std::move(got); });
  setrlimit(RLIMIT_NOFILE, &before);
  pool.WaitForAll();
  EXPECT_EQ(result.end, End::kNotStarted);
  EXPECT_EQ(result.code, EMFILE);
}

}  // namespace
}  // namespace gyre
