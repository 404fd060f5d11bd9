#ifndef ACE_BLINK_ACE_RENDERER_ACE_FLAGS_H_
#define ACE_BLINK_ACE_RENDERER_ACE_FLAGS_H_

#include <cstdint>

#include "ace/rust_core/src/scene/records.rs.h"

namespace blink {

class ComputedStyle;
class Element;
class LayoutObject;
class LayoutText;

inline constexpr uint64_t kAceListenerFlags =
    static_cast<uint64_t>(ace::Flag::Listener) |
    static_cast<uint64_t>(ace::Flag::WheelListener) |
    static_cast<uint64_t>(ace::Flag::DropListener);

// The flags of a scene's record. records.rs says what each one means.
class AceFlags {
 public:
  void Set(ace::Flag flag, bool on = true) {
    bits_ |= on ? static_cast<uint64_t>(flag) : 0;
  }
  bool Has(ace::Flag flag) const { return bits_ & static_cast<uint64_t>(flag); }
  uint64_t bits() const { return bits_; }

  void AddText(const LayoutText& text);
  // What needs no style.
  void AddState(Element& element);
  void AddListeners(const Element& element);
  void AddAnimation(const Element& element);
  // For an element with a box, or with `display: contents`.
  void AddStyle(Element& element, const ComputedStyle& style);
  void AddBox(const LayoutObject& object);

 private:
  uint64_t bits_ = 0;
};

}  // namespace blink

#endif  // ACE_BLINK_ACE_RENDERER_ACE_FLAGS_H_
