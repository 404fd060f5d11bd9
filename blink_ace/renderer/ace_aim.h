#ifndef ACE_BLINK_ACE_RENDERER_ACE_AIM_H_
#define ACE_BLINK_ACE_RENDERER_ACE_AIM_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "base/memory/stack_allocated.h"
#include "third_party/blink/renderer/platform/heap/collection_support/heap_vector.h"
#include "third_party/blink/renderer/platform/heap/member.h"
#include "third_party/blink/renderer/platform/wtf/text/wtf_string.h"
#include "third_party/blink/renderer/platform/wtf/vector.h"
#include "ui/gfx/geometry/point_f.h"
#include "ui/gfx/geometry/rect_f.h"

namespace blink {

class AceWatch;
class Document;
class HTMLFrameOwnerElement;
class Node;

// The core's `Placement`.
enum class AcePlacement : uint8_t { kStay, kCenter, kEnd, kStart };

// Finds where the pointer reaches a planned node, by real hit tests. Points are
// in the pixels of the local root frame.
class AceAim {
  STACK_ALLOCATED();

 public:
  AceAim(const AceWatch& watch, bool is_goal);
  ~AceAim();

  // At most `count` points.
  Vector<gfx::PointF> Find(wtf_size_t count, AcePlacement placement);
  bool Reaches(const gfx::PointF& point);
  // Around all of the node's surfaces, if any has a box.
  std::optional<gfx::RectF> Bounds() const;
  // Why nothing was found.
  String Refusal() const;

 private:
  Vector<gfx::PointF> ExposedPoints(Node& surface, wtf_size_t count);
  HeapVector<Member<Node>> Surfaces() const;

  Document& document_;
  const AceWatch& watch_;
  const bool is_goal_;
  // The first thing that was hit in place of the node.
  std::vector<uint32_t> cover_;
};

// Scrolls as a user could.
void AceScroll(Node& node, AcePlacement placement);
// Scrolls `node` to the middle if none of it is in view, and tells whether it
// did.
bool AceShow(Node& node);

// Where a point of the owner's frame lies, unless something covers it.
std::optional<gfx::PointF> AceExpose(HTMLFrameOwnerElement& owner,
                                     const gfx::PointF& point);

// The keys of the node and of its ancestors in the flat tree.
std::vector<uint32_t> AcePathOf(Node* node);

}  // namespace blink

#endif  // ACE_BLINK_ACE_RENDERER_ACE_AIM_H_
