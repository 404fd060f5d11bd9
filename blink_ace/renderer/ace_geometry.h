#ifndef ACE_BLINK_ACE_RENDERER_ACE_GEOMETRY_H_
#define ACE_BLINK_ACE_RENDERER_ACE_GEOMETRY_H_

#include <optional>

#include "ace/rust_core/src/scene/records.rs.h"
#include "base/memory/stack_allocated.h"
#include "third_party/abseil-cpp/absl/container/flat_hash_map.h"
#include "ui/gfx/geometry/rect_f.h"
#include "ui/gfx/geometry/vector2d_f.h"

namespace blink {

class LayoutBox;
class LayoutObject;
class LayoutView;
class PaintLayer;

// Where the boxes of one laid-out document are, in CSS pixels from its origin,
// and in which order its layers are painted.
class AceGeometry {
  STACK_ALLOCATED();

 public:
  struct PaintOrder {
    uint32_t background = 0;
    uint32_t content = 0;
  };

  // By the address of each layer.
  using Orders = absl::flat_hash_map<const void*, PaintOrder>;

  // Fills `orders`.
  AceGeometry(const LayoutView& view, Orders& orders);
  ~AceGeometry();

  ace::Rect Bounds(const LayoutObject& object);
  ace::Rect Map(const LayoutObject& object, const gfx::RectF& local);
  // For the view, or a box that clips its overflow.
  ace::Port Port(const LayoutBox& box);
  // Absent if an ancestor's layer paints `object`.
  std::optional<PaintOrder> OrderOf(const LayoutObject& object) const;

 private:
  // Absent if more than a translation lies between `object` and the view.
  std::optional<gfx::Vector2dF> Origin(const LayoutObject& object);
  void NumberLayers(const PaintLayer& layer);

  const float zoom_;
  const gfx::Vector2dF scroll_offset_;
  // Blink maps each box through all of its ancestors. Remembering the
  // containers' origins makes that one step.
  absl::flat_hash_map<const void*, std::optional<gfx::Vector2dF>> origins_;
  Orders& orders_;
  uint32_t last_order_ = 0;
};

}  // namespace blink

#endif  // ACE_BLINK_ACE_RENDERER_ACE_GEOMETRY_H_
