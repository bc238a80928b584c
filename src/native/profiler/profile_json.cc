#include "src/native/profiler/profile_json.h"

#include <cstdint>
#include <string_view>
#include <vector>

#include "src/base/quote.h"
#include "third_party/v8/ada.h"

namespace gyre {
namespace {

using std::to_string;

// A CommonJS script is named by its path, and DevTools wants a URL.
std::string UrlOf(std::string_view name) {
  if (!name.starts_with('/')) return std::string(name);
  std::string path;
  for (const char letter : name) {
    // The URL parser leaves the first as it is, and takes the second for a slash.
    if (letter == '%' || letter == '\\') {
      path += letter == '%' ? "%25" : "%5C";
    } else {
      path += letter;
    }
  }
  constexpr std::string_view kRoot = "file:///";
  ada_url url = ada_parse(kRoot.data(), kRoot.size());
  ada_set_pathname(url, path.data(), path.size());
  const ada_string href = ada_get_href(url);
  std::string text(href.data, href.length);
  ada_free(url);
  return text;
}

template <class Item>
void AppendList(std::string& json, std::string_view key, int count, Item item) {
  json += "," + Quote(key) + ":[";
  for (int i = 0; i < count; ++i) json += (i == 0 ? "" : ",") + item(i);
  json += ']';
}

void AppendNode(std::string& json, const v8::CpuProfileNode& node) {
  json += R"({"id":)" + to_string(node.GetNodeId());
  json += R"(,"callFrame":{"functionName":)" + Quote(node.GetFunctionNameStr());
  json += R"(,"scriptId":)" + Quote(to_string(node.GetScriptId()));
  json += R"(,"url":)" + Quote(UrlOf(node.GetScriptResourceNameStr()));
  json += R"(,"lineNumber":)" + to_string(node.GetLineNumber() - 1);
  json += R"(,"columnNumber":)" + to_string(node.GetColumnNumber() - 1);
  json += R"(},"hitCount":)" + to_string(node.GetHitCount());
  if (node.GetChildrenCount() > 0) {
    AppendList(json, "children", node.GetChildrenCount(),
               [&](int i) { return to_string(node.GetChild(i)->GetNodeId()); });
  }
  std::vector<v8::CpuProfileNode::LineTick> lines(node.GetHitLineCount());
  if (!lines.empty() && node.GetLineTicks(lines.data(), lines.size())) {
    AppendList(json, "positionTicks", static_cast<int>(lines.size()), [&](int i) {
      return R"({"line":)" + to_string(lines[i].line) + R"(,"ticks":)" +
             to_string(lines[i].hit_count) + "}";
    });
  }
  json += '}';
}

}  // namespace

std::string ProfileAsJson(const v8::CpuProfile& profile) {
  std::string json = R"({"nodes":[)";
  for (std::vector pending{profile.GetTopDownRoot()}; !pending.empty();) {
    const v8::CpuProfileNode& node = *pending.back();
    pending.pop_back();
    AppendNode(json, node);
    for (int i = node.GetChildrenCount(); i-- > 0;) pending.push_back(node.GetChild(i));
    json += pending.empty() ? ']' : ',';
  }
  json += R"(,"startTime":)" + to_string(profile.GetStartTime());
  json += R"(,"endTime":)" + to_string(profile.GetEndTime());
  AppendList(json, "samples", profile.GetSamplesCount(),
             [&](int i) { return to_string(profile.GetSample(i)->GetNodeId()); });
  AppendList(json, "timeDeltas", profile.GetSamplesCount(), [&](int i) {
    const std::int64_t last = i == 0 ? profile.GetStartTime() : profile.GetSampleTimestamp(i - 1);
    return to_string(profile.GetSampleTimestamp(i) - last);
  });
  return json + "}";
}

}  // namespace gyre
