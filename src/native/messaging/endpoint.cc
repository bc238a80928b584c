#include "src/native/messaging/endpoint.h"

#include <algorithm>
#include <iterator>
#include <list>
#include <map>
#include <shared_mutex>

namespace gyre::messaging {
namespace {

// A message can hold a port whose queue holds another, to any depth, so this does not recurse.
void Discard(std::deque<SharedMessage> messages) {
  thread_local std::deque<SharedMessage>* outermost = nullptr;
  if (outermost != nullptr) {
    std::ranges::move(messages, std::back_inserter(*outermost));
    return;
  }
  outermost = &messages;
  while (!messages.empty()) {
    const SharedMessage last = std::move(messages.back());
    messages.pop_back();
  }
  outermost = nullptr;
}

}  // namespace

struct Endpoint::Group {
  bool is_pair = false;
  std::shared_mutex mutex;
  std::list<Endpoint*> members;
};

std::pair<std::unique_ptr<Endpoint>, std::unique_ptr<Endpoint>> Endpoint::NewPair() {
  const auto group = std::make_shared<Group>();
  group->is_pair = true;
  return {std::unique_ptr<Endpoint>(new Endpoint(group)),
          std::unique_ptr<Endpoint>(new Endpoint(group))};
}

std::unique_ptr<Endpoint> Endpoint::NewBroadcast(const std::string& name) {
  static std::mutex mutex;
  static std::map<std::string, std::weak_ptr<Group>> groups;
  static std::size_t sweep_at = 1;

  const std::scoped_lock lock(mutex);
  if (groups.size() > sweep_at) {
    std::erase_if(groups, [](const auto& entry) { return entry.second.expired(); });
    sweep_at = (groups.size() + 1) * 2;
  }
  std::shared_ptr<Group> group = groups[name].lock();
  if (!group) groups[name] = group = std::make_shared<Group>();
  return std::unique_ptr<Endpoint>(new Endpoint(std::move(group)));
}

Endpoint::Endpoint(std::shared_ptr<Group> group) : group_(std::move(group)) {
  const std::scoped_lock lock(group_->mutex);
  group_->members.push_back(this);
}

Endpoint::~Endpoint() {
  {
    const std::scoped_lock lock(group_->mutex);
    group_->members.remove(this);
    if (group_->is_pair && !group_->members.empty()) group_->members.front()->Enqueue(nullptr);
  }
  Discard(std::move(queue_));
}

void Endpoint::Attach(Receiver& receiver, const Loop& loop) {
  const std::scoped_lock lock(mutex_, receiver_mutex_);
  receiver_ = &receiver;
  loop_ = &loop;
  if (is_alone_ || !queue_.empty()) receiver.Wake();
}

void Endpoint::Detach() {
  const std::scoped_lock lock(receiver_mutex_);
  receiver_ = nullptr;
  loop_ = nullptr;
}

void Endpoint::Send(const SharedMessage& message) {
  const std::shared_lock lock(group_->mutex);
  for (Endpoint* member : group_->members) {
    if (member != this) member->Enqueue(message);
  }
}

void Endpoint::Enqueue(const SharedMessage& message) {
  if (const std::scoped_lock lock(mutex_); message) {
    queue_.push_back(message);
  } else {
    is_alone_ = true;
  }
  const std::scoped_lock lock(receiver_mutex_);
  if (receiver_ != nullptr) receiver_->Wake();
}

SharedMessage Endpoint::Take() {
  const std::scoped_lock lock(mutex_);
  if (queue_.empty()) return nullptr;
  SharedMessage message = std::move(queue_.front());
  queue_.pop_front();
  return message;
}

std::size_t Endpoint::queued() const {
  const std::scoped_lock lock(mutex_);
  return queue_.size();
}

bool Endpoint::IsFinished() const {
  const std::scoped_lock lock(mutex_);
  return is_alone_ && queue_.empty();
}

bool Endpoint::HasPeerOutside(const Loop& loop) const {
  const std::shared_lock lock(group_->mutex);
  return std::ranges::any_of(group_->members, [&](const Endpoint* member) {
    const std::scoped_lock member_lock(member->receiver_mutex_);
    return member->loop_ != &loop;
  });
}

}  // namespace gyre::messaging
