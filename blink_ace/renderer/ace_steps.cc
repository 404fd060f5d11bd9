#include "ace/blink_ace/renderer/ace_steps.h"

#include <optional>

#include "ace/blink_ace/renderer/ace_aim.h"
#include "ace/blink_ace/renderer/ace_scene.h"
#include "ace/blink_ace/renderer/ace_strings.h"
#include "ace/blink_ace/renderer/ace_watch.h"
#include "base/strings/utf_string_conversions.h"
#include "third_party/blink/public/common/input/web_coalesced_input_event.h"
#include "third_party/blink/public/common/input/web_keyboard_event.h"
#include "third_party/blink/public/common/input/web_mouse_event.h"
#include "third_party/blink/public/mojom/frame/user_activation_notification_type.mojom-blink.h"
#include "third_party/blink/public/mojom/input/focus_type.mojom-blink.h"
#include "third_party/blink/renderer/core/dom/document.h"
#include "third_party/blink/renderer/core/dom/dom_node_ids.h"
#include "third_party/blink/renderer/core/dom/element_traversal.h"
#include "third_party/blink/renderer/core/dom/focus_params.h"
#include "third_party/blink/renderer/core/dom/layout_tree_builder_traversal.h"
#include "third_party/blink/renderer/core/editing/editing_utilities.h"
#include "third_party/blink/renderer/core/editing/editor.h"
#include "third_party/blink/renderer/core/editing/frame_selection.h"
#include "third_party/blink/renderer/core/editing/selection_modifier.h"
#include "third_party/blink/renderer/core/frame/local_frame.h"
#include "third_party/blink/renderer/core/frame/local_frame_view.h"
#include "third_party/blink/renderer/core/frame/visual_viewport.h"
#include "third_party/blink/renderer/core/frame/web_frame_widget_impl.h"
#include "third_party/blink/renderer/core/frame/web_local_frame_impl.h"
#include "third_party/blink/renderer/core/html/forms/html_input_element.h"
#include "third_party/blink/renderer/core/html/forms/html_option_element.h"
#include "third_party/blink/renderer/core/html/forms/html_select_element.h"
#include "third_party/blink/renderer/core/layout/layout_box.h"
#include "third_party/blink/renderer/core/page/focus_controller.h"
#include "third_party/blink/renderer/core/page/page.h"
#include "third_party/blink/renderer/core/paint/paint_layer_scrollable_area.h"
#include "ui/events/keycodes/dom/dom_code.h"
#include "ui/events/keycodes/dom/dom_key.h"
#include "ui/events/keycodes/dom/keycode_converter.h"

namespace blink {

namespace {

using ace::Failure;
using ace::StepKind;

// How often the pointer follows a target that moves away when it is hovered.
constexpr int kHoverAttempts = 3;

// Any step may run script that detaches the frame or removes the target.
class Performer {
  STACK_ALLOCATED();

 public:
  Performer(Document& document,
            const AceWatch& watch,
            Node& target,
            const gfx::PointF& point)
      : document_(document),
        root_(document.GetFrame()->LocalFrameRoot()),
        watch_(watch),
        target_(target),
        point_(point),
        had_focus_(AceFocusedElement(document) == &target) {}

  String Run() {
    for (const ace::Step& step : watch_.plan().steps) {
      if (!document_.IsActive()) {
        return Refuse(Failure::OutcomeUnknown);
      }
      if (String refusal = Perform(step); !refusal.empty()) {
        return refusal;
      }
    }
    return g_empty_string;
  }

 private:
  static String Refuse(Failure failure) {
    return AceString(ace::Refuse(failure));
  }

  String Perform(const ace::Step& step) {
    switch (step.kind) {
      case StepKind::Hover:
        return Hover();
      case StepKind::Focus:
        return Focus(step.strict);
      case StepKind::ReplaceText:
        return ReplaceText(AceString(step.text));
      case StepKind::Click:
        Click(step);
        break;
      case StepKind::Reveal:
        AceReveal(target_);
        break;
      case StepKind::PickValue:
        PickValue(AceString(step.text));
        break;
      case StepKind::CaretToEnd:
        CaretToEnd();
        break;
      case StepKind::Press:
        Press(step);
        break;
      case StepKind::Commit:
        Commit();
        break;
      case StepKind::Select:
        Select(step.options);
        break;
      case StepKind::ScrollBy:
        ScrollBy(step.x, step.y);
        break;
      case StepKind::SetFiles:
        SetFiles(step.files);
        break;
      case StepKind::Drag:
        // Only the browser process can drag, and it does not call this.
        break;
    }
    return String();
  }

  void Send(const WebInputEvent& event) {
    WebLocalFrameImpl* frame = WebLocalFrameImpl::FromFrame(root_);
    if (WebFrameWidgetImpl* widget =
            frame && root_.View() ? frame->FrameWidgetImpl() : nullptr) {
      widget->HandleInputEvent(
          WebCoalescedInputEvent(event, ui::LatencyInfo()));
    }
  }

