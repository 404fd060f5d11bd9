#include "ace/blink_ace/renderer/ace_recorder.h"

#include "ace/blink_ace/common/ace_ffi.h"
#include "ace/blink_ace/renderer/ace_fence.h"
#include "ace/blink_ace/renderer/ace_tracker.h"
#include "ace/blink_ace/renderer/ace_watch.h"
#include "third_party/blink/renderer/bindings/core/v8/v8_binding_for_core.h"
#include "third_party/blink/renderer/core/dom/document.h"
#include "third_party/blink/renderer/core/event_interface_names.h"
#include "third_party/blink/renderer/core/event_type_names.h"
#include "third_party/blink/renderer/core/events/error_event.h"
#include "third_party/blink/renderer/core/events/promise_rejection_event.h"
#include "third_party/blink/renderer/core/frame/local_dom_window.h"
#include "third_party/blink/renderer/platform/bindings/script_state.h"

namespace blink {

namespace {

// V8 words the message without running any of the page's script.
String MessageOf(const PromiseRejectionEvent& event, LocalFrame* frame) {
  ScriptState* script = frame ? ToScriptStateForMainWorld(frame) : nullptr;
  if (!script || !event.CanBeDispatchedInWorld(script->World())) {
    return String();
  }
  ScriptState::Scope scope(script);
  v8::Isolate* isolate = script->GetIsolate();
  return ToCoreString(isolate, v8::Exception::CreateMessage(
                                   isolate, event.reason(script).V8Value())
                                   ->Get());
}

}  // namespace

AceRecorder::AceRecorder(Document& document) : document_(document) {}

AceRecorder::~AceRecorder() = default;

ace::Recording& AceRecorder::Now() {
  Vector<ace::Blame, 2> blames;
  if (!watches_.empty()) {
    const AceTrail::Task task = AceTracker::Ensure().CurrentTask(*document_);
    for (const auto& [id, watch] : watches_) {
      blames.push_back(ace::Blame{id, watch->OriginOf(task)});
    }
  }
  recording_->At(AceNowMs(),
                 rust::Slice<const ace::Blame>(blames.data(), blames.size()));
  return *recording_;
}

ace::Recording& AceRecorder::Starting() {
  for (const auto& watch : watches_.Values()) {
    watch->trail().WillContinue(AceTracker::Ensure().CurrentTask(*document_));
  }
  return Now();
}

AceWatch* AceRecorder::WatchOf(uint64_t id) const {
  const auto found = watches_.find(id);
  return found != watches_.end() && document_->IsActive() ? found->value.Get()
                                                          : nullptr;
}

void AceRecorder::Add(uint64_t id, AceWatch& watch) {
  watches_.Set(id, &watch);
  recording_->Watch(AceNowMs(), id);
  // `document.open()` drops all listeners, and adding one twice does nothing.
  if (LocalDOMWindow* window = document_->domWindow()) {
    window->addEventListener(event_type_names::kError, this);
    window->addEventListener(event_type_names::kUnhandledrejection, this);
  }
}

void AceRecorder::Remove(uint64_t id) {
  if (AceWatch* watch = watches_.Take(id)) {
    watch->CloseGate();
    if (AceFence* fence = watch->fence()) {
      fence->StopListening();
    }
  }
  recording_->Unwatch(id);
}

void AceRecorder::Invoke(ExecutionContext*, Event* event) {
  if (watches_.empty() || !event->isTrusted()) {
    return;
  }
  String message;
  if (const auto* error = DynamicTo<ErrorEvent>(event)) {
    message = error->message();
  } else if (event->HasInterface(
                 event_interface_names::kPromiseRejectionEvent)) {
    message = MessageOf(static_cast<const PromiseRejectionEvent&>(*event),
                        document_->GetFrame());
  }
  if (!message.empty()) {
    Now().Threw(ace::Bytes(message.Utf8()));
  }
}

void AceRecorder::Trace(Visitor* visitor) const {
  visitor->Trace(document_);
  visitor->Trace(watches_);
  NativeEventListener::Trace(visitor);
}

}  // namespace blink
