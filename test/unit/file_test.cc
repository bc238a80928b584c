#include "src/base/file.h"

#include <gtest/gtest.h>
#include <pthread.h>
#include <unistd.h>
#include <uv.h>

#include <array>
#include <chrono>
#include <csignal>
#include <string>
#include <thread>

#include "test/unit/temp_folder.h"

namespace gyre {
namespace {

struct Pipe {
  explicit Pipe(int flags) {
    std::array<int, 2> ends{};
    EXPECT_EQ(pipe2(ends.data(), flags), 0);
    reader = UniqueFd(ends[0]);
    writer = UniqueFd(ends[1]);
  }

  UniqueFd reader;
  UniqueFd writer;
};

// No part of it repeats another, so a lost or doubled chunk shows.
std::string CountingText(std::size_t size) {
  std::string text;
  for (int i = 0; text.size() < size; ++i) text += std::to_string(i) + " ";
  return text.substr(0, size);
}

void Pause() { std::this_thread::sleep_for(std::chrono::milliseconds(2)); }

TEST(File, ReadsWhatWasWritten) {
  const TempFolder folder;
  for (const std::size_t size : {100'000, 16'384, 1, 0}) {
    const std::string text = CountingText(size);
    ASSERT_TRUE(WriteFile({folder / "a"}, text));
    EXPECT_EQ(ReadFile({folder / "a"}).value().view(), text);
  }
}

TEST(File, ReadsAFileThatReportsNoSize) {
  EXPECT_TRUE(ReadFile({"/proc/self/status"}).value().view().starts_with("Name:"));
}

TEST(File, ReadsFromTheCurrentPosition) {
  const TempFolder folder;
  folder.Write("a", "abcdef");
  const UniqueFd file = OpenFile({folder / "a"}, O_RDONLY).value();
  lseek(file.get(), 4, SEEK_SET);
  EXPECT_EQ(ReadToEnd(file.get()).value().view(), "ef");
}

TEST(File, CarriesOnAfterShortReads) {
  for (const int flags : {0, O_NONBLOCK}) {
    Pipe pipe(flags);
    const std::jthread writer([end = std::move(pipe.writer)] {
      for (const std::string_view piece : {"a", "bc", "def"}) {
        Pause();
        EXPECT_TRUE(WriteAll(end.get(), piece));
      }
    });
    EXPECT_EQ(ReadToEnd(pipe.reader.get()).value().view(), "abcdef");
  }
}

TEST(File, CarriesOnAfterASignal) {
  struct sigaction interrupt{};
  interrupt.sa_handler = [](int /*signal*/) {};
  ASSERT_EQ(sigaction(SIGUSR2, &interrupt, nullptr), 0);
  Pipe pipe(0);
  const std::jthread writer([end = std::move(pipe.writer), reader = pthread_self()] {
    for (int i = 0; i < 5; ++i) {
      Pause();
      pthread_kill(reader, SIGUSR2);
    }
    EXPECT_TRUE(WriteAll(end.get(), std::string_view("late")));
  });
  EXPECT_EQ(ReadToEnd(pipe.reader.get()).value().view(), "late");
}

TEST(File, WritesEverythingToAFullNonBlockingPipe) {
  const std::string text = CountingText(1'000'000);
  Pipe pipe(O_NONBLOCK);
  const std::jthread reader([&] {
    Pause();
    EXPECT_TRUE(ReadToEnd(pipe.reader.get()).value().view() == text);
  });
  const UniqueFd writer = std::move(pipe.writer);
  EXPECT_TRUE(WriteAll(writer.get(), text));
}

TEST(File, ReportsAReaderThatHasGone) {
  (void)std::signal(SIGPIPE, SIG_IGN);
  Pipe pipe(0);
  pipe.reader = UniqueFd();
  EXPECT_EQ(WriteAll(pipe.writer.get(), std::string_view("a")).error().code, "EPIPE");
}

TEST(File, ReportsAFullDisk) {
  EXPECT_EQ(WriteFile({"/dev/full"}, std::string_view("a")).error().message,
            "ENOSPC: no space left on device, write '/dev/full'");
}

TEST(File, NamesTheCallAndPathOfAnError) {
  const TempFolder folder;
  const Error error = ReadFile({folder / "missing"}).error();
  EXPECT_EQ(error.uv_code, UV_ENOENT);
  EXPECT_EQ(error.call.syscall, "open");
  EXPECT_EQ(error.call.path, folder / "missing");
  EXPECT_EQ(error.message, "ENOENT: no such file or directory, open '" + folder / "missing'");
  EXPECT_EQ(ReadFile({folder / "."}).error().code, "EISDIR");
}

TEST(File, RefusesTwoGibibytes) {
  const TempFolder folder;
  folder.Write("sparse");
  ASSERT_EQ(truncate((folder / "sparse").c_str(), off_t{1} << 31), 0);
  const Error error = ReadFile({folder / "sparse"}).error();
  EXPECT_EQ(error.code, "ERR_FS_FILE_TOO_LARGE");
  EXPECT_EQ(error.type, ErrorClass::kRangeError);
}

TEST(UniqueFd, ClosesOnceWhenItsLastOwnerEnds) {
  UniqueFd first = OpenFile({"/dev/null"}, O_RDONLY).value();
  const int fd = first.get();
  {
    const UniqueFd second = std::move(first);
    EXPECT_EQ(fcntl(fd, F_GETFD), FD_CLOEXEC);
  }
  EXPECT_EQ(fcntl(fd, F_GETFD), -1);
}

TEST(Result, SpellsOutBothPathsOfACall) {
  EXPECT_TRUE(FromUv(0, {.syscall = "link"}));
  EXPECT_EQ(FromUv(UV_EEXIST, {.syscall = "link", .path = "a", .dest = "b"}).error().message,
            "EEXIST: file already exists, link 'a' -> 'b'");
}

}  // namespace
}  // namespace gyre
