#ifndef ACE_BLINK_ACE_COMMON_ACE_FFI_H_
#define ACE_BLINK_ACE_COMMON_ACE_FFI_H_

#include <cstdint>
#include <string_view>

#include "ace/rust_core/src/ffi/mod.rs.h"
#include "base/containers/span.h"
#include "third_party/rust/cxx/v1/cxx.h"

// Views of C++ data for the Rust core, and of its answers for C++.
namespace ace {

template <typename Container>
auto Slice(const Container& items) {
  return rust::Slice<const typename Container::value_type>(items.data(),
                                                           items.size());
}

inline rust::Slice<const uint8_t> Bytes(std::string_view text) {
  return Slice(base::as_byte_span(text));
}

inline std::string_view View(const rust::String& text) {
  return std::string_view(text.data(), text.size());
}

}  // namespace ace

#endif  // ACE_BLINK_ACE_COMMON_ACE_FFI_H_
