#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

namespace gyre {
class Loop;
}

namespace gyre::messaging {

struct Message;
using SharedMessage = std::shared_ptr<Message>;

// One end of a channel: the part of a port that belongs to no thread, and moves in a transfer.
class Endpoint {
 public:
  class Receiver {
   public:
    virtual ~Receiver() = default;
    // Called on the sender's thread.
    virtual void Wake() = 0;
  };

  static std::pair<std::unique_ptr<Endpoint>, std::unique_ptr<Endpoint>> NewPair();
  // Joins all those of this name in the process.
  static std::unique_ptr<Endpoint> NewBroadcast(const std::string& name);

  Endpoint(const Endpoint&) = delete;
  Endpoint& operator=(const Endpoint&) = delete;
  // The other end of a pair hears of it after the messages that it has queued.
  ~Endpoint();

  void Attach(Receiver& receiver, const Loop& loop);
  void Detach();

  void Send(const SharedMessage& message);
  // Null if none is queued.
  SharedMessage Take();
  [[nodiscard]] std::size_t queued() const;
  // Whether the other end has gone, and all that it sent has been taken.
  [[nodiscard]] bool IsFinished() const;

  [[nodiscard]] bool IsPeerOf(const Endpoint& other) const { return group_ == other.group_; }
  // Whether a peer is attached to another loop. One in transit may be bound for any.
  [[nodiscard]] bool HasPeerOutside(const Loop& loop) const;

 private:
  struct Group;

  explicit Endpoint(std::shared_ptr<Group> group);

  // Null says that the other end has gone.
  void Enqueue(const SharedMessage& message);

  std::shared_ptr<Group> group_;

  // These are taken after the group's mutex, and no message is destroyed under any of them.
  mutable std::mutex mutex_;
  std::deque<SharedMessage> queue_;
  bool is_alone_ = false;
  // Apart, so that a receiver that runs as soon as it is woken does not wait for the sender.
  mutable std::mutex receiver_mutex_;
  Receiver* receiver_ = nullptr;
  const Loop* loop_ = nullptr;
};

}  // namespace gyre::messaging
