#include "ace/blink_ace/renderer/ace_trail.h"

#include "third_party/blink/renderer/core/scheduler/dom_timer.h"
#include "third_party/blink/renderer/core/script_tools/script_tool_context.h"

namespace blink {

namespace {

// A page may set any number, and each poll lists them.
constexpr size_t kMostLiveTimers = 500;

}  // namespace

AceTrail::AceTrail()
    : context_(MakeGarbageCollected<ScriptToolContext>(
          base::UnguessableToken::Create())) {
  own_contexts_.insert(context_);
}

ace::Origin AceTrail::OriginOf(const Task& task) const {
  if (task.dispatching) {
    return task.dispatching == this ? ace::Origin::Action : ace::Origin::Page;
  }
  if (task.timer) {
    const auto known = timers_.find(task.timer);
    return known == timers_.end() ? ace::Origin::Page : known->value.origin;
  }
  if (task.context && own_contexts_.Contains(task.context)) {
    return ace::Origin::Action;
  }
  return task.context && other_contexts_.Contains(task.context)
             ? ace::Origin::Page
             : ace::Origin::Unknown;
}

void AceTrail::Disown(ScriptToolContext* context) {
  if (context) {
    other_contexts_.insert(context);
  }
}

void AceTrail::WillContinue(const Task& task) {
  const ace::Origin origin = OriginOf(task);
  if (origin == ace::Origin::Page) {
    Disown(task.context);
  } else if (origin == ace::Origin::Action && task.context) {
    // The action may have resumed older code, such as one that awaits a
    // confirmation. From here on that code is the action's.
    own_contexts_.insert(task.context);
  }
}

void AceTrail::DidSetTimer(const Task& task,
                           DOMTimer& timer,
                           base::TimeDelta delay) {
  WillContinue(task);
  if (const ace::Origin origin = OriginOf(task); origin != ace::Origin::Page) {
    timers_.insert(&timer,
                   ace::LiveTimer{origin, AceNowMs(), delay.InMillisecondsF(),
                                  task.is_lead_up});
    unfired_timers_.insert(&timer);
  }
}

bool AceTrail::WillFireTimer(DOMTimer& timer) {
  return unfired_timers_.Take(&timer) &&
         timers_.at(&timer).origin == ace::Origin::Action;
}

rust::Vec<ace::LiveTimer> AceTrail::LiveTimers() const {
  rust::Vec<ace::LiveTimer> live;
  for (const auto& timer : unfired_timers_) {
    if (timer->IsActive() && live.size() < kMostLiveTimers) {
      live.push_back(timers_.at(timer.Get()));
    }
  }
  return live;
}

void AceTrail::Trace(Visitor* visitor) const {
  visitor->Trace(context_);
  visitor->Trace(own_contexts_);
  visitor->Trace(other_contexts_);
  visitor->Trace(timers_);
  visitor->Trace(unfired_timers_);
}

}  // namespace blink
