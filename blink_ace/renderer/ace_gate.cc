#include "ace/blink_ace/renderer/ace_gate.h"

#include <algorithm>
#include <array>
#include <iterator>

#include "ace/blink_ace/renderer/ace_aim.h"
#include "ace/blink_ace/renderer/ace_watch.h"
#include "third_party/blink/renderer/core/dom/document.h"
#include "third_party/blink/renderer/core/dom/events/event.h"
#include "third_party/blink/renderer/core/event_type_names.h"
#include "third_party/blink/renderer/core/frame/local_dom_window.h"

namespace blink {

namespace {

namespace types = event_type_names;

auto GatedTypes() {
  return std::array{
      &types::kKeydown,     &types::kPointerdown, &types::kMousedown,
      &types::kPointerup,   &types::kMouseup,     &types::kBlur,
      &types::kChange,      &types::kFocus,       &types::kKeypress,
      &types::kBeforeinput, &types::kTextInput,   &types::kClick,
      &types::kAuxclick,    &types::kDragenter,   &types::kDragover};
}

}  // namespace

void AceListenFirst(LocalDOMWindow& window,
                    const AtomicString& type,
                    EventListener& listener) {
  window.removeEventListener(type, &listener, /*use_capture=*/true);
  window.addEventListener(type, &listener, /*use_capture=*/true);
  if (EventListenerVector* listeners = window.GetEventListeners(type)) {
    std::rotate(listeners->begin(), std::prev(listeners->end()),
                listeners->end());
  }
}

void AceStop(Event& event) {
  event.stopImmediatePropagation();
  // Cancelling `pointerdown` would skip `mousedown`, and not its default.
  if (event.type() != types::kPointerdown) {
    event.preventDefault();
  }
}

AceGate::AceGate(AceWatch& watch) : watch_(watch) {}

void AceGate::Listen() {
  if (LocalDOMWindow* window = watch_->document().domWindow()) {
    for (const AtomicString* type : GatedTypes()) {
      AceListenFirst(*window, *type, *this);
    }
  }
}

void AceGate::StopListening() {
  if (LocalDOMWindow* window = watch_->document().domWindow()) {
    for (const AtomicString* type : GatedTypes()) {
      window->removeEventListener(*type, this, /*use_capture=*/true);
    }
  }
}

bool AceGate::WasKeyCancelled() const {
  return key_ && key_->defaultPrevented();
}

void AceGate::Invoke(ExecutionContext*, Event* event) {
  if (!event->isTrusted()) {
    return;
  }
  const AtomicString& type = event->type();
  if (type == types::kKeydown) {
    key_ = event;
    return;
  }
  AceAim aim(*watch_, /*is_goal=*/false);
  if (type == types::kBlur || type == types::kChange || type == types::kFocus) {
    if (press_ && !press_->IsBeingDispatched() && aim.Bounds()) {
      saw_target_at_blur_ = type != types::kFocus;
    }
    return;
  }
  if (type == types::kDragenter || type == types::kDragover) {
    // By the second, the page may have laid an overlay for the drop.
    has_stopped_ |= !offer_ && offer_point_ && !aim.Reaches(*offer_point_);
    offer_ = event;
    return;
  }
  const bool is_mouse = event->IsMouseEvent() || event->IsPointerEvent();
  if (type == types::kPointerdown || type == types::kMousedown) {
    has_stopped_ |= !press_ && press_point_ && !aim.Reaches(*press_point_);
    press_ = event;
  } else if (type == types::kClick || type == types::kAuxclick) {
    has_stopped_ |= holds_click_;
  } else if (!is_mouse) {
    has_stopped_ |= guards_text_ && !watch_->HoldsFocus();
  }
  if (has_stopped_) {
    AceStop(*event);
  }
}

bool AceGate::IsOfferAccepted() const {
  return offer_ && offer_->defaultPrevented();
}

void AceGate::Trace(Visitor* visitor) const {
  visitor->Trace(watch_);
  visitor->Trace(key_);
  visitor->Trace(press_);
  visitor->Trace(offer_);
  NativeEventListener::Trace(visitor);
}

}  // namespace blink