  void SendMouse(WebInputEvent::Type type,
                 WebPointerProperties::Button button,
                 int count,
                 int modifiers) {
    if (!root_.View() || !root_.GetPage()) {
      return;
    }
    // The widget undoes this, as it does for a real mouse.
    gfx::PointF position =
        point_ -
        root_.GetPage()->GetVisualViewport().VisibleRect().OffsetFromOrigin();
    position.Scale(root_.View()->InputEventsScaleFactor());
    WebMouseEvent event(type, position, position, button, count,
                        modifiers | WebInputEvent::kFromDebugger,
                        base::TimeTicks::Now());
    event.pointer_type = WebPointerProperties::PointerType::kMouse;
    Send(event);
  }

  String Hover() {
    const bool only_hovers = watch_.plan().steps.size() == 1;
    AceAim aim(document_, watch_);
    for (int attempt = 0; attempt < kHoverAttempts; ++attempt) {
      SendMouse(WebInputEvent::Type::kMouseMove,
                WebPointerProperties::Button::kNoButton, 0, 0);
      if (only_hovers || aim.Reaches(point_)) {
        return String();
      }
      const Vector<gfx::PointF> points = document_.IsActive()
                                             ? aim.Find(1, /*recenter=*/false)
                                             : Vector<gfx::PointF>();
      if (points.empty()) {
        break;
      }
      point_ = points[0];
    }
    return aim.Refusal();
  }

  void Click(const ace::Step& step) {
    const auto button = step.is_secondary ? WebPointerProperties::Button::kRight
                                          : WebPointerProperties::Button::kLeft;
    const int held = step.is_secondary ? WebInputEvent::kRightButtonDown
                                       : WebInputEvent::kLeftButtonDown;
    SendMouse(WebInputEvent::Type::kMouseDown, button, step.count, held);
    SendMouse(WebInputEvent::Type::kMouseUp, button, step.count, 0);
  }

  void Press(const ace::Step& step) {
    const int modifiers = WebInputEvent::kFromDebugger |
                          (step.alt ? WebInputEvent::kAltKey : 0) |
                          (step.control ? WebInputEvent::kControlKey : 0) |
                          (step.meta ? WebInputEvent::kMetaKey : 0) |
                          (step.shift ? WebInputEvent::kShiftKey : 0);
    WebKeyboardEvent event(WebInputEvent::Type::kRawKeyDown, modifiers,
                           base::TimeTicks::Now());
    event.windows_key_code = step.key_code;
    event.dom_code = static_cast<int>(
        ui::KeycodeConverter::CodeStringToDomCode(ace::View(step.code)));
    event.dom_key =
        ui::KeycodeConverter::KeyStringToDomKey(ace::View(step.key));
    const std::u16string text =
        base::UTF8ToUTF16(ace::View(step.text))
            .substr(0, WebKeyboardEvent::kTextLengthCap - 1);
    std::ranges::copy(text, event.text.begin());
    event.unmodified_text = event.text;
    Send(event);
    if (!text.empty()) {
      // The widget drops this if the page has cancelled `keydown`.
      event.SetType(WebInputEvent::Type::kChar);
      Send(event);
    }
    event.SetType(WebInputEvent::Type::kKeyUp);
    Send(event);
  }

  String Focus(bool strict) {
    LocalFrame::NotifyUserActivation(
        document_.GetFrame(),
        mojom::blink::UserActivationNotificationType::kDevTools);
    document_.GetPage()->GetFocusController().FocusDocumentView(
        document_.GetFrame());
    Element* focused = document_.FocusedElement();
    Element* focusable = nullptr;
    for (Node* node = &target_; node && !focusable;
         node = LayoutTreeBuilderTraversal::Parent(*node)) {
      auto* element = DynamicTo<Element>(node);
      focusable = element && element->IsFocusable() ? element : nullptr;
      // A key for a dialog or for the page goes to what is focused in it.
      if (!focusable && node == &target_ && focused &&
          target_.IsShadowIncludingInclusiveAncestorOf(*focused)) {
        focusable = focused;
      }
    }
    if (focusable && focusable != AceFocusedElement(document_)) {
      focusable->Focus(FocusParams(FocusTrigger::kUserGesture));
    } else if (!focusable) {
      document_.ClearFocusedElement();
    }
    return strict && !HasFocus() ? Refuse(Failure::Unfocusable) : String();
  }

  bool HasFocus() const {
    return document_.IsActive() &&
           (AceFocusedElement(document_) == &target_ ||
            (document_.InDesignMode() && !document_.FocusedElement()));
  }

