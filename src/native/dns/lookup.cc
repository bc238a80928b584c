// gyre:native/lookup: the system's resolver, which blocks and so runs on the pool.

#include <netdb.h>

#include <cerrno>
#include <memory>
#include <vector>

#include "src/engine/binding.h"
#include "src/native/net/address.h"

namespace gyre {
namespace {

// A blocking libuv request still wants a loop, whose counts it changes: not ours, from the pool.
// So these call the C library, and translate its codes.
int ToStatus(int code) {
  switch (code) {
    case EAI_ADDRFAMILY:
      return UV_EAI_ADDRFAMILY;
    case EAI_AGAIN:
      return UV_EAI_AGAIN;
    case EAI_BADFLAGS:
      return UV_EAI_BADFLAGS;
    case EAI_FAMILY:
      return UV_EAI_FAMILY;
    case EAI_MEMORY:
      return UV_EAI_MEMORY;
    case EAI_NODATA:
      return UV_EAI_NODATA;
    case EAI_NONAME:
      return UV_EAI_NONAME;
    case EAI_OVERFLOW:
      return UV_EAI_OVERFLOW;
    case EAI_SYSTEM:
      return errno == 0 ? UV_EAI_FAIL : -errno;
    default:
      return UV_EAI_FAIL;
  }
}

using Names = std::vector<std::string>;

Result<Names> FindAddresses(const std::string& host, int family, int flags) {
  addrinfo hints{};
  hints.ai_flags = flags;
  hints.ai_socktype = SOCK_STREAM;
  if (family != 0) hints.ai_family = family == 4 ? AF_INET : AF_INET6;
  addrinfo* first = nullptr;
  if (const int code = getaddrinfo(host.c_str(), nullptr, &hints, &first); code != 0) {
    return FailSystem(ToStatus(code), {.syscall = "getaddrinfo"});
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(first, freeaddrinfo);
  Names addresses;
  for (const addrinfo* entry = first; entry != nullptr; entry = entry->ai_next) {
    addresses.push_back(ToEndpoint(*entry->ai_addr).address);
  }
  return addresses;
}

// The host's name, then the service's.
Result<Names> FindNames(const std::string& ip, std::uint16_t port) {
  const std::optional<SocketAddress> address = SocketAddress::Parse(ip, port);
  if (!address) return FailSystem(UV_EINVAL, {.syscall = "getnameinfo"});
  std::array<char, NI_MAXHOST> host{};
  std::array<char, NI_MAXSERV> service{};
  const int code = getnameinfo(address->get(), address->size(), host.data(), host.size(),
                               service.data(), service.size(), NI_NAMEREQD);
  if (code != 0) return FailSystem(ToStatus(code), {.syscall = "getnameinfo"});
  return Names{host.data(), service.data()};
}

// `family` is 4, 6, or 0 for both.
void Lookup(Loop& loop, std::string host, int family, int flags, Callback<Names> done) {
  loop.Submit(
      "dns.lookup",
      [host = std::move(host), family, flags] { return FindAddresses(host, family, flags); },
      std::move(done));
}

void LookupService(Loop& loop, std::string ip, std::uint16_t port, Callback<Names> done) {
  loop.Submit(
      "dns.lookupService", [ip = std::move(ip), port] { return FindNames(ip, port); },
      std::move(done));
}

}  // namespace

void DefineLookup(Module& module) {
  module.Harmless<&Lookup>("lookup");
  module.Harmless<&LookupService>("lookupService");
  module.Constant("ADDRCONFIG", AI_ADDRCONFIG);
  module.Constant("ALL", AI_ALL);
  module.Constant("V4MAPPED", AI_V4MAPPED);
}

}  // namespace gyre
