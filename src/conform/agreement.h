// The table of `--against`.

#pragma once

#include <span>
#include <string>
#include <vector>

#include "src/conform/runner.h"

namespace gyre {

class Agreement {
 public:
  explicit Agreement(std::span<const std::string> commands);

  // Takes gyre's runs, then those of each command.
  void Add(const Case& test, std::span<const Runs> all);
  [[nodiscard]] std::string ToText() const;

 private:
  struct Column {
    std::string command;
    std::size_t ran = 0;
    std::size_t passed = 0;
    std::size_t agreed = 0;
  };

  std::vector<Column> columns_;
  std::vector<std::vector<std::string>> rows_;
  std::vector<std::vector<std::string>> differing_rows_;
  std::size_t case_count_ = 0;
};

}  // namespace gyre
