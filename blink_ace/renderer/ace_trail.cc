#include "ace/blink_ace/renderer/ace_trail.h"

#include <algorithm>

#include "ace/rust_core/src/ffi/renderer.rs.h"
#include "third_party/blink/renderer/core/scheduler/dom_timer.h"
#include "third_party/blink/renderer/core/script_tools/script_tool_context.h"

namespace blink {

AceTrail::AceTrail()
    : context_(MakeGarbageCollected<ScriptToolContext>(
          base::UnguessableToken::Create())) {
  own_contexts_.insert(context_);
}

AceTrail::Cause AceTrail::CauseOf(const Task& task) const {
  if (task.dispatching) {
    return task.dispatching == this ? Cause::kAction : Cause::kBackground;
  }
  if (task.timer) {
    return own_timers_.Contains(task.timer) ? Cause::kAction
                                            : Cause::kBackground;
  }
  if (task.context && own_contexts_.Contains(task.context)) {
    return Cause::kAction;
  }
  return task.context && other_contexts_.Contains(task.context)
             ? Cause::kBackground
             : Cause::kUnknown;
}

void AceTrail::Disown(ScriptToolContext* context) {
  if (context) {
    other_contexts_.insert(context);
  }
}

bool AceTrail::Claims(const Task& task) {
  const Cause cause = CauseOf(task);
  if (cause == Cause::kBackground ||
      (cause == Cause::kUnknown && !IsRecent())) {
    Disown(task.context);
    return false;
  }
  // The action may have resumed older code, such as one that awaits a
  // confirmation. From here on that code is the action's.
  if (task.context) {
    own_contexts_.insert(task.context);
  }
  return true;
}

void AceTrail::DidDispatch() {
  last_cause_ = last_change_ = base::TimeTicks::Now();
}

void AceTrail::DidSetTimer(const Task& task,
                           DOMTimer& timer,
                           base::TimeDelta delay) {
  if (!Claims(task)) {
    return;
  }
  own_timers_.insert(&timer);
  // A handler that has waited in a dialog has only just been resumed.
  if (ace::Awaits(delay.InMillisecondsF(),
                  task.dispatching ? 0 : SinceCauseMs())) {
    awaited_timers_.insert(&timer);
  }
}

void AceTrail::WillFireTimer(DOMTimer& timer) {
  if (awaited_timers_.Contains(&timer)) {
    awaited_timers_.erase(&timer);
    DidChange();
  }
}

void AceTrail::DidStartRequest(const Task& task, uint64_t request_id) {
  if (Claims(task)) {
    requests_.insert(request_id);
  }
}

void AceTrail::DidEndRequest(uint64_t request_id) {
  if (requests_.Contains(request_id)) {
    requests_.erase(request_id);
    DidDispatch();
  }
}

bool AceTrail::IsPending() const {
  return !requests_.empty() ||
         std::any_of(awaited_timers_.begin(), awaited_timers_.end(),
                     [](const auto& timer) { return timer->IsActive(); });
}

bool AceTrail::IsRecent() const {
  return ace::Awaits(0, SinceCauseMs());
}

double AceTrail::SinceCauseMs() const {
  return (base::TimeTicks::Now() - last_cause_).InMillisecondsF();
}

double AceTrail::SinceChangeMs() const {
  return (base::TimeTicks::Now() - last_change_).InMillisecondsF();
}

void AceTrail::Trace(Visitor* visitor) const {
  visitor->Trace(context_);
  visitor->Trace(own_contexts_);
  visitor->Trace(other_contexts_);
  visitor->Trace(own_timers_);
  visitor->Trace(awaited_timers_);
}

}  // namespace blink
