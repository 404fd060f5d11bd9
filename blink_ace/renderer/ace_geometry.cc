#include "ace/blink_ace/renderer/ace_geometry.h"

#include <algorithm>
#include <cstddef>
#include <vector>

#include "third_party/abseil-cpp/absl/container/inlined_vector.h"
#include "third_party/blink/renderer/core/frame/local_frame.h"
#include "third_party/blink/renderer/core/frame/local_frame_view.h"
#include "third_party/blink/renderer/core/layout/layout_inline.h"
#include "third_party/blink/renderer/core/layout/layout_text.h"
#include "third_party/blink/renderer/core/layout/layout_view.h"
#include "third_party/blink/renderer/core/paint/paint_layer.h"
#include "third_party/blink/renderer/core/paint/paint_layer_paint_order_iterator.h"
#include "third_party/blink/renderer/core/paint/paint_layer_scrollable_area.h"

namespace blink {

AceGeometry::AceGeometry(const LayoutView& view, Orders& orders)
    : zoom_(view.GetFrame()->LayoutZoomFactor()),
      scroll_offset_(view.GetScrollableArea()->GetScrollOffset()),
      orders_(orders) {
  orders_.clear();
  origins_[&view] = gfx::Vector2dF();
  NumberLayers(*view.Layer());
}

AceGeometry::~AceGeometry() = default;

ace::Rect AceGeometry::Bounds(const LayoutObject& object) {
  if (object.IsSVGChild()) {
    return Map(*object.View(), object.AbsoluteBoundingBoxRectF());
  }
  PhysicalRect local;
  if (const auto* text = DynamicTo<LayoutText>(object)) {
    local = text->PhysicalLinesBoundingBox();
  } else if (const auto* box = DynamicTo<LayoutBox>(object)) {
    local = box->PhysicalBorderBoxRect();
    if (box->PhysicalFragmentCount() > 1) {
      return Map(*object.View(), object.AbsoluteBoundingBoxRectF());
    }
  } else if (const auto* inline_box = DynamicTo<LayoutInline>(object)) {
    local = inline_box->PhysicalLinesBoundingBox();
  }
  // Within columns a line's place depends on the fragment that it is in.
  if (object.IsInsideMulticol() && !object.IsBox()) {
    return Map(*object.View(), object.AbsoluteBoundingBoxRectF());
  }
  return Map(object, gfx::RectF(local));
}

ace::Rect AceGeometry::Map(const LayoutObject& object,
                           const gfx::RectF& local) {
  const std::optional<gfx::Vector2dF> origin = Origin(object);
  gfx::RectF rect =
      origin ? local + *origin
             : object.LocalToAbsoluteQuad(gfx::QuadF(local)).BoundingBox();
  rect += scroll_offset_;
  return {rect.x() / zoom_, rect.y() / zoom_, rect.right() / zoom_,
          rect.bottom() / zoom_};
}

ace::Port AceGeometry::Port(const LayoutBox& box) {
  const gfx::RectF local(box.OverflowClipRect(PhysicalOffset()));
  const OverflowClipAxes axes =
      IsA<LayoutView>(box) ? kOverflowClipBothAxis : box.GetOverflowClipAxes();
  ace::Port port = {};
  port.rect = Map(box, local);
  port.clips_x = axes & kOverflowClipX;
  port.clips_y = axes & kOverflowClipY;
  const ScrollableArea* area = box.GetScrollableArea();
  if (!area || local.IsEmpty()) {
    return port;
  }
  const ScrollOffset back =
      area->GetScrollOffset() - area->MinimumScrollOffset();
  const ScrollOffset on = area->MaximumScrollOffset() - area->GetScrollOffset();
  if (area->UserInputScrollable(kHorizontalScrollbar)) {
    const float scale = (port.rect.right - port.rect.left) / local.width();
    port.reach.left = back.x() * scale;
    port.reach.right = on.x() * scale;
  }
  if (area->UserInputScrollable(kVerticalScrollbar)) {
    const float scale = (port.rect.bottom - port.rect.top) / local.height();
    port.reach.up = back.y() * scale;
    port.reach.down = on.y() * scale;
  }
  return port;
}

std::optional<AceGeometry::PaintOrder> AceGeometry::OrderOf(
    const LayoutObject& object) const {
  if (!object.HasLayer()) {
    return std::nullopt;
  }
  const auto found = orders_.find(To<LayoutBoxModelObject>(object).Layer());
  return found == orders_.end() ? std::nullopt : std::optional(found->second);
}

// A loop, since a page chooses how many containers lie above a box.
std::optional<gfx::Vector2dF> AceGeometry::Origin(const LayoutObject& object) {
  // Each is placed by its offset from the next, and the last from `above`.
  absl::InlinedVector<UntracedMember<const LayoutObject>, 4> unplaced;
  std::optional<gfx::Vector2dF> origin;
  const LayoutObject* above = &object;
  while (true) {
    if (!above->IsText()) {
      if (const auto known = origins_.find(above); known != origins_.end()) {
        origin = known->second;
        break;
      }
    }
    const LayoutObject* container = above->Container();
    if (!container || above->IsSVGChild()) {
      break;
    }
    if (above->IsFixedPositioned() ||
        above->ShouldUseTransformFromContainer(container)) {
      const gfx::Transform transform = above->LocalToAbsoluteTransform();
      if (transform.IsIdentityOr2dTranslation()) {
        origin = transform.To2dTranslation();
      }
      origins_[above] = origin;
      break;
    }
    unplaced.emplace_back(above);
    above = container;
  }
  for (; !unplaced.empty(); unplaced.pop_back()) {
    const LayoutObject* inner = unplaced.back().Get();
    if (origin) {
      *origin += gfx::Vector2dF(inner->OffsetFromContainer(above));
    }
    if (!inner->IsText()) {
      origins_[inner] = origin;
    }
    above = inner;
  }
  return origin;
}

// A loop, since a page chooses how deep its layers nest.
void AceGeometry::NumberLayers(const PaintLayer& root) {
  // A layer is visited for its background, and again for its content.
  struct Visit {
    UntracedMember<const PaintLayer> layer;
    // Zero at the first visit.
    uint32_t background;
  };
  std::vector<Visit> pending;
  const auto queue_children = [&](const PaintLayer* layer,
                                  PaintLayerIteration which) {
    // Blink leaves the z-order lists below a display lock dirty.
    if (layer->GetLayoutObject().ChildPrePaintBlockedByDisplayLock()) {
      return;
    }
    const auto first = static_cast<std::ptrdiff_t>(pending.size());
    PaintLayerPaintOrderIterator children(layer, which);
    while (const PaintLayer* child = children.Next()) {
      pending.push_back(Visit{child, 0});
    }
    std::reverse(pending.begin() + first, pending.end());
  };
  pending.push_back(Visit{&root, 0});
  while (!pending.empty()) {
    const PaintLayer* layer = pending.back().layer.Get();
    const uint32_t background = pending.back().background;
    pending.pop_back();
    const uint32_t order = ++last_order_;
    if (!background) {
      pending.push_back(Visit{layer, order});
      queue_children(layer, kNegativeZOrderChildren);
      continue;
    }
    if (layer->IsSelfPaintingLayer()) {
      orders_[layer] = PaintOrder{background, order};
    }
    queue_children(layer, kNormalFlowAndPositiveZOrderChildren);
  }
}

}  // namespace blink
