// The ops of AceOp that concern the focus, keys and values.

#include "ace/blink_ace/renderer/ace_gate.h"
#include "ace/blink_ace/renderer/ace_ops.h"
#include "ace/blink_ace/renderer/ace_scene.h"
#include "ace/blink_ace/renderer/ace_strings.h"
#include "ace/blink_ace/renderer/ace_watch.h"
#include "base/strings/utf_string_conversions.h"
#include "third_party/blink/public/common/input/web_keyboard_event.h"
#include "third_party/blink/public/mojom/frame/user_activation_notification_type.mojom-blink.h"
#include "third_party/blink/public/mojom/input/focus_type.mojom-blink.h"
#include "third_party/blink/public/web/web_input_method_controller.h"
#include "third_party/blink/public/web/web_range.h"
#include "third_party/blink/renderer/core/clipboard/data_object.h"
#include "third_party/blink/renderer/core/clipboard/data_transfer.h"
#include "third_party/blink/renderer/core/clipboard/data_transfer_access_policy.h"
#include "third_party/blink/renderer/core/dom/document.h"
#include "third_party/blink/renderer/core/dom/dom_node_ids.h"
#include "third_party/blink/renderer/core/dom/element_traversal.h"
#include "third_party/blink/renderer/core/dom/focus_params.h"
#include "third_party/blink/renderer/core/dom/layout_tree_builder_traversal.h"
#include "third_party/blink/renderer/core/dom/text.h"
#include "third_party/blink/renderer/core/editing/dom_selection.h"
#include "third_party/blink/renderer/core/editing/editing_utilities.h"
#include "third_party/blink/renderer/core/editing/editor.h"
#include "third_party/blink/renderer/core/editing/frame_selection.h"
#include "third_party/blink/renderer/core/editing/selection_modifier.h"
#include "third_party/blink/renderer/core/event_type_names.h"
#include "third_party/blink/renderer/core/events/clipboard_event.h"
#include "third_party/blink/renderer/core/exported/web_view_impl.h"
#include "third_party/blink/renderer/core/frame/local_frame.h"
#include "third_party/blink/renderer/core/frame/web_local_frame_impl.h"
#include "third_party/blink/renderer/core/html/forms/html_input_element.h"
#include "third_party/blink/renderer/core/html/forms/html_option_element.h"
#include "third_party/blink/renderer/core/html/forms/html_select_element.h"
#include "third_party/blink/renderer/core/html/parser/html_parser_idioms.h"
#include "third_party/blink/renderer/core/html_names.h"
#include "third_party/blink/renderer/core/layout/layout_object.h"
#include "third_party/blink/renderer/core/page/focus_controller.h"
#include "third_party/blink/renderer/core/page/page.h"
#include "third_party/blink/renderer/platform/bindings/exception_state.h"
#include "ui/events/keycodes/dom/dom_code.h"
#include "ui/events/keycodes/dom/dom_key.h"
#include "ui/events/keycodes/dom/keycode_converter.h"

