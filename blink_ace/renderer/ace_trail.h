#ifndef ACE_BLINK_ACE_RENDERER_ACE_TRAIL_H_
#define ACE_BLINK_ACE_RENDERER_ACE_TRAIL_H_

#include "ace/rust_core/src/ffi/recording.rs.h"
#include "base/time/time.h"
#include "third_party/blink/renderer/platform/heap/collection_support/heap_hash_map.h"
#include "third_party/blink/renderer/platform/heap/collection_support/heap_hash_set.h"
#include "third_party/blink/renderer/platform/heap/garbage_collected.h"
#include "third_party/blink/renderer/platform/heap/member.h"

namespace blink {

class DOMTimer;
class ScriptToolContext;

// The clock of all times that the core gets from a renderer.
inline double AceNowMs() {
  return base::TimeTicks::Now().since_origin().InMillisecondsF();
}

// Tells which tasks of this process descend from one action. The watches of all
// its frames share it, since one frame's timer may change another.
class AceTrail final : public GarbageCollected<AceTrail> {
 public:
  // What is known of the running task.
  struct Task {
    STACK_ALLOCATED();

   public:
    const AceTrail* dispatching = nullptr;
    // The op that is being dispatched only leads up to its action.
    bool is_lead_up = false;
    DOMTimer* timer = nullptr;
    // Blink carries it through promises, requests and callbacks.
    ScriptToolContext* context = nullptr;
  };

  AceTrail();

  ScriptToolContext* context() const { return context_.Get(); }
  ace::Origin OriginOf(const Task& task) const;

  // What continues in `context` is not this action's.
  void Disown(ScriptToolContext* context);
  // The task starts work that will continue in its context.
  void WillContinue(const Task& task);
  void DidSetTimer(const Task& task, DOMTimer& timer, base::TimeDelta delay);
  // Returns whether this is the first firing of one of the action's timers.
  bool WillFireTimer(DOMTimer& timer);
  rust::Vec<ace::LiveTimer> LiveTimers() const;

  void Trace(Visitor* visitor) const;

 private:
  const Member<ScriptToolContext> context_;
  HeapHashSet<WeakMember<ScriptToolContext>> own_contexts_;
  HeapHashSet<WeakMember<ScriptToolContext>> other_contexts_;
  // Any timer that is not here is the page's own.
  HeapHashMap<WeakMember<DOMTimer>, ace::LiveTimer> timers_;
  HeapHashSet<WeakMember<DOMTimer>> unfired_timers_;
};

}  // namespace blink

#endif  // ACE_BLINK_ACE_RENDERER_ACE_TRAIL_H_
