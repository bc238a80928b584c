#include <dlfcn.h>
#include <gtest/gtest.h>
#include <openssl/bio.h>
#include <zstd.h>

#include <array>
#include <thread>

namespace gyre {
namespace {

TEST(LazyLibrary, LoadsOnTheFirstCallOfRacingThreads) {
  EXPECT_EQ(dlopen("libzstd.so.1", RTLD_LAZY | RTLD_NOLOAD), nullptr);
  std::array<std::jthread, 8> threads;
  for (std::jthread& thread : threads) {
    thread = std::jthread([] { EXPECT_EQ(ZSTD_compressBound(1000), ZSTD_COMPRESSBOUND(1000U)); });
  }
  threads = {};
  EXPECT_NE(dlopen("libzstd.so.1", RTLD_LAZY | RTLD_NOLOAD), nullptr);
}

TEST(LazyLibrary, KeepsArgumentsInRegistersAndOnTheStack) {
  std::array<char, 64> text{};
  BIO_snprintf(text.data(), text.size(), "%d %d %d %d %.1f %.1f", 1, 2, 3, 4, 5.5, 6.5);
  EXPECT_STREQ(text.data(), "1 2 3 4 5.5 6.5");
}

}  // namespace
}  // namespace gyre