  String ReplaceText(const String& text) {
    TextControlElement* field = ToTextControlOrNull(target_);
    const String before = field ? field->Value() : String();
    if (field && before.empty() && text.empty()) {
      return String();
    }
    if (field) {
      field->select();
    } else {
      document_.UpdateStyleAndLayout(DocumentUpdateReason::kEditing);
      document_.GetFrame()->Selection().SelectSubString(To<Element>(target_), 0,
                                                        0);
      document_.GetFrame()->Selection().SelectAll();
    }
    constexpr auto kDelete = InputEvent::InputType::kDeleteContentBackward;
    const DispatchEventResult asked =
        text.empty()
            ? DispatchBeforeInputEditorCommand(
                  &target_, kDelete, TargetRangesForInputEvent(target_))
            : DispatchBeforeInputInsertText(&target_, text);
    if (asked != DispatchEventResult::kNotCanceled) {
      // Rich editors and input masks cancel the edit in order to make it
      // themselves.
      return field && field->Value() == before ? Refuse(Failure::Cancelled)
                                               : String();
    }
    if (!HasFocus()) {
      return Refuse(Failure::Unfocusable);
    }
    document_.UpdateStyleAndLayout(DocumentUpdateReason::kEditing);
    Editor& editor = document_.GetFrame()->GetEditor();
    if (!editor.CanEdit()) {
      return Refuse(Failure::Cancelled);
    }
    if (text.empty()) {
      editor.DeleteSelectionWithSmartDelete(DeleteMode::kSimple, kDelete);
    } else {
      editor.InsertText(text, nullptr);
    }
    return String();
  }

  void PickValue(const String& value) {
    auto& input = To<HTMLInputElement>(target_);
    input.SetUserHasEditedTheField();
    input.SetValue(value, TextFieldEventBehavior::kDispatchInputAndChangeEvent);
  }

  void CaretToEnd() {
    if (!had_focus_ && HasFocus()) {
      document_.UpdateStyleAndLayout(DocumentUpdateReason::kEditing);
      document_.GetFrame()->Selection().Modify(
          SelectionModifyAlteration::kMove, SelectionModifyDirection::kForward,
          TextGranularity::kDocumentBoundary, SetSelectionBy::kSystem);
    }
  }

  void Commit() {
    if (TextControlElement* field = ToTextControlOrNull(target_)) {
      field->DispatchFormControlChangeEvent();
    } else if (IsEditable(target_)) {
      // An editor has no `change`, and saves when it loses the focus.
      To<Element>(target_).blur();
    }
  }

  void Select(const rust::Vec<uint32_t>& chosen) {
    auto& select = To<HTMLSelectElement>(target_);
    HeapVector<Member<HTMLOptionElement>> options;
    for (HTMLOptionElement& option :
         Traversal<HTMLOptionElement>::DescendantsOf(select)) {
      options.push_back(&option);
    }
    select.setSelectedIndex(-1);
    for (const uint32_t index : chosen) {
      if (index < options.size()) {
        options[index]->setSelectedForBinding(true);
      }
    }
    select.SetUserHasEditedTheField();
    select.DispatchInputEvent();
    select.DispatchChangeEvent();
  }

  void ScrollBy(float x, float y) {
    const LayoutBox* box = target_.GetLayoutBox();
    ScrollableArea* area = target_.IsDocumentNode()
                               ? document_.View()->GetScrollableArea()
                           : box ? box->GetScrollableArea()
                                 : nullptr;
    if (!area) {
      return;
    }
    ScrollOffset delta(area->UserInputScrollable(kHorizontalScrollbar) ? x : 0,
                       area->UserInputScrollable(kVerticalScrollbar) ? y : 0);
    delta.Scale(document_.GetFrame()->LayoutZoomFactor());
    area->SetScrollOffset(area->GetScrollOffset() + delta,
                          mojom::blink::ScrollType::kProgrammatic,
                          cc::ScrollSourceType::kRelativeScroll);
  }

  void SetFiles(const rust::Vec<rust::String>& files) {
    Vector<String> paths;
    for (const rust::String& file : files) {
      paths.push_back(AceString(file));
    }
    auto& input = To<HTMLInputElement>(target_);
    if (paths.empty()) {
      input.SetValue(g_empty_string,
                     TextFieldEventBehavior::kDispatchInputAndChangeEvent);
    } else {
      input.SetFilesFromPaths(paths);
    }
  }

  Document& document_;
  LocalFrame& root_;
  const AceWatch& watch_;
  Node& target_;
  gfx::PointF point_;
  const bool had_focus_;
};

}  // namespace

String AcePerformSteps(Document& document,
                       const AceWatch& watch,
                       const gfx::PointF& point) {
  return Performer(document, watch, *DOMNodeIds::NodeForId(watch.target()),
                   point)
      .Run();
}

}  // namespace blink
