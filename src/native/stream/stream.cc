#include "src/native/stream/stream.h"

#include <poll.h>

#include <algorithm>
#include <iterator>
#include <memory>

#include "src/native/stream/pending.h"

namespace gyre {
namespace {

struct WriteRequest {
  uv_write_t uv{};
  std::vector<Chunk> chunks;
};

// A connect or a shutdown.
template <class Uv>
struct Request {
  Stream::StatusListener on_done;
  Uv uv{};
  bool may_be_pending = false;

  // Leaves the request to `Finish`, if it started.
  static int Keep(std::unique_ptr<Request> request, int status, bool may_be_pending) {
    request->may_be_pending = may_be_pending;
    Uv& uv = request->uv;
    if (status == 0) uv.data = request.release();
    return status;
  }

  static void Finish(Uv* uv, int status) {
    const std::unique_ptr<Request> request(static_cast<Request*>(uv->data));
    if (request->may_be_pending) NotePendingPhase(*uv->handle);
    Handle::From<Stream>(uv->handle).Emit(request->on_done, status);
  }
};

// What is left of `chunks` after their first `skipped` bytes.
std::vector<uv_buf_t> ViewAll(std::span<Chunk> chunks, std::size_t skipped) {
  std::vector<uv_buf_t> views;
  views.reserve(chunks.size());
  for (Chunk& chunk : chunks) {
    const uv_buf_t view = chunk.View();
    const std::size_t cut = std::min(skipped, view.len);
    skipped -= cut;
    if (cut < view.len) views.push_back({.base = view.base + cut, .len = view.len - cut});
  }
  return views;
}

bool IsReadable(int fd) {
  pollfd wanted{.fd = fd, .events = POLLIN, .revents = 0};
  return poll(&wanted, 1, 0) > 0;
}

}  // namespace

uv_buf_t Chunk::View() {
  const MutableBytes bytes = pinned.store ? pinned.bytes : MutableBytes(text);
  return {.base = bytes.data(), .len = bytes.size()};
}

std::optional<Chunk> Js<Chunk>::From(v8::Isolate* isolate, JsValue value) {
  if (value->IsString()) {
    return Chunk{.text = ToUtf8(isolate, value.As<v8::String>()), .pinned = {}};
  }
  return Js<PinnedBytes>::From(isolate, value).transform([](PinnedBytes pinned) {
    return Chunk{.text = {}, .pinned = std::move(pinned)};
  });
}

uv_buf_t ReadSpace::Offer(std::size_t size) {
  if (bytes.size() == 0 && !bytes.Resize(kSize)) return {};
  return {.base = bytes.data(), .len = size};
}

std::optional<OwnedBytes> ReadSpace::Take(std::size_t count) {
  // Copying a little is cheaper than allocating the whole space again.
  const bool is_copied = count <= kSize / 2;
  OwnedBytes taken = is_copied ? OwnedBytes() : std::move(bytes);
  if (!taken.Resize(count)) return std::nullopt;
  if (is_copied) std::copy_n(bytes.data(), count, taken.data());
  return taken;
}

void Stream::Listen(ReadSpace& space, ReadListener on_read, StatusListener on_written) {
  read_space_ = &space;
  on_read_ = std::move(on_read);
  on_written_ = std::move(on_written);
}

int Stream::fd() {
  int fd = -1;
  const int status = uv_fileno(uv_handle(), &fd);
  return status < 0 ? status : fd;
}

int Stream::StartReading() {
  if (read_space_ == nullptr) return UV_EINVAL;
  return uv_read_start(
      uv_stream(),
      [](uv_handle_t* handle, std::size_t /*size*/, uv_buf_t* space) {
        *space = From<Stream>(handle).NextReadSpace();
      },
      [](uv_stream_t* handle, ssize_t count, const uv_buf_t* /*space*/) {
        From<Stream>(handle).OnRead(count);
      });
}

// libuv reads again for as long as each read fills its space, which would hang on a blocking
// descriptor. Offering no space ends that with UV_ENOBUFS, until the next poll.
uv_buf_t Stream::NextReadSpace() {
  if (is_shared_ && !IsReadable(fd())) return {};
  return read_space_->Offer(read_limit_);
}

void Stream::OnRead(ssize_t count) {
  if (count == 0 || (count == UV_ENOBUFS && is_shared_)) return;
  if (count < 0) {
    Emit(on_read_, static_cast<int>(count), std::nullopt);
    return;
  }
  std::optional<OwnedBytes> data = read_space_->Take(count);
  const int status = data ? 0 : UV_ENOMEM;
  Emit(on_read_, status, std::move(data));
}

std::int64_t Stream::Write(std::span<Chunk> chunks) {
  const std::vector<uv_buf_t> views = ViewAll(chunks, 0);
  if (views.empty()) return 0;
  std::size_t size = 0;
  for (const uv_buf_t& view : views) size += view.len;
  bytes_written_ += size;

  const int taken = uv_try_write(uv_stream(), views.data(), views.size());
  if (taken < 0 && taken != UV_EAGAIN) return taken;
  if (std::cmp_equal(taken, size)) return 0;
  if (const int status = Queue(chunks, std::max(taken, 0)); status < 0) return status;
  // libuv has tried again, and calls back even if that emptied the queue.
  return std::max<std::int64_t>(static_cast<std::int64_t>(uv_stream()->write_queue_size), 1);
}

int Stream::Queue(std::span<Chunk> chunks, std::size_t skipped) {
  auto request = std::make_unique<WriteRequest>();
  std::ranges::move(chunks, std::back_inserter(request->chunks));
  const std::vector<uv_buf_t> views = ViewAll(request->chunks, skipped);
  uv_write_t* const uv = &request->uv;
  const int status =
      uv_write(uv, uv_stream(), views.data(), views.size(), [](uv_write_t* done, int result) {
        auto& stream = From<Stream>(done->handle);
        NotePendingPhase(*done->handle);
        delete static_cast<WriteRequest*>(done->data);
        stream.Emit(stream.on_written_, result);
      });
  if (status == 0) uv->data = request.release();
  return status;
}

int Stream::Shutdown(StatusListener on_done) {
  auto request = std::make_unique<Request<uv_shutdown_t>>(std::move(on_done));
  const int status = uv_shutdown(&request->uv, uv_stream(), Request<uv_shutdown_t>::Finish);
  return Request<uv_shutdown_t>::Keep(std::move(request), status, true);
}

int Stream::Connect(StatusListener on_done,
                    const std::function<int(uv_connect_t*, uv_connect_cb)>& start) {
  // libuv would forget a request that is under way.
  if (uv_stream()->connect_req != nullptr) return UV_EALREADY;
  auto request = std::make_unique<Request<uv_connect_t>>(std::move(on_done));
  const int status = start(&request->uv, Request<uv_connect_t>::Finish);
  return Request<uv_connect_t>::Keep(std::move(request), status, IsInPendingQueue(*uv_stream()));
}

int Stream::Serve(int backlog, StatusListener on_connection) {
  on_connection_ = std::move(on_connection);
  return uv_listen(uv_stream(), backlog, [](uv_stream_t* handle, int status) {
    auto& server = From<Stream>(handle);
    server.Emit(server.on_connection_, status);
  });
}

}  // namespace gyre
