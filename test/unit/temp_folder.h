#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>

#include "src/base/file.h"

namespace gyre {

class TempFolder {
 public:
  TempFolder() { EXPECT_NE(mkdtemp(path_.data()), nullptr); }
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder() { std::filesystem::remove_all(path_); }

  std::string operator/(const std::string& name) const { return path_ + "/" + name; }

  void Write(const std::string& name, std::string_view content = "") const {
    std::filesystem::create_directories(std::filesystem::path(*this / name).parent_path());
    EXPECT_TRUE(WriteFile({*this / name}, content));
  }

 private:
  std::string path_ = testing::TempDir() + "gyre-XXXXXX";
};

}  // namespace gyre
