#include "ace/blink_ace/renderer/ace_ops.h"

#include <utility>

#include "ace/blink_ace/renderer/ace_aim.h"
#include "ace/blink_ace/renderer/ace_gate.h"
#include "ace/blink_ace/renderer/ace_watch.h"
#include "base/functional/callback_helpers.h"
#include "third_party/blink/public/common/input/web_coalesced_input_event.h"
#include "third_party/blink/public/common/input/web_mouse_event.h"
#include "third_party/blink/renderer/core/dom/document.h"
#include "third_party/blink/renderer/core/frame/local_frame.h"
#include "third_party/blink/renderer/core/frame/local_frame_view.h"
#include "third_party/blink/renderer/core/frame/visual_viewport.h"
#include "third_party/blink/renderer/core/frame/web_frame_widget_impl.h"
#include "third_party/blink/renderer/core/frame/web_local_frame_impl.h"
#include "third_party/blink/renderer/core/layout/layout_box.h"
#include "third_party/blink/renderer/core/page/page.h"
#include "third_party/blink/renderer/core/paint/paint_layer_scrollable_area.h"
#include "ui/base/dragdrop/mojom/drag_drop_types.mojom-blink.h"

namespace blink {

using ace::OpKind;
using ace::OutcomeKind;

namespace {

WebFrameWidgetImpl* WidgetOf(Document& document) {
  LocalFrame* frame = document.IsActive() ? document.GetFrame() : nullptr;
  WebLocalFrameImpl* root =
      frame ? WebLocalFrameImpl::FromFrame(frame->LocalFrameRoot()) : nullptr;
  return root ? root->FrameWidgetImpl() : nullptr;
}

}  // namespace

AceOp::AceOp(AceWatch& watch,
             const ace::Op& op,
             const gfx::PointF& point,
             bool is_lead_up)
    : watch_(watch),
      document_(watch.document()),
      target_(watch.Planned(/*is_goal=*/false)),
      op_(op),
      point_(point),
      is_lead_up_(is_lead_up) {}

ace::Outcome AceOp::Of(OutcomeKind kind) {
  ace::Outcome outcome = {};
  outcome.kind = kind;
  return outcome;
}

std::optional<ace::Outcome> AceOp::Check() {
  watch_.CloseGate();
  const bool is_release = op_.kind == OpKind::Release;
  if (op_.kind == OpKind::Key || op_.kind == OpKind::ReplaceText ||
      op_.kind == OpKind::SelectRange || op_.kind == OpKind::Compose ||
      op_.kind == OpKind::Paste) {
    if (op_.follows) {
      watch_.TakeFocusAsHolder();
    }
    if (!watch_.HoldsFocus()) {
      return FocusLeft();
    }
  }
  // Keys go to the holder, and a release may only have to end a press.
  if (op_.kind == OpKind::Key || op_.kind == OpKind::Abandon ||
      (is_release && !op_.is_guarded)) {
    return std::nullopt;
  }
  if (!target_ && !is_release) {
    return Of(OutcomeKind::Gone);
  }
  const bool aims =
      is_release || op_.kind == OpKind::Press || op_.kind == OpKind::Hover;
  if (aims && !Aim() && !is_lead_up_) {
    return Of(OutcomeKind::Stopped);
  }
  return std::nullopt;
}

bool AceOp::Aim() {
  AceAim aim(watch_, /*is_goal=*/false);
  if (aim.Reaches(point_)) {
    return true;
  }
  // Another point of an inner process's frame may be covered in an outer one.
  if (!document_.GetFrame()->LocalFrameRoot().IsOutermostMainFrame()) {
    return false;
  }
  const Vector<gfx::PointF> points = aim.Find(1, AcePlacement::kStay);
  if (!points.empty()) {
    point_ = points[0];
  }
  return !points.empty();
}

ace::Outcome AceOp::Run() {
  DCHECK(document_.IsActive());
  switch (op_.kind) {
    case OpKind::Show:
      return Of(AceShow(*target_) ? OutcomeKind::Scrolled : OutcomeKind::Done);
    case OpKind::Reveal:
      AceScroll(*target_, AcePlacement::kCenter);
      return Of(OutcomeKind::Done);
    case OpKind::ScrollBy:
      return ScrollBy();
    case OpKind::Hover:
      SendMouse();
      return Of(OutcomeKind::Done);
    case OpKind::Release:
      if (!op_.count) {
        watch_.OpenGate().HoldClick();
      }
      SendMouse();
      return Of(OutcomeKind::Done);
    case OpKind::Abandon:
      if (op_.is_guarded) {
        // Nothing is planned in this document, so no press is let through.
        watch_.OpenGate().GuardPress(point_);
      } else {
        watch_.OpenGate().HoldClick();
      }
      return Of(OutcomeKind::Done);
    case OpKind::Press:
      return Press();
    case OpKind::Grab:
      // The browser process sends the press, and the gate tells what came of
      // it.
      watch_.OpenGate().GuardPress(point_);
      watch_.has_grabbed = true;
      return Of(OutcomeKind::Unseen);
    case OpKind::OfferFiles:
      watch_.OpenGate().GuardOffer(point_);
      return Of(OutcomeKind::Cancelled);
    case OpKind::Focus:
      return Focus();
    case OpKind::CaretToEnd:
      return CaretToEnd();
    case OpKind::Key:
      return Key();
    case OpKind::ReplaceText:
      return ReplaceText();
    case OpKind::SelectRange:
      return SelectRange();
    case OpKind::Compose:
      return Compose();
    case OpKind::Paste:
      return Paste();
    case OpKind::ReadValue:
      return ReadValue();
    case OpKind::PickValue:
      return PickValue();
    case OpKind::Commit:
      return Commit();
    case OpKind::Select:
      return Select();
    case OpKind::SetFiles:
      return SetFiles();
    case OpKind::None:
      break;
  }
  return Of(OutcomeKind::Gone);
}

void AceOp::EndDrag(AceWatch& watch) {
  WebFrameWidgetImpl* widget = WidgetOf(watch.document());
  if (std::exchange(watch.has_grabbed, false) && widget &&
      widget->DoingDragAndDrop()) {
    widget->DragSourceEndedAt({}, {}, ui::mojom::blink::DragOperation::kNone,
                              base::DoNothing());
  }
}

int AceOp::Modifiers() const {
  return WebInputEvent::kFromDebugger | (op_.alt ? WebInputEvent::kAltKey : 0) |
         (op_.control ? WebInputEvent::kControlKey : 0) |
         (op_.meta ? WebInputEvent::kMetaKey : 0) |
         (op_.shift ? WebInputEvent::kShiftKey : 0);
}

bool AceOp::Send(const WebInputEvent& event) {
  WebFrameWidgetImpl* widget = WidgetOf(document_);
  if (!widget || widget->DoingDragAndDrop()) {
    return false;
  }
  widget->HandleInputEvent(WebCoalescedInputEvent(event, ui::LatencyInfo()));
  return true;
}

bool AceOp::SendMouse() {
  using Button = WebPointerProperties::Button;
  using Type = WebInputEvent::Type;
  const LocalFrame& root = document_.GetFrame()->LocalFrameRoot();
  if (!root.View()) {
    return false;
  }
  // The widget undoes this, as it does for a real mouse.
  gfx::PointF position =
      point_ -
      root.GetPage()->GetVisualViewport().VisibleRect().OffsetFromOrigin();
  position.Scale(root.View()->InputEventsScaleFactor());
  const bool is_move = op_.kind == OpKind::Hover;
  const bool is_press = op_.kind == OpKind::Press;
  const int held = op_.is_secondary ? WebInputEvent::kRightButtonDown
                                    : WebInputEvent::kLeftButtonDown;
  WebMouseEvent event(is_move    ? Type::kMouseMove
                      : is_press ? Type::kMouseDown
                                 : Type::kMouseUp,
                      position, position,
                      is_move            ? Button::kNoButton
                      : op_.is_secondary ? Button::kRight
                                         : Button::kLeft,
                      op_.count, (is_press ? held : 0) | Modifiers(),
                      base::TimeTicks::Now());
  event.pointer_type = WebPointerProperties::PointerType::kMouse;
  return Send(event);
}

ace::Outcome AceOp::Press() {
  AceAim aim(watch_, /*is_goal=*/false);
  const std::optional<gfx::RectF> before = aim.Bounds();
  const AceGate& gate = watch_.OpenGate();
  if (!SendMouse()) {
    return Of(OutcomeKind::Unseen);
  }
  const std::optional<gfx::RectF> after = aim.Bounds();
  ace::Outcome outcome = Of(OutcomeKind::Pressed);
  outcome.is_under_pointer = aim.Reaches(point_);
  outcome.is_gone = !after;
  outcome.has_moved = after != before;
  outcome.went_on_blur = gate.saw_target_at_blur();
  return outcome;
}

ace::Outcome AceOp::ScrollBy() {
  document_.UpdateStyleAndLayout(DocumentUpdateReason::kInspector);
  const LayoutBox* box = target_->GetLayoutBox();
  ScrollableArea* area = target_->IsDocumentNode()
                             ? document_.View()->GetScrollableArea()
                         : box ? box->GetScrollableArea()
                               : nullptr;
  if (area) {
    ScrollOffset delta(
        area->UserInputScrollable(kHorizontalScrollbar) ? op_.x : 0,
        area->UserInputScrollable(kVerticalScrollbar) ? op_.y : 0);
    delta.Scale(document_.GetFrame()->LayoutZoomFactor());
    area->SetScrollOffset(area->GetScrollOffset() + delta,
                          mojom::blink::ScrollType::kProgrammatic,
                          cc::ScrollSourceType::kRelativeScroll);
  }
  return Of(OutcomeKind::Done);
}

}  // namespace blink
