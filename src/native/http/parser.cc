// The only file that includes Beast. Its parser does the grammar and the framing; what is added
// here refuses the messages that it allows but that two programs could read differently.

#include "src/native/http/parser.h"

#include <algorithm>
#include <array>
#include <boost/beast/http/basic_parser.hpp>
#include <functional>
#include <optional>
#include <string>
#include <utility>

namespace gyre::http {
namespace {

namespace beast = boost::beast;
using beast::error_code;
using beast::http::error;
using beast::http::field;
using Text = beast::string_view;

constexpr auto kMethods = std::to_array<std::string_view>({
    "ACL",       "BIND",      "CHECKOUT", "CONNECT",  "COPY",   "DELETE",     "GET",
    "HEAD",      "LINK",      "LOCK",     "M-SEARCH", "MERGE",  "MKACTIVITY", "MKCALENDAR",
    "MKCOL",     "MOVE",      "NOTIFY",   "OPTIONS",  "PATCH",  "POST",       "PROPFIND",
    "PROPPATCH", "PURGE",     "PUT",      "QUERY",    "REBIND", "REPORT",     "SEARCH",
    "SOURCE",    "SUBSCRIBE", "TRACE",    "UNBIND",   "UNLINK", "UNLOCK",     "UNSUBSCRIBE",
});

// Any that a later Beast lists after this one count as unknown.
constexpr field kLastField = field::x_xss_protection;
static_assert(std::to_underlying(kLastField) < 32 * 32);

constexpr std::size_t kChunkLineLimit = 16384;
// The part of a line that the head's limit does not count: a method, a version and separators.
constexpr std::size_t kLineOverhead = 32;
constexpr std::size_t kFieldOverhead = 4;

bool IsControl(unsigned char byte) { return (byte < ' ' && byte != '\t') || byte == 0x7f; }
bool IsDigit(char byte) { return byte >= '0' && byte <= '9'; }

bool IsTarget(std::string_view target, bool is_connect) {
  if (std::ranges::any_of(target, [](unsigned char byte) { return byte > 0x7f; })) return false;
  return target[0] == '/' || target[0] == '*' || is_connect || target.contains("://");
}

// Whether more bytes could make a start line of these, so that another protocol fails at once.
bool CouldStartMessage(std::string_view input, bool is_request) {
  const auto agrees = [&](std::string_view word) {
    return word.starts_with(input.substr(0, word.size()));
  };
  return is_request ? std::ranges::any_of(kMethods, agrees) : agrees("HTTP/");
}

template <bool kIsRequest>
class Message final : public beast::http::basic_parser<kIsRequest> {
 public:
  Message(const ParserOptions& options, std::string& text) : options_(options), text_(text) {
    this->body_limit(boost::none);
    this->skip(options.skips_body);
    StartFields();
  }

  Step Read(std::string_view input) {
    input_ = input;
    step_ = {};
    error_code status;
    while (!status && step_.findings == 0 && step_.consumed < input.size()) {
      const std::string_view rest = input.substr(step_.consumed);
      step_.consumed += this->put(boost::asio::const_buffer(rest.data(), rest.size()), status);
    }
    if (status == error::need_more) status = CheckUnfinished(input.substr(step_.consumed));
    if (status && !has_start_line_ && !CouldStartMessage(input, kIsRequest)) status = kForeign;
    if (status) {
      text_ = status.message();
      step_.findings = kFailure;
    }
    if ((step_.findings & kBody) == 0 && step_.findings != 0) step_.text = text_;
    return step_;
  }

 private:
  static constexpr error kForeign = kIsRequest ? error::bad_method : error::bad_version;

  // Our own count is the limit. Beast's includes white space, and only bounds that.
  void StartFields() {
    counted_ = 0;
    this->header_limit((options_.head_limit * 4) + kLineOverhead);
  }

  error_code CheckUnfinished(std::string_view rest) {
    if (!has_start_line_ && !CouldStartMessage(rest, kIsRequest)) return kForeign;
    if (this->is_header_done() && !is_in_trailers_) {
      return rest.size() > kChunkLineLimit ? error::buffer_overflow : error_code();
    }
    const std::size_t overhead = has_start_line_ ? kFieldOverhead : kLineOverhead;
    const bool is_over = counted_ + rest.size() > options_.head_limit + overhead;
    return is_over ? error::header_limit : error_code();
  }

  void Count(std::size_t size, error_code& status) {
    counted_ += size;
    if (counted_ >= options_.head_limit) status = error::header_limit;
  }

  void Start(int code, Text text, int version, error_code& status) {
    has_start_line_ = true;
    code_ = code;
    if (version == 11) traits_ |= kVersion11;
    text_.assign(text);
    Count(text.size(), status);
  }

  // Beast joins the lines of a folded value in a buffer of its own, unless the first is blank.
  [[nodiscard]] bool IsFolded(Text name, Text value) const {
    const std::less<> is_before;
    if (is_before(value.data(), input_.data())) return true;
    if (is_before(input_.data() + input_.size(), value.data())) return true;
    return std::string_view(name.end(), value.data()).contains('\n');
  }

  void AddField(field known, Text name, Text value, error_code& status) {
    if (!options_.is_lenient && IsFolded(name, value)) status = error::bad_obs_fold;
    Count(name.size() + value.size(), status);
    const unsigned id = known <= kLastField ? std::to_underlying(known) : 0U;
    const std::size_t start = text_.size();
    const std::size_t size = start + name.size() + value.size() + kFieldOverhead;
    text_.resize_and_overwrite(size, [&](char* text, std::size_t /*size*/) {
      char* next = text + start;
      *next++ = '\n';
      *next++ = static_cast<char>('@' + (id >> 5U));
      *next++ = static_cast<char>('@' + (id & 31U));
      next = std::ranges::copy(name, next).out;
      *next++ = '\n';
      return std::ranges::copy(value, next).out - text;
    });
  }

