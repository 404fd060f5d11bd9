#ifndef ACE_BLINK_ACE_RENDERER_ACE_TRAIL_H_
#define ACE_BLINK_ACE_RENDERER_ACE_TRAIL_H_

#include <cstdint>

#include "base/time/time.h"
#include "third_party/blink/renderer/platform/heap/collection_support/heap_hash_set.h"
#include "third_party/blink/renderer/platform/heap/garbage_collected.h"
#include "third_party/blink/renderer/platform/heap/member.h"
#include "third_party/blink/renderer/platform/wtf/hash_set.h"

namespace blink {

class DOMTimer;
class ScriptToolContext;

// The work that one action has started in this process. The watches of all
// its frames share it, since one frame's timer may change another.
class AceTrail final : public GarbageCollected<AceTrail> {
 public:
  // Why the code that is running now runs.
  enum class Cause {
    kAction,
    // What the page was already doing, or another client's action.
    kBackground,
    // An event, a message, an observer: most likely the action's aftermath.
    kUnknown,
  };

  // What is known of the running task.
  struct Task {
    STACK_ALLOCATED();

   public:
    const AceTrail* dispatching = nullptr;
    DOMTimer* timer = nullptr;
    // Blink carries it through promises, requests and callbacks.
    ScriptToolContext* context = nullptr;
  };

  AceTrail();

  ScriptToolContext* context() const { return context_.Get(); }
  Cause CauseOf(const Task& task) const;

  // What continues in `context` is not this action's.
  void Disown(ScriptToolContext* context);
  void DidDispatch();
  void DidChange() { last_change_ = base::TimeTicks::Now(); }
  void DidSetTimer(const Task& task, DOMTimer& timer, base::TimeDelta delay);
  void WillFireTimer(DOMTimer& timer);
  void DidStartRequest(const Task& task, uint64_t request_id);
  void DidEndRequest(uint64_t request_id);

  bool IsPending() const;
  // Whether the action or one of its requests ended a moment ago.
  bool IsRecent() const;
  double SinceCauseMs() const;
  double SinceChangeMs() const;

  void Trace(Visitor* visitor) const;

 private:
  // Whether work that `task` starts is the action's.
  bool Claims(const Task& task);

  const Member<ScriptToolContext> context_;
  HeapHashSet<WeakMember<ScriptToolContext>> own_contexts_;
  HeapHashSet<WeakMember<ScriptToolContext>> other_contexts_;
  HeapHashSet<WeakMember<DOMTimer>> own_timers_;
  HeapHashSet<WeakMember<DOMTimer>> awaited_timers_;
  HashSet<uint64_t> requests_;
  base::TimeTicks last_cause_ = base::TimeTicks::Now();
  base::TimeTicks last_change_ = last_cause_;
};

}  // namespace blink

#endif  // ACE_BLINK_ACE_RENDERER_ACE_TRAIL_H_
