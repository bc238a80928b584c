// The users and groups that the process acts as.

#include <grp.h>
#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "src/engine/binding.h"
#include "src/native/process/process.h"

namespace gyre {
namespace {

Result<void> Check(int status, const char* syscall) {
  return FromUv(status < 0 ? -errno : 0, {.syscall = syscall});
}

template <auto kGet>
id_t GetId() {
  return kGet();
}

Result<void> SetUser(uid_t id) { return Check(setuid(id), "setuid"); }
Result<void> SetEffectiveUser(uid_t id) { return Check(seteuid(id), "seteuid"); }
Result<void> SetGroup(gid_t id) { return Check(setgid(id), "setgid"); }
Result<void> SetEffectiveGroup(gid_t id) { return Check(setegid(id), "setegid"); }

std::vector<gid_t> GetGroups() {
  std::vector<gid_t> groups(getgroups(0, nullptr));
  groups.resize(std::max(getgroups(static_cast<int>(groups.size()), groups.data()), 0));
  if (!std::ranges::contains(groups, getegid())) groups.push_back(getegid());
  return groups;
}

Result<void> SetGroups(const std::vector<gid_t>& groups) {
  return Check(setgroups(groups.size(), groups.data()), "setgroups");
}

Result<void> InitGroups(const std::string& user, gid_t extra) {
  return Check(initgroups(user.c_str(), extra), "initgroups");
}

template <class Entry, class Key, class Read>
auto LookUp(int (*find)(Key, Entry*, char*, std::size_t, Entry**), Key key, Read read) {
  std::vector<char> storage(1024);
  Entry entry{};
  Entry* found = nullptr;
  while (find(key, &entry, storage.data(), storage.size(), &found) == ERANGE) {
    storage.resize(storage.size() * 2);
  }
  return found == nullptr ? std::nullopt : std::optional(read(entry));
}

std::optional<uid_t> FindUser(const std::string& name) {
  return LookUp(getpwnam_r, name.c_str(), [](const passwd& user) { return user.pw_uid; });
}

std::optional<std::string> NameOfUser(uid_t id) {
  return LookUp(getpwuid_r, id, [](const passwd& user) { return std::string(user.pw_name); });
}

std::optional<gid_t> FindGroup(const std::string& name) {
  return LookUp(getgrnam_r, name.c_str(), [](const group& entry) { return entry.gr_gid; });
}

}  // namespace

void DefineCredentials(Module& module) {
  module.Harmless<&GetId<getuid>>("getuid");
  module.Harmless<&GetId<geteuid>>("geteuid");
  module.Harmless<&GetId<getgid>>("getgid");
  module.Harmless<&GetId<getegid>>("getegid");
  module.Harmless<&SetUser>("setuid");
  module.Harmless<&SetEffectiveUser>("seteuid");
  module.Harmless<&SetGroup>("setgid");
  module.Harmless<&SetEffectiveGroup>("setegid");
  module.Harmless<&GetGroups>("getgroups");
  module.Harmless<&SetGroups>("setgroups");
  module.Harmless<&InitGroups>("initgroups");
  module.Harmless<&FindUser>("findUser");
  module.Harmless<&NameOfUser>("nameOfUser");
  module.Harmless<&FindGroup>("findGroup");
}

}  // namespace gyre
