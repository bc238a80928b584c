// What libuv knows about the machine and its user.

#include <array>

#include "src/engine/binding.h"
#include "src/engine/text.h"
#include "src/native/os/constants.h"
#include "src/native/uv_text.h"

namespace gyre {
namespace {

Result<std::string> HomeFolder() { return ReadUvText<uv_os_homedir>("uv_os_homedir"); }
Result<std::string> HostName() { return ReadUvText<uv_os_gethostname>("uv_os_gethostname"); }

struct System {
  std::string type, release, version, machine;

  static constexpr std::tuple kFields{
      Field{"type", &System::type}, Field{"release", &System::release},
      Field{"version", &System::version}, Field{"machine", &System::machine}};
};

Result<System> DescribeSystem() {
  uv_utsname_t names;
  return FromUv(uv_os_uname(&names), {.syscall = "uv_os_uname"}).transform([&] {
    return System{.type = names.sysname,
                  .release = names.release,
                  .version = names.version,
                  .machine = names.machine};
  });
}

Result<double> Uptime() {
  double seconds = 0;
  return FromUv(uv_uptime(&seconds), {.syscall = "uv_uptime"}).transform([&] { return seconds; });
}

std::vector<double> LoadAverages() {
  std::vector<double> averages(3);
  uv_loadavg(averages.data());
  return averages;
}

double FreeMemory() { return static_cast<double>(uv_get_free_memory()); }
double TotalMemory() { return static_cast<double>(uv_get_total_memory()); }
unsigned Parallelism() { return uv_available_parallelism(); }

struct CpuTimes {
  std::uint64_t user, nice, sys, idle, irq;

  static constexpr std::tuple kFields{Field{"user", &CpuTimes::user},
                                      Field{"nice", &CpuTimes::nice}, Field{"sys", &CpuTimes::sys},
                                      Field{"idle", &CpuTimes::idle}, Field{"irq", &CpuTimes::irq}};
};

struct Cpu {
  std::string model;
  int speed;
  CpuTimes times;

  static constexpr std::tuple kFields{Field{"model", &Cpu::model}, Field{"speed", &Cpu::speed},
                                      Field{"times", &Cpu::times}};
};

// Empty where /proc cannot be read.
std::vector<Cpu> ListCpus() {
  uv_cpu_info_t* infos = nullptr;
  int count = 0;
  if (uv_cpu_info(&infos, &count) != 0) return {};
  std::vector<Cpu> cpus;
  for (const uv_cpu_info_t& info : std::span(infos, count)) {
    const auto& [user, nice, sys, idle, irq] = info.cpu_times;
    cpus.emplace_back(info.model, info.speed, CpuTimes(user, nice, sys, idle, irq));
  }
  uv_free_cpu_info(infos, count);
  return cpus;
}

struct Address {
  std::string name, address, netmask;
  std::vector<std::uint8_t> mac;
  bool is_internal = false;
  std::optional<std::uint32_t> scope;  // Only IPv6 has one.

  static constexpr std::tuple kFields{Field{"name", &Address::name},
                                      Field{"address", &Address::address},
                                      Field{"netmask", &Address::netmask},
                                      Field{"mac", &Address::mac},
                                      Field{"internal", &Address::is_internal},
                                      Field{"scopeid", &Address::scope}};
};

std::string IpText(const auto& address) {
  std::array<char, INET6_ADDRSTRLEN> text{};
  uv_ip_name(reinterpret_cast<const sockaddr*>(&address), text.data(), text.size());
  return text.data();
}

Result<std::vector<Address>> ListAddresses() {
  uv_interface_address_t* infos = nullptr;
  int count = 0;
  if (const int status = uv_interface_addresses(&infos, &count); status != 0) {
    return FailSystem(status, {.syscall = "uv_interface_addresses"});
  }
  std::vector<Address> addresses;
  for (const uv_interface_address_t& info : std::span(infos, count)) {
    const sockaddr_in6& ip = info.address.address6;
    addresses.push_back(
        {.name = info.name,
         .address = IpText(info.address),
         .netmask = IpText(info.netmask),
         .mac = {std::begin(info.phys_addr), std::end(info.phys_addr)},
         .is_internal = info.is_internal != 0,
         .scope = ip.sin6_family == AF_INET6 ? std::optional(ip.sin6_scope_id) : std::nullopt});
  }
  uv_free_interface_addresses(infos, count);
  return addresses;
}

struct User {
  std::uint64_t uid, gid;
  v8::MaybeLocal<v8::String> name, home;
  std::optional<v8::MaybeLocal<v8::String>> shell;

  static constexpr std::tuple kFields{Field{"uid", &User::uid}, Field{"gid", &User::gid},
                                      Field{"username", &User::name}, Field{"homedir", &User::home},
                                      Field{"shell", &User::shell}};
};

Result<User> DescribeUser(v8::Isolate* isolate, Encoding encoding) {
  uv_passwd_t entry;
  return FromUv(uv_os_get_passwd(&entry), {.syscall = "uv_os_get_passwd"}).transform([&] {
    const auto text = [&](std::string_view raw) { return BytesToString(isolate, raw, encoding); };
    const User user{
        .uid = entry.uid,
        .gid = entry.gid,
        .name = text(entry.username),
        .home = text(entry.homedir),
        .shell = entry.shell == nullptr ? std::nullopt : std::optional(text(entry.shell))};
    uv_os_free_passwd(&entry);
    return user;
  });
}

Result<int> GetPriority(int pid) {
  int priority = 0;
  return FromUv(uv_os_getpriority(pid, &priority), {.syscall = "uv_os_getpriority"}).transform([&] {
    return priority;
  });
}

Result<void> SetPriority(int pid, int priority) {
  return FromUv(uv_os_setpriority(pid, priority), {.syscall = "uv_os_setpriority"});
}

}  // namespace

void DefineOs(Module& module) {
  module.Harmless<&GetOsConstants>("listConstants");
  module.Harmless<&HomeFolder>("homeFolder");
  module.Harmless<&HostName>("hostName");
  module.Harmless<&DescribeSystem>("describeSystem");
  module.Harmless<&Uptime>("uptime");
  module.Harmless<&LoadAverages>("loadAverages");
  module.Harmless<&FreeMemory>("freeMemory");
  module.Harmless<&TotalMemory>("totalMemory");
  module.Harmless<&Parallelism>("parallelism");
  module.Harmless<&ListCpus>("listCpus");
  module.Harmless<&ListAddresses>("listAddresses");
  module.Harmless<&DescribeUser>("describeUser");
  module.Harmless<&GetPriority>("getPriority");
  module.Function<&SetPriority>("setPriority");
}

}  // namespace gyre
