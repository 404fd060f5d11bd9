#include "ace/blink_ace/renderer/ace_aim.h"

#include "ace/blink_ace/renderer/ace_strings.h"
#include "ace/blink_ace/renderer/ace_watch.h"
#include "third_party/blink/public/mojom/scroll/scroll_into_view_params.mojom-blink.h"
#include "third_party/blink/renderer/core/display_lock/display_lock_context.h"
#include "third_party/blink/renderer/core/dom/document.h"
#include "third_party/blink/renderer/core/dom/dom_node_ids.h"
#include "third_party/blink/renderer/core/dom/flat_tree_traversal.h"
#include "third_party/blink/renderer/core/dom/layout_tree_builder_traversal.h"
#include "third_party/blink/renderer/core/frame/local_frame.h"
#include "third_party/blink/renderer/core/frame/local_frame_view.h"
#include "third_party/blink/renderer/core/frame/visual_viewport.h"
#include "third_party/blink/renderer/core/html/html_frame_owner_element.h"
#include "third_party/blink/renderer/core/input/event_handler.h"
#include "third_party/blink/renderer/core/layout/hit_test_location.h"
#include "third_party/blink/renderer/core/layout/hit_test_result.h"
#include "third_party/blink/renderer/core/layout/layout_view.h"
#include "third_party/blink/renderer/core/page/page.h"
#include "third_party/blink/renderer/core/scroll/scroll_alignment.h"
#include "third_party/blink/renderer/core/scroll/scroll_into_view_util.h"

