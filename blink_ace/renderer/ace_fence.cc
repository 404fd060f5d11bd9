#include "ace/blink_ace/renderer/ace_fence.h"

#include <array>

#include "ace/blink_ace/renderer/ace_agent.h"
#include "ace/blink_ace/renderer/ace_aim.h"
#include "ace/blink_ace/renderer/ace_gate.h"
#include "ace/blink_ace/renderer/ace_strings.h"
#include "ace/blink_ace/renderer/ace_watch.h"
#include "third_party/blink/renderer/core/dom/document.h"
#include "third_party/blink/renderer/core/dom/events/event.h"
#include "third_party/blink/renderer/core/dom/events/event_path.h"
#include "third_party/blink/renderer/core/event_interface_names.h"
#include "third_party/blink/renderer/core/event_type_names.h"
#include "third_party/blink/renderer/core/events/keyboard_event.h"
#include "third_party/blink/renderer/core/frame/local_dom_window.h"
#include "third_party/blink/renderer/core/html/forms/submit_event.h"
#include "third_party/blink/renderer/core/html/html_element.h"

namespace blink {

namespace {

auto FencedTypes() {
  using namespace event_type_names;
  return std::array{&kPointerdown, &kMousedown, &kPointerup, &kMouseup,
                    &kClick,       &kAuxclick,  &kDblclick,  &kContextmenu,
                    &kKeydown,     &kKeypress,  &kKeyup,     &kDrop,
                    &kSubmit};
}

// No script can cause such an event, so none comes in the middle of a layout.
bool IsFromPointer(const Event& event) {
  using namespace event_type_names;
  const AtomicString& type = event.type();
  return event.isTrusted() &&
         (type == kPointerdown || type == kPointerup || type == kDrop);
}

// The event's own target is only the host of a closed shadow root.
Node* AddresseeOf(Event& event) {
  if (event.HasInterface(event_interface_names::kSubmitEvent)) {
    return static_cast<SubmitEvent&>(event).submitter();
  }
  return event.HasEventPath() && !event.GetEventPath().IsEmpty()
             ? &event.GetEventPath()[0].GetNode()
             : nullptr;
}

}  // namespace

AceFence::AceFence(AceWatch& watch) : watch_(watch) {}

AceFence::~AceFence() = default;

String AceFence::Renew(const String& terms) {
  Document& document = watch_->document();
  // A ban does not rely on the kept scene.
  const rust::Box<ace::Scene> scene = AceAgent::From(document)->Capture(
      {.is_fresh = true}, watch_->chooser_input());
  terms_ = terms;
  dom_version_ = document.DomTreeVersion();
  return AceString(watch_->core().RenewFence(*scene, ace::Bytes(terms.Utf8()),
                                             has_stopped_));
}

void AceFence::Listen() {
  if (LocalDOMWindow* window = watch_->document().domWindow()) {
    for (const AtomicString* type : FencedTypes()) {
      AceListenFirst(*window, *type, *this);
    }
  }
}

void AceFence::StopListening() {
  if (LocalDOMWindow* window = watch_->document().domWindow()) {
    for (const AtomicString* type : FencedTypes()) {
      window->removeEventListener(*type, this, /*use_capture=*/true);
    }
  }
}

void AceFence::Rest() {
  expiry_ =
      base::TimeTicks::Now() + base::Milliseconds(ace::GetLimits().fence_ms);
}

void AceFence::Invoke(ExecutionContext*, Event* event) {
  if (!expiry_.is_null() &&
      (base::TimeTicks::Now() > expiry_ ||
       (event->isTrusted() && event->type() != event_type_names::kSubmit))) {
    return;
  }
  // The focus must be able to leave.
  const auto* key = DynamicTo<KeyboardEvent>(event);
  if (key && (key->key() == "Tab" || key->key() == "Escape")) {
    return;
  }
  // A timer may have put a banned control under the pointer since the renewal.
  const Document& document = watch_->document();
  if (IsFromPointer(*event) && document.IsActive() &&
      document.DomTreeVersion() != dom_version_) {
    Renew(terms_);
  }
  const std::vector<uint32_t> path = AcePathOf(AddresseeOf(*event));
  if (watch_->core().IsFenced(ace::Slice(path), /*is_pointer=*/!key)) {
    // A key may come up on what its press has focused.
    has_stopped_ |= event->type() != event_type_names::kKeyup;
    AceStop(*event);
  }
}

void AceFence::Trace(Visitor* visitor) const {
  visitor->Trace(watch_);
  NativeEventListener::Trace(visitor);
}

}  // namespace blink
