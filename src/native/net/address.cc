#include "src/native/net/address.h"

#include <array>

namespace gyre {

std::optional<SocketAddress> SocketAddress::Parse(const std::string& ip, std::uint16_t port) {
  if (ip.contains('\0')) return std::nullopt;
  SocketAddress result;
  const int status =
      ip.contains(':')
          ? uv_ip6_addr(ip.c_str(), port, reinterpret_cast<sockaddr_in6*>(result.get()))
          : uv_ip4_addr(ip.c_str(), port, reinterpret_cast<sockaddr_in*>(result.get()));
  return status == 0 ? std::optional(result) : std::nullopt;
}

std::string FormatIp(int family, const void* bytes) {
  std::array<char, INET6_ADDRSTRLEN> text{};
  uv_inet_ntop(family, bytes, text.data(), text.size());
  return text.data();
}

Endpoint ToEndpoint(const sockaddr& address) {
  if (address.sa_family == AF_INET) {
    const auto& ip = reinterpret_cast<const sockaddr_in&>(address);
    return {
        .address = FormatIp(AF_INET, &ip.sin_addr), .family = "IPv4", .port = ntohs(ip.sin_port)};
  }
  const auto& ip = reinterpret_cast<const sockaddr_in6&>(address);
  std::string text = FormatIp(AF_INET6, &ip.sin6_addr);
  std::array<char, UV_IF_NAMESIZE> zone{};
  std::size_t size = zone.size();
  if (ip.sin6_scope_id != 0 && uv_if_indextoiid(ip.sin6_scope_id, zone.data(), &size) == 0) {
    text.append("%").append(zone.data());
  }
  return {.address = std::move(text), .family = "IPv6", .port = ntohs(ip.sin6_port)};
}

}  // namespace gyre
