// IP addresses with ports, between text and the kernel's form.

#pragma once

#include <uv.h>

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>

#include "src/engine/convert.h"

namespace gyre {

// As scripts see it.
struct Endpoint {
  std::string address;
  std::string_view family;
  int port = 0;

  static constexpr std::tuple kFields{Field{"address", &Endpoint::address},
                                      Field{"family", &Endpoint::family},
                                      Field{"port", &Endpoint::port}};
};

// As the kernel sees it.
class SocketAddress {
 public:
  // IPv6 text may end in `%` and the name of an interface.
  static std::optional<SocketAddress> Parse(const std::string& ip, std::uint16_t port);

  sockaddr* get() { return reinterpret_cast<sockaddr*>(&storage_); }
  [[nodiscard]] const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&storage_); }
  [[nodiscard]] socklen_t size() const {
    return storage_.ss_family == AF_INET ? sizeof(sockaddr_in) : sizeof(sockaddr_in6);
  }

 private:
  sockaddr_storage storage_{};
};

// `address` is IPv4 or IPv6.
Endpoint ToEndpoint(const sockaddr& address);

// `bytes` holds an address of that family, in network order.
std::string FormatIp(int family, const void* bytes);

}  // namespace gyre
