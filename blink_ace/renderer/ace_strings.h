#ifndef ACE_BLINK_ACE_RENDERER_ACE_STRINGS_H_
#define ACE_BLINK_ACE_RENDERER_ACE_STRINGS_H_

#include <string>
#include <string_view>

#include "ace/blink_ace/common/ace_ffi.h"
#include "ace/rust_core/src/scene/records.rs.h"
#include "third_party/abseil-cpp/absl/container/flat_hash_map.h"
#include "third_party/blink/renderer/platform/wtf/text/atomic_string.h"
#include "third_party/blink/renderer/platform/wtf/text/wtf_string.h"

namespace blink {

inline String AceString(const rust::String& text) {
  // Mojo refuses a null string.
  return text.empty() ? g_empty_string : String::FromUtf8(ace::View(text));
}

// A scene's one buffer of UTF-8.
class AceStrings {
 public:
  AceStrings();
  ~AceStrings();

  // Stores at most `limit` code units.
  ace::Span Add(const String& text, size_t limit) {
    const size_t start = buffer_.size();
    const StringView kept(
        text, 0,
        static_cast<wtf_size_t>(std::min<size_t>(text.length(), limit)));
    if (!text.empty() && text.Is8Bit() && text.ContainsOnlyAsciiOrEmpty()) {
      buffer_.append(base::as_string_view(kept.Span8()));
    } else if (!text.empty()) {
      buffer_.append(kept.Utf8(Utf8ConversionMode::kStrictReplacingErrors));
    }
    return {static_cast<uint32_t>(start),
            static_cast<uint32_t>(buffer_.size() - start)};
  }

  // For the names of tags and attributes, and classes, which repeat. The
  // string must live until `Restart`.
  ace::Span Intern(const AtomicString& name, size_t limit) {
    const auto [entry, is_new] = interned_.try_emplace(name.Impl());
    if (is_new) {
      entry->second = Add(name, limit);
    }
    return entry->second;
  }

  ace::Span AddLiteral(std::string_view text) {
    buffer_.append(text);
    return {static_cast<uint32_t>(buffer_.size() - text.size()),
            static_cast<uint32_t>(text.size())};
  }

  // Goes on after the strings of `earlier`, which loses them, or else afresh.
  void Restart(AceStrings* earlier) {
    interned_.clear();
    buffer_.clear();
    if (earlier) {
      buffer_.swap(earlier->buffer_);
    }
  }

  std::string_view View() const { return buffer_; }

 private:
  std::string buffer_;
  absl::flat_hash_map<const void*, ace::Span> interned_;
};

}  // namespace blink

#endif  // ACE_BLINK_ACE_RENDERER_ACE_STRINGS_H_
