// A build step: prints the table of options as JSON, for the man page and the completions.

#include <unistd.h>

#include <string>

#include "src/base/file.h"
#include "src/base/quote.h"
#include "src/base/version.h"
#include "src/cli/options.h"

int main() {
  using gyre::Quote;
  std::string rows;
  for (const gyre::Option& option : gyre::AllOptions()) {
    rows += rows.empty() ? "{" : ",{";
    rows += R"("group":)" + Quote(option.group) + R"(,"name":)" + Quote(option.name);
    rows += R"(,"letter":)" + Quote(option.letter) + R"(,"help":)" + Quote(option.help);
    rows += R"(,"placeholder":)" + Quote(option.placeholder);
    rows += R"(,"listed_choices":)" + Quote(option.choices) + R"(,"needs_value":)";
    rows += option.value == gyre::Value::kRequired ? "true}" : "false}";
  }
  const std::string json =
      R"({"version":)" + Quote(gyre::kVersion) + R"(,"options":[)" + rows + "]}\n";
  return gyre::WriteAll(STDOUT_FILENO, json) ? 0 : 1;
}