  error_code CheckLength(Text value) {
    const bool is_repeated = std::exchange(has_length_, true);
    if (has_coding_) return error::bad_content_length;
    if (options_.is_lenient) return {};
    if (is_repeated) return error::multiple_content_length;
    return std::ranges::all_of(value, IsDigit) ? error_code() : error::bad_content_length;
  }

  error_code CheckCoding(Text value) {
    has_coding_ = true;
    const bool is_list = !value.empty() && !value.ends_with(',') &&
                         beast::http::validate_list(beast::http::opt_token_list(value));
    return is_list ? error_code() : error::bad_transfer_encoding;
  }

  void on_request_impl(beast::http::verb verb, Text method, Text target, int version,
                       error_code& status) override {
    const auto* const found = std::ranges::lower_bound(kMethods, std::string_view(method));
    if (found == kMethods.end() || *found != std::string_view(method)) {
      status = error::bad_method;
    } else if (!IsTarget(target, verb == beast::http::verb::connect)) {
      status = error::bad_target;
    } else {
      Start(static_cast<int>(found - kMethods.begin()), target, version, status);
    }
  }

  void on_response_impl(int code, Text reason, int version, error_code& status) override {
    Start(code, reason, version, status);
  }

  void on_field_impl(field known, Text name, Text value, error_code& status) override {
    ++field_count_;
    if (known == field::host) traits_ |= kHasHost;
    if (known == field::expect) traits_ |= kHasExpect;
    if (known == field::upgrade) names_protocol_ = true;
    if (known == field::content_length) status = CheckLength(value);
    if (known == field::transfer_encoding) status = CheckCoding(value);
    AddField(known, name, value, status);
  }

  void on_trailer_field_impl(field known, Text name, Text value, error_code& status) override {
    AddField(known, name, value, status);
  }

  void on_header_impl(error_code& status) override {
    if (kIsRequest && has_coding_ && !this->chunked() && !options_.is_lenient) {
      status = error::bad_transfer_encoding;
    }
    if (this->keep_alive()) traits_ |= kKeepAlive;
    if (this->upgrade() && names_protocol_) traits_ |= kUpgrade;
    if (this->need_eof()) traits_ |= kEndsAtClose;
    if (has_length_ || has_coding_) traits_ |= kHasFraming;
    step_.findings = kHead | traits_;
    step_.code = code_;
    step_.size = field_count_;
  }

  void on_body_init_impl(const boost::optional<std::uint64_t>& /*length*/,
                         error_code& /*status*/) override {}

  std::size_t on_body_impl(Text body, error_code& /*status*/) override {
    step_.findings = kBody;
    step_.size = body.size();
    return body.size();
  }

  void on_chunk_header_impl(std::uint64_t size, Text extensions, error_code& status) override {
    if (std::ranges::any_of(extensions, IsControl)) status = error::bad_chunk_extension;
    if (extensions.size() > kChunkLineLimit) status = error::buffer_overflow;
    if (size > 0) return;
    is_in_trailers_ = true;
    text_.clear();
    StartFields();
  }

  std::size_t on_chunk_body_impl(std::uint64_t /*left*/, Text body, error_code& status) override {
    return on_body_impl(body, status);
  }

  void on_finish_impl(error_code& /*status*/) override { step_.findings |= kEnd; }

  const ParserOptions& options_;
  std::string& text_;
  std::string_view input_;
  Step step_;
  std::size_t counted_ = 0;
  std::size_t field_count_ = 0;
  std::uint32_t traits_ = 0;
  int code_ = 0;
  bool has_start_line_ = false;
  bool has_length_ = false;
  bool has_coding_ = false;
  bool names_protocol_ = false;
  bool is_in_trailers_ = false;
};

template <bool kIsRequest>
class MessageSequence final : public Parser {
 public:
  explicit MessageSequence(const ParserOptions& options) : options_(options) {}

  Step Read(std::string_view input) override {
    std::size_t blank = 0;
    if (!message_) {
      blank = std::min(input.find_first_not_of("\r\n"), input.size());
      if (blank == input.size()) return {.consumed = blank, .text = {}};
      message_.emplace(options_, text_);
    }
    Step step = message_->Read(input.substr(blank));
    step.consumed += blank;
    if ((step.findings & (kEnd | kFailure)) != 0) message_.reset();
    return step;
  }

 private:
  ParserOptions options_;
  std::string text_;
  std::optional<Message<kIsRequest>> message_;
};

}  // namespace

std::unique_ptr<Parser> Parser::Make(const ParserOptions& options) {
  // Four times this fits Beast's limit, and the text of such a head fits a string.
  constexpr std::uint32_t kLargestHead = 1U << 27U;
  ParserOptions bounded = options;
  bounded.head_limit = std::min(options.head_limit, kLargestHead);
  if (options.reads_requests) return std::make_unique<MessageSequence<true>>(bounded);
  return std::make_unique<MessageSequence<false>>(bounded);
}

std::span<const std::string_view> Methods() { return kMethods; }

std::vector<std::string_view> FieldNames() {
  std::vector<std::string_view> names;
  for (unsigned id = 0; id <= std::to_underlying(kLastField); ++id) {
    names.emplace_back(beast::http::to_string(static_cast<field>(id)));
  }
  return names;
}

}  // namespace gyre::http
