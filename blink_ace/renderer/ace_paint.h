#ifndef ACE_BLINK_ACE_RENDERER_ACE_PAINT_H_
#define ACE_BLINK_ACE_RENDERER_ACE_PAINT_H_

#include "ace/rust_core/src/scene/records.rs.h"

namespace blink {

class LayoutObject;
class LayoutText;
class LayoutView;

// These add to a record how its node is painted, so that the core can tell
// whether a text stands out from what is behind it.
void AceAddInk(const LayoutText& text, ace::Record& record);
void AceAddGround(const LayoutObject& box, ace::Record& record);
void AceAddPageGround(const LayoutView& view, ace::Record& record);

}  // namespace blink

#endif  // ACE_BLINK_ACE_RENDERER_ACE_PAINT_H_
