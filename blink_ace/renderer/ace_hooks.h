#ifndef ACE_BLINK_ACE_RENDERER_ACE_HOOKS_H_
#define ACE_BLINK_ACE_RENDERER_ACE_HOOKS_H_

#include <cstdint>
#include <optional>

#include "base/functional/callback_helpers.h"
#include "base/time/time.h"
#include "third_party/blink/renderer/core/core_export.h"
#include "third_party/blink/renderer/core/dom/container_node.h"
#include "third_party/blink/renderer/core/execution_context/execution_context.h"
#include "third_party/blink/renderer/platform/scheduler/public/task_attribution_tracker.h"

namespace blink {

class DOMTimer;
class HTMLInputElement;
class LocalFrame;

// What the patches in Blink's core call. Core cannot depend on modules, where
// the rest of ACE lives, so it sees only this interface. There is no instance
// until a client reads a frame of this process, and a hook costs one branch.
class CORE_EXPORT AceHooks {
 public:
  using TaskScope = scheduler::TaskAttributionTracker::TaskScope;

  // Marks the code that runs during its life as a timer's callback.
  class TimerScope {
    STACK_ALLOCATED();

   public:
    TimerScope(ExecutionContext& context, DOMTimer& timer)
        : hooks_(For(context)),
          task_scope_(hooks_ ? hooks_->WillFireTimer(context, timer)
                             : std::nullopt) {}
    ~TimerScope() {
      if (hooks_) {
        hooks_->DidFireTimer();
      }
    }

   private:
    AceHooks* const hooks_;
    std::optional<TaskScope> task_scope_;
  };

  // Main thread only.
  static AceHooks* Get() { return instance_; }
  // For code that also runs in workers.
  static AceHooks* For(ExecutionContext& context) {
    return context.IsWindow() ? instance_ : nullptr;
  }

  // Whether a `setTimeout` is due within `delay`. Defined beside the timers,
  // which are private to their file.
  static bool HasTimeoutWithin(ExecutionContext&, base::TimeDelta delay);

  virtual void DidChangeChildren(const ContainerNode&,
                                 const ContainerNode::ChildrenChange&) = 0;
  virtual void DidChangeAttribute(const Element&) = 0;
  virtual void DidOpenDocument(Document&) = 0;
  virtual void DidSetTimer(ExecutionContext&, DOMTimer&, base::TimeDelta) = 0;
  virtual void DidStartRequest(Document&, uint64_t request_id) = 0;
  virtual void DidEndRequest(Document&, uint64_t request_id) = 0;
  // Returns true if an action asked for the chooser, which then stays closed.
  virtual bool InterceptFileChooser(HTMLInputElement&) = 0;

 protected:
  virtual ~AceHooks() = default;

  virtual std::optional<TaskScope> WillFireTimer(ExecutionContext&,
                                                 DOMTimer&) = 0;
  virtual void DidFireTimer() = 0;

  static AceHooks* instance_;
};

// Lets the browser process reach `frame`. Called from modules.
void RegisterAceInterface(LocalFrame& frame);

}  // namespace blink

#endif  // ACE_BLINK_ACE_RENDERER_ACE_HOOKS_H_
