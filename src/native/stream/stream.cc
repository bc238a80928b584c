#include "src/native/stream/stream.h"

#include <poll.h>

#include <algorithm>
#include <array>
#include <memory>

#include "src/engine/text.h"
#include "src/native/stream/pending.h"

namespace gyre {
namespace {

constexpr std::size_t kShortWrite = 8192;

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

// Joins the pieces in `space`, and returns their size. Empty if they might not fit.
std::optional<std::size_t> Join(v8::Isolate* isolate, std::span<const Piece> pieces,
                                MutableBytes space) {
  std::size_t size = 0;
  for (const Piece piece : pieces) {
    const MutableBytes rest = space.subspan(size);
    if (piece.value->IsString()) {
      const auto text = piece.value.As<v8::String>();
      // No UTF-16 unit takes more than three bytes.
      if (static_cast<std::size_t>(text->Length()) * 3 > rest.size()) return std::nullopt;
      size += WriteString(isolate, text, Encoding::kUtf8, rest);
    } else {
      const auto view = piece.value.As<v8::ArrayBufferView>();
      if (view->ByteLength() > rest.size()) return std::nullopt;
      size += view->CopyContents(rest.data(), rest.size());
    }
  }
  return size;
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

Chunk Chunk::Of(v8::Isolate* isolate, Piece piece) {
  if (std::optional<PinnedBytes> pinned = Js<PinnedBytes>::From(isolate, piece.value)) {
    return {.text = {}, .pinned = *std::move(pinned)};
  }
  return {.text = ToUtf8(isolate, piece.value.As<v8::String>()), .pinned = {}};
}

uv_buf_t ReadSpace::Offer(std::size_t size) {
  if (bytes.size() == 0 && !bytes.Resize(kSize)) return {};
  return {.base = bytes.data(), .len = size};
}

bool ReadSpace::Show(std::size_t count) const {
  if (count > window.bytes.size()) return false;
  std::copy_n(bytes.data(), count, window.bytes.data());
  return true;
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
  if (count < 0 || read_space_->Show(count)) {
    Emit(on_read_, static_cast<int>(count), std::nullopt);
    return;
  }
  std::optional<OwnedBytes> data = read_space_->Take(count);
  const int status = data ? static_cast<int>(count) : UV_ENOMEM;
  Emit(on_read_, status, std::move(data));
}

// `keep` gives the same bytes as chunks, and is called only if some of them must wait.
template <class Keep>
std::int64_t Stream::Send(std::span<const uv_buf_t> views, const Keep& keep) {
  std::size_t size = 0;
  for (const uv_buf_t& view : views) size += view.len;
  if (size == 0) return 0;
  bytes_written_ += size;

  const int taken = uv_try_write(uv_stream(), views.data(), views.size());
  if (taken < 0 && taken != UV_EAGAIN) return taken;
  if (std::cmp_equal(taken, size)) return 0;
  if (const int status = Queue(keep(), std::max(taken, 0)); status < 0) return status;
  // libuv has tried again, and calls back even if that emptied the queue.
  return std::max<std::int64_t>(static_cast<std::int64_t>(uv_stream()->write_queue_size), 1);
}

std::int64_t Stream::Write(v8::Isolate* isolate, std::span<const Piece> pieces) {
  // A short write, which the kernel nearly always takes whole, allocates and pins nothing.
  std::array<char, kShortWrite> space;  // NOLINT(*-member-init): only what `Join` fills is read.
  if (const std::optional<std::size_t> size = Join(isolate, pieces, space)) {
    const uv_buf_t view{.base = space.data(), .len = *size};
    return Send({&view, 1}, [&] {
      return std::vector<Chunk>{{.text = std::string(view.base, view.len), .pinned = {}}};
    });
  }
  std::vector<Chunk> chunks;
  chunks.reserve(pieces.size());
  for (const Piece piece : pieces) chunks.push_back(Chunk::Of(isolate, piece));
  return Send(ViewAll(chunks, 0), [&] { return std::move(chunks); });
}

int Stream::Queue(std::vector<Chunk> chunks, std::size_t skipped) {
  auto request = std::make_unique<WriteRequest>();
  request->chunks = std::move(chunks);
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
