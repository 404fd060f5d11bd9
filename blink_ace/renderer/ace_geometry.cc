#include "ace/blink_ace/renderer/ace_geometry.h"

#include "third_party/blink/renderer/core/frame/local_frame.h"
#include "third_party/blink/renderer/core/frame/local_frame_view.h"
#include "third_party/blink/renderer/core/layout/layout_inline.h"
#include "third_party/blink/renderer/core/layout/layout_text.h"
#include "third_party/blink/renderer/core/layout/layout_view.h"
#include "third_party/blink/renderer/core/paint/paint_layer.h"
#include "third_party/blink/renderer/core/paint/paint_layer_paint_order_iterator.h"
#include "third_party/blink/renderer/core/paint/paint_layer_scrollable_area.h"

namespace blink {

AceGeometry::AceGeometry(const LayoutView& view)
    : zoom_(view.GetFrame()->LayoutZoomFactor()),
      scroll_offset_(view.GetScrollableArea()->GetScrollOffset()) {
  origins_[&view] = gfx::Vector2dF();
  NumberLayers(*view.Layer());
}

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

std::optional<gfx::Vector2dF> AceGeometry::Origin(const LayoutObject& object) {
  if (!object.IsText()) {
    if (const auto known = origins_.find(&object); known != origins_.end()) {
      return known->second;
    }
  }
  const LayoutObject* container = object.Container();
  std::optional<gfx::Vector2dF> origin;
  if (!container || object.IsSVGChild()) {
    return origin;
  }
  if (object.IsFixedPositioned() ||
      object.ShouldUseTransformFromContainer(container)) {
    const gfx::Transform transform = object.LocalToAbsoluteTransform();
    if (transform.IsIdentityOr2dTranslation()) {
      origin = transform.To2dTranslation();
    }
  } else if ((origin = Origin(*container))) {
    // The walk is top-down, so only anonymous boxes make this recurse.
    *origin += gfx::Vector2dF(object.OffsetFromContainer(container));
  }
  if (!object.IsText()) {
    origins_[&object] = origin;
  }
  return origin;
}

// Recurses as deep as Blink's own painting does.
void AceGeometry::NumberLayers(const PaintLayer& layer) {
  const auto number_children = [&](PaintLayerIteration which) {
    PaintLayerPaintOrderIterator children(&layer, which);
    while (const PaintLayer* child = children.Next()) {
      NumberLayers(*child);
    }
  };
  PaintOrder order;
  order.background = ++last_order_;
  number_children(kNegativeZOrderChildren);
  order.content = ++last_order_;
  if (layer.IsSelfPaintingLayer()) {
    orders_[&layer] = order;
  }
  number_children(kNormalFlowAndPositiveZOrderChildren);
}

}  // namespace blink