namespace blink {

using ace::OutcomeKind;

namespace {

bool IsAround(const Node& outer, const Node* inner) {
  while (inner && inner != &outer) {
    inner = LayoutTreeBuilderTraversal::Parent(*inner);
  }
  return !!inner;
}

bool AreTwins(const Element& gone, const Element* now) {
  const auto match = [](const AtomicString& one, const AtomicString& other) {
    return !one.empty() && one == other;
  };
  return now && !gone.isConnected() &&
         (match(gone.GetIdAttribute(), now->GetIdAttribute()) ||
          match(gone.GetNameAttribute(), now->GetNameAttribute()));
}

// An open picker would take the keys that follow.
void ClosePicker(Document& document) {
  WebLocalFrameImpl::FromFrame(document.GetFrame())
      ->ViewImpl()
      ->CancelPagePopup();
}

}  // namespace

ace::Outcome AceOp::FocusLeft() const {
  ace::Outcome outcome = Of(OutcomeKind::FocusLeft);
  outcome.max_length = -1;
  Element* holder = watch_.holder();
  if (const TextControlElement* field = ToTextControlOrNull(holder)) {
    outcome.length = field->Value().length();
    outcome.max_length = field->maxLength();
    outcome.width = holder->GetBoundingClientRectNoLifecycleUpdate().width();
  }
  outcome.has_twin = holder && AreTwins(*holder, AceFocusedElement(document_));
  return outcome;
}

ace::Outcome AceOp::Focus() {
  LocalFrame::NotifyUserActivation(
      document_.GetFrame(),
      mojom::blink::UserActivationNotificationType::kDevTools);
  document_.GetPage()->GetFocusController().FocusDocumentView(
      document_.GetFrame());
  if (watch_.Planned(/*is_goal=*/false) &&
      AceFocusedElement(document_) != target_) {
    ClosePicker(document_);
  }
  if (!watch_.Planned(/*is_goal=*/false)) {
    return Of(OutcomeKind::Gone);
  }
  Element* focused = AceFocusedElement(document_);
  if (const TextControlElement* field = ToTextControlOrNull(target_)) {
    watch_.caret_before_focus = field->selectionStart();
  }
  Element* chosen = nullptr;
  for (Node* node = target_; node && !chosen;
       node = LayoutTreeBuilderTraversal::Parent(*node)) {
    auto* element = DynamicTo<Element>(node);
    chosen = element && element->IsFocusable() ? element : nullptr;
    // A key for a dialog or for the page goes to what is focused in it.
    if (!chosen && node == target_ && IsAround(*target_, focused)) {
      chosen = focused;
    }
  }
  if (!chosen) {
    document_.ClearFocusedElement();
  } else if (chosen != focused) {
    chosen->Focus(FocusParams(FocusTrigger::kUserGesture));
  }
  focused = AceFocusedElement(document_);
  const bool is_on_target =
      IsAround(*target_, focused) || (document_.InDesignMode() && !focused);
  if (!is_on_target && focused != chosen) {
    return Of(OutcomeKind::FocusElsewhere);
  }
  watch_.TakeFocusAsHolder();
  return Of(is_on_target ? OutcomeKind::FocusOnTarget
                         : OutcomeKind::FocusNearby);
}

ace::Outcome AceOp::CaretToEnd() {
  document_.UpdateStyleAndLayout(DocumentUpdateReason::kEditing);
  const TextControlElement* field = ToTextControlOrNull(target_);
  const bool has_been_placed =
      field && field->selectionStart() == field->selectionEnd() &&
      field->selectionStart() != watch_.caret_before_focus;
  if (!watch_.TargetHadFocus() && watch_.HoldsFocus() && !has_been_placed &&
      (IsTextControl(*target_) || IsEditable(*target_))) {
    document_.GetFrame()->Selection().Modify(
        SelectionModifyAlteration::kMove, SelectionModifyDirection::kForward,
        TextGranularity::kDocumentBoundary, SetSelectionBy::kSystem);
  }
  return Of(OutcomeKind::Done);
}

ace::Outcome AceOp::Key() {
  WebKeyboardEvent event(WebInputEvent::Type::kRawKeyDown, Modifiers(),
                         base::TimeTicks::Now());
  event.windows_key_code = op_.key_code;
  event.dom_code = static_cast<int>(
      ui::KeycodeConverter::CodeStringToDomCode(ace::View(op_.code)));
  event.dom_key = ui::KeycodeConverter::KeyStringToDomKey(ace::View(op_.key));
  const std::u16string text =
      base::UTF8ToUTF16(ace::View(op_.text))
          .substr(0, WebKeyboardEvent::kTextLengthCap - 1);
  std::ranges::copy(text, event.text.begin());
  event.unmodified_text = event.text;

  AceGate& gate = watch_.OpenGate();
  if (op_.is_guarded) {
    gate.GuardText();
  }
  if (!Send(event)) {
    return Of(OutcomeKind::Unseen);
  }
  // The gate does not see another frame's events.
  const bool is_diverted = op_.is_guarded && !text.empty() &&
                           document_.IsActive() && !watch_.HoldsFocus() &&
                           !gate.WasKeyCancelled();
  if (!text.empty() && !is_diverted) {
    // The widget drops this if the page has cancelled `keydown`.
    event.SetType(WebInputEvent::Type::kChar);
    Send(event);
  }
  watch_.CloseGate();
  event.SetType(WebInputEvent::Type::kKeyUp);
  Send(event);
  return Of(gate.has_stopped() || is_diverted ? OutcomeKind::Diverted
                                              : OutcomeKind::Done);
}

ace::Outcome AceOp::ReplaceText() {
  const String text = AceString(op_.text);
  auto* element = DynamicTo<Element>(target_);
  TextControlElement* field = ToTextControlOrNull(target_);
  document_.UpdateStyleAndLayout(DocumentUpdateReason::kEditing);
  if (!element || (!field && !IsEditable(*element))) {
    return Of(OutcomeKind::Gone);
  }
  const String before = field ? field->Value() : String();
  if (field && before.empty() && text.empty()) {
    return Of(OutcomeKind::Done);
  }
  if (field) {
    field->select();
  } else {
    document_.GetFrame()->Selection().SelectSubString(*element, 0, 0);
    document_.GetFrame()->Selection().SelectAll();
  }
  // Selecting has fired events too.
  if (!watch_.HoldsFocus() || !target_->isConnected()) {
    return FocusLeft();
  }
  constexpr auto kDelete = InputEvent::InputType::kDeleteContentBackward;
  const DispatchEventResult asked =
      text.empty() ? DispatchBeforeInputEditorCommand(
                         target_, kDelete, TargetRangesForInputEvent(*target_))
                   : DispatchBeforeInputInsertText(target_, text);
  if (asked != DispatchEventResult::kNotCanceled) {
    // Rich editors and input masks cancel the edit in order to make it
    // themselves.
    const bool is_unchanged = field && field->Value() == before;
    return Of(is_unchanged && before != text ? OutcomeKind::Cancelled
                                             : OutcomeKind::Done);
  }
  if (!watch_.HoldsFocus()) {
    return Of(OutcomeKind::Cancelled);
  }
  document_.UpdateStyleAndLayout(DocumentUpdateReason::kEditing);
  Editor& editor = document_.GetFrame()->GetEditor();
  if (!editor.CanEdit()) {
    return Of(OutcomeKind::Cancelled);
  }
  if (text.empty()) {
    editor.DeleteSelectionWithSmartDelete(DeleteMode::kSimple, kDelete);
  } else if (op_.at_once) {
    editor.ReplaceSelectionWithText(
        text, /*select_replacement=*/false,
        /*smart_replace=*/false, InputEvent::InputType::kInsertText,
        EditCommand::PasswordEchoBehavior::kDoNotEcho);
  } else {
    editor.InsertText(text, nullptr);
  }
  return Of(OutcomeKind::Done);
}

ace::Outcome AceOp::SelectRange() {
  const rust::Vec<uint32_t>& ends = op_.options;
  CHECK_EQ(ends.size(), 4u);
  document_.UpdateStyleAndLayout(DocumentUpdateReason::kEditing);
  if (TextControlElement* field = ToTextControlOrNull(target_)) {
    field->SetSelectionRange(ends[1], ends[3]);
    return Of(OutcomeKind::Done);
  }
  const auto text_at = [&](uint32_t key, uint32_t offset) {
    auto* text = DynamicTo<Text>(DOMNodeIds::NodeForId(key));
    return text && IsAround(*target_, text) && offset <= text->length()
               ? text
               : nullptr;
  };
  Text* start = text_at(ends[0], ends[1]);
  Text* end = text_at(ends[2], ends[3]);
  DomSelection* selection = document_.GetSelection();
  if (!start || !end || !selection) {
    return Of(OutcomeKind::Gone);
  }
  selection->setBaseAndExtent(start, ends[1], end, ends[3], IGNORE_EXCEPTION);
  return Of(OutcomeKind::Done);
}

ace::Outcome AceOp::Compose() {
  const String text = AceString(op_.text);
  const auto length = static_cast<int>(text.length());
  // This controller also knows of an EditContext.
  const auto controller = [&] {
    return WebLocalFrameImpl::FromFrame(document_.GetFrame())
        ->GetInputMethodController();
  };
  controller()->SetComposition(text, {}, WebRange(), length, length);
  if (!watch_.HoldsFocus()) {
    return Of(OutcomeKind::Diverted);
  }
  controller()->CommitText(text, {}, WebRange(), 0);
  return Of(OutcomeKind::Done);
}

ace::Outcome AceOp::Paste() {
  const String text = AceString(op_.text);
  DataTransfer* data = DataTransfer::Create(DataTransfer::kCopyAndPaste,
                                            DataTransferAccessPolicy::kReadable,
                                            DataObject::CreateFromString(text));
  const DispatchEventResult offered = target_->DispatchEvent(
      *ClipboardEvent::Create(event_type_names::kPaste, data));
  data->SetAccessPolicy(DataTransferAccessPolicy::kNumb);
  if (offered != DispatchEventResult::kNotCanceled) {
    return Of(OutcomeKind::Done);
  }
  if (!watch_.HoldsFocus()) {
    return Of(OutcomeKind::Diverted);
  }
  document_.UpdateStyleAndLayout(DocumentUpdateReason::kEditing);
  Editor& editor = document_.GetFrame()->GetEditor();
  if (!IsTextControl(*target_) || !editor.CanEdit()) {
    return Of(OutcomeKind::Cancelled);
  }
  editor.ReplaceSelectionWithText(
      text, /*select_replacement=*/false, /*smart_replace=*/false,
      InputEvent::InputType::kInsertFromPaste,
      EditCommand::PasswordEchoBehavior::kDoNotEcho);
  return Of(OutcomeKind::Done);
}

ace::Outcome AceOp::ReadValue() {
  const auto* element = DynamicTo<Element>(target_);
  ace::Outcome outcome = Of(OutcomeKind::Value);
  outcome.value = ParseToDoubleForNumberType(
      element ? element->getAttribute(html_names::kAriaValuenowAttr)
              : g_null_atom);
  return outcome;
}

ace::Outcome AceOp::PickValue() {
  auto* input = DynamicTo<HTMLInputElement>(target_);
  // The page may have changed its type since the plan.
  if (!input || input->files()) {
    return Of(OutcomeKind::Gone);
  }
  ClosePicker(document_);
  input->SetUserHasEditedTheField();
  input->SetValue(AceString(op_.text),
                  TextFieldEventBehavior::kDispatchInputAndChangeEvent);
  return Of(OutcomeKind::Done);
}

ace::Outcome AceOp::Commit() {
  document_.UpdateStyleAndLayoutTree();
  auto* element = DynamicTo<Element>(target_);
  if (TextControlElement* field = ToTextControlOrNull(target_)) {
    field->DispatchFormControlChangeEvent();
  } else if (element && IsEditable(*element)) {
    // An editor has no `change`, and saves when it loses the focus.
    element->blur();
  }
  return Of(OutcomeKind::Done);
}

ace::Outcome AceOp::Select() {
  auto* select = DynamicTo<HTMLSelectElement>(target_);
  if (!select) {
    return Of(OutcomeKind::Gone);
  }
  HeapVector<Member<HTMLOptionElement>> options;
  for (HTMLOptionElement& option :
       Traversal<HTMLOptionElement>::DescendantsOf(*select)) {
    options.push_back(&option);
  }
  select->setSelectedIndex(-1);
  for (const uint32_t index : op_.options) {
    if (index < options.size()) {
      options[index]->setSelectedForBinding(true);
    }
  }
  select->SetUserHasEditedTheField();
  select->DispatchInputEvent();
  select->DispatchChangeEvent();
  return Of(OutcomeKind::Done);
}

ace::Outcome AceOp::SetFiles() {
  auto* input = DynamicTo<HTMLInputElement>(target_);
  if (!input || !input->files()) {
    return Of(OutcomeKind::Gone);
  }
  Vector<String> paths;
  for (const rust::String& file : op_.files) {
    paths.push_back(AceString(file));
  }
  if (paths.empty()) {
    input->SetValue(g_empty_string,
                    TextFieldEventBehavior::kDispatchInputAndChangeEvent);
  } else {
    input->SetFilesFromPaths(paths);
  }
  return Of(OutcomeKind::Done);
}

}  // namespace blink