namespace blink {

namespace {

constexpr size_t kMostBoxesOfContents = 8;

void UpdateLifecycle(Document& document) {
  document.View()->UpdateAllLifecyclePhasesExceptPaint(
      DocumentUpdateReason::kInspector);
}

// The node's own, or for `display: contents` those of its children.
HeapVector<Member<const LayoutObject>> LayoutObjectsOf(Node& root) {
  HeapVector<Member<const LayoutObject>> objects;
  for (Node* node = &root; node && objects.size() < kMostBoxesOfContents;) {
    if (const LayoutObject* object = node->GetLayoutObject()) {
      objects.push_back(object);
      node = FlatTreeTraversal::NextSkippingChildren(*node, &root);
    } else {
      node = node->IsPseudoElement() ? nullptr
                                     : FlatTreeTraversal::Next(*node, &root);
    }
  }
  return objects;
}

ace::Rect ToCore(gfx::RectF rect, float zoom) {
  rect.InvScale(zoom);
  return {rect.x(), rect.y(), rect.right(), rect.bottom()};
}

gfx::RectF Viewport(LocalFrame& root) {
  return root.IsOutermostMainFrame()
             ? root.GetPage()->GetVisualViewport().VisibleRect()
             : gfx::RectF(gfx::SizeF(root.View()->Size()));
}

// What the pointer would hit, or the frame that holds it, in `document`.
Node* HitTest(Document& document, const gfx::PointF& point) {
  LocalFrame& root = document.GetFrame()->LocalFrameRoot();
  Node* node = root.GetEventHandler()
                   .HitTestResultAtLocation(HitTestLocation(point))
                   .InnerPossiblyPseudoNode();
  while (node && node->GetDocument() != document) {
    node = node->GetDocument().LocalOwner();
  }
  return node;
}

}  // namespace

AceAim::AceAim(const AceWatch& watch, bool is_goal)
    : document_(watch.document()), watch_(watch), is_goal_(is_goal) {}

AceAim::~AceAim() = default;

HeapVector<Member<Node>> AceAim::Surfaces() const {
  HeapVector<Member<Node>> surfaces;
  for (const uint32_t key : watch_.core().Surfaces(is_goal_)) {
    Node* surface = DOMNodeIds::NodeForId(key);
    // The page may have moved it into another document.
    if (surface && surface->isConnected() && document_.IsActive() &&
        surface->GetDocument() == document_) {
      surfaces.push_back(surface);
    }
  }
  if (!surfaces.empty()) {
    UpdateLifecycle(document_);
  }
  return surfaces;
}

Vector<gfx::PointF> AceAim::Find(wtf_size_t count, AcePlacement placement) {
  for (Node* surface : Surfaces()) {
    AceScroll(*surface, placement);
    if (Vector<gfx::PointF> points = ExposedPoints(*surface, count);
        !points.empty()) {
      return points;
    }
  }
  return {};
}

std::optional<gfx::RectF> AceAim::Bounds() const {
  gfx::RectF bounds;
  for (Node* surface : Surfaces()) {
    for (const LayoutObject* object : LayoutObjectsOf(*surface)) {
      bounds.Union(
          object->AbsoluteBoundingBoxRectF(kTraverseDocumentBoundaries));
    }
  }
  return bounds.IsEmpty() ? std::nullopt : std::optional(bounds);
}

Vector<gfx::PointF> AceAim::ExposedPoints(Node& surface, wtf_size_t count) {
  LocalFrame& root = document_.GetFrame()->LocalFrameRoot();
  const float zoom = root.LayoutZoomFactor();
  std::vector<ace::Rect> boxes;
  for (const LayoutObject* object : LayoutObjectsOf(surface)) {
    Vector<gfx::QuadF> quads;
    object->AbsoluteQuads(quads, kTraverseDocumentBoundaries);
    for (const gfx::QuadF& quad : quads) {
      boxes.push_back(ToCore(quad.BoundingBox(), zoom));
    }
    // An element may have no size, and be clicked on what overflows it.
    if (object->IsBox() && !IsA<LayoutView>(object) &&
        object->SlowFirstChild()) {
      const PhysicalRect overflow =
          To<LayoutBox>(object)->ScrollableOverflowRect();
      boxes.push_back(ToCore(gfx::RectF(object->LocalToAbsoluteRect(
                                 overflow, kTraverseDocumentBoundaries)),
                             zoom));
    }
  }
  gfx::RectF viewport = Viewport(root);
  // A frame's own viewport may lie anywhere in the root's.
  if (surface.IsDocumentNode() && document_.GetFrame() != &root) {
    viewport = gfx::RectF(document_.View()->ConvertToRootFrame(
        gfx::Rect(document_.View()->Size())));
  }
  Vector<gfx::PointF> points;
  for (const ace::Point& candidate : watch_.core().Points(
           is_goal_, ace::Slice(boxes), ToCore(viewport, zoom))) {
    // Mouse events have whole coordinates.
    const gfx::PointF point(std::floor(candidate.x * zoom),
                            std::floor(candidate.y * zoom));
    if (points.size() < count && Reaches(point)) {
      points.push_back(point);
    }
  }
  return points;
}

bool AceAim::Reaches(const gfx::PointF& point) {
  if (!document_.IsActive()) {
    return false;
  }
  std::vector<uint32_t> path = AcePathOf(HitTest(document_, point));
  const bool reaches = watch_.core().Accepts(is_goal_, ace::Slice(path));
  if (!reaches && cover_.empty()) {
    cover_ = std::move(path);
  }
  return reaches;
}

String AceAim::Refusal() const {
  return AceString(watch_.Planned(is_goal_)
                       ? watch_.core().ObscuredBy(is_goal_, ace::Slice(cover_))
                       : ace::EncodeStale());
}

std::vector<uint32_t> AcePathOf(Node* node) {
  std::vector<uint32_t> path;
  for (; node; node = LayoutTreeBuilderTraversal::Parent(*node)) {
    if (const DOMNodeId key = DOMNodeIds::ExistingIdForNode(node)) {
      path.push_back(key);
    }
  }
  return path;
}

void AceScroll(Node& node, AcePlacement placement) {
  if (placement == AcePlacement::kStay) {
    return;
  }
  // Content that is skipped off screen has no size of its own until it is
  // activated.
  for (Node* above = &node; above;
       above = LayoutTreeBuilderTraversal::Parent(*above)) {
    auto* element = DynamicTo<Element>(above);
    DisplayLockContext* lock =
        element ? element->GetDisplayLockContext() : nullptr;
    if (lock && lock->IsAuto() &&
        lock->ShouldCommitForActivation(
            DisplayLockActivationReason::kScrollIntoView)) {
      lock->CommitForActivation(DisplayLockActivationReason::kScrollIntoView);
    }
  }
  UpdateLifecycle(node.GetDocument());
  const auto objects = LayoutObjectsOf(node);
  if (objects.empty()) {
    return;
  }
  auto params = scroll_into_view_util::CreateScrollIntoViewParams(
      ScrollAlignment::CenterIfNeeded(),
      placement == AcePlacement::kEnd     ? ScrollAlignment::BottomAlways()
      : placement == AcePlacement::kStart ? ScrollAlignment::TopAlways()
                                          : ScrollAlignment::CenterAlways(),
      mojom::blink::ScrollType::kUser);
  params->behavior = mojom::blink::ScrollBehavior::kInstant;
  scroll_into_view_util::ScrollRectToVisible(
      *objects[0],
      PhysicalRect::EnclosingRect(objects[0]->AbsoluteBoundingBoxRectF()),
      std::move(params));
  UpdateLifecycle(node.GetDocument());
}

bool AceShow(Node& node) {
  UpdateLifecycle(node.GetDocument());
  const auto objects = LayoutObjectsOf(node);
  const gfx::RectF viewport =
      Viewport(node.GetDocument().GetFrame()->LocalFrameRoot());
  const auto is_in_view = [&](const LayoutObject* object) {
    gfx::RectF box =
        object->AbsoluteBoundingBoxRectF(kTraverseDocumentBoundaries);
    return box.InclusiveIntersect(viewport);
  };
  if (objects.empty() ||
      std::any_of(objects.begin(), objects.end(), is_in_view)) {
    return false;
  }
  AceScroll(node, AcePlacement::kCenter);
  return true;
}

std::optional<gfx::PointF> AceExpose(HTMLFrameOwnerElement& owner,
                                     const gfx::PointF& point) {
  Document& document = owner.GetDocument();
  if (!document.IsActive()) {
    return std::nullopt;
  }
  UpdateLifecycle(document);
  const LayoutBox* box = owner.GetLayoutBox();
  if (!box) {
    return std::nullopt;
  }
  const gfx::PointF here = box->LocalToAbsolutePoint(
      point + gfx::Vector2dF(box->PhysicalContentBoxRect().offset),
      kTraverseDocumentBoundaries);
  const bool is_exposed =
      Viewport(document.GetFrame()->LocalFrameRoot()).Contains(here) &&
      HitTest(document, here) == &owner;
  return is_exposed ? std::optional(here) : std::nullopt;
}

}  // namespace blink
