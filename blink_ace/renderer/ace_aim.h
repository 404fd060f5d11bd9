#ifndef ACE_BLINK_ACE_RENDERER_ACE_AIM_H_
#define ACE_BLINK_ACE_RENDERER_ACE_AIM_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "base/memory/stack_allocated.h"
#include "third_party/blink/renderer/platform/wtf/text/wtf_string.h"
#include "third_party/blink/renderer/platform/wtf/vector.h"
#include "ui/gfx/geometry/point_f.h"

namespace blink {

class AceWatch;
class Document;
class HTMLFrameOwnerElement;
class Node;

// Finds where the pointer reaches a planned target, by real hit tests. Points
// are in the pixels of the local root frame.
class AceAim {
  STACK_ALLOCATED();

 public:
  AceAim(Document& document, const AceWatch& watch)
      : document_(document), watch_(watch) {}

  // At most `count` points, scrolling only if there is none or `recenter`.
  Vector<gfx::PointF> Find(wtf_size_t count, bool recenter);
  bool Reaches(const gfx::PointF& point);
  // Why nothing was found.
  String Refusal() const;

 private:
  Vector<gfx::PointF> ExposedPoints(Node& surface, wtf_size_t count);

  Document& document_;
  const AceWatch& watch_;
  // The first thing that was hit in place of the target.
  std::vector<uint32_t> cover_;
};

// Scrolls `node` to the middle, as a user could.
void AceReveal(Node& node);

// Where a point of the owner's frame lies, unless something covers it.
std::optional<gfx::PointF> AceExpose(HTMLFrameOwnerElement& owner,
                                     const gfx::PointF& point);

}  // namespace blink

#endif  // ACE_BLINK_ACE_RENDERER_ACE_AIM_H_
