#pragma once

namespace gyre::fs {

// The files that a worker has opened and not closed, which are closed when it ends. Any thread can
// close a descriptor, so any can call these.
class OwnedDescriptors {
 public:
  OwnedDescriptors() = default;
  OwnedDescriptors(const OwnedDescriptors&) = delete;
  OwnedDescriptors& operator=(const OwnedDescriptors&) = delete;
  ~OwnedDescriptors();

  void Add(int fd) const;
  // Call this before closing, while no other file can have the number.
  static void Forget(int fd);

  bool is_tracking = false;
};

}  // namespace gyre::fs
