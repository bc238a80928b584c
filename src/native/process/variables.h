#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace gyre {

// One runtime's environment variables: those of the process, or a worker's own.
class Variables {
 public:
  // From now on, starting with none.
  void MakePrivate() { own_.emplace(); }
  [[nodiscard]] bool is_private() const { return own_.has_value(); }

  [[nodiscard]] std::optional<std::string> Get(const std::string& name) const;
  // As in Node, a name that no variable can have is ignored.
  void Set(const std::string& name, const std::string& value);
  void Unset(const std::string& name);
  [[nodiscard]] std::vector<std::string> Names() const;

  // Differs from its last value if a variable of any runtime has been set or unset since.
  static std::uint32_t Revision();

 private:
  std::optional<std::map<std::string, std::string>> own_;
};

}  // namespace gyre
