#ifndef ACE_BLINK_ACE_RENDERER_ACE_HOOKS_H_
#define ACE_BLINK_ACE_RENDERER_ACE_HOOKS_H_

#include <cstdint>
#include <optional>
#include <utility>

#include "base/time/time.h"
#include "third_party/blink/renderer/core/core_export.h"
#include "third_party/blink/renderer/core/dom/container_node.h"
#include "third_party/blink/renderer/core/execution_context/execution_context.h"
#include "third_party/blink/renderer/platform/scheduler/public/task_attribution_tracker.h"

namespace blink {

class DOMTimer;
class HTMLInputElement;
class KURL;
class LocalFrame;
class ResourceError;
class ResourceRequest;
class ResourceResponse;
enum class ResourceType : uint8_t;

// What the patches in Blink's core call. Core cannot depend on modules, where
// the rest of ACE lives, so it sees only this interface. There is no instance
// until a client reads a frame of this process, and until then a hook costs one
// branch.
class CORE_EXPORT AceHooks {
 public:
  using TaskScope = scheduler::TaskAttributionTracker::TaskScope;

  // What happens on a WebSocket, or between a page and its worker.
  enum Traffic { kOpening, kOpened, kSent, kReceived };

  // Marks the code that runs during its life as a timer's callback.
  class CORE_EXPORT TimerScope {
    STACK_ALLOCATED();

   public:
    explicit TimerScope(ExecutionContext& context) : hooks_(For(context)) {}
    ~TimerScope() {
      if (hooks_) {
        hooks_->DidFireTimer();
      }
    }

    // Must be called once. The result is no member, since core has no file in
    // which such a class could have its constructor.
    std::optional<TaskScope> Enter(ExecutionContext& context, DOMTimer& timer) {
      return hooks_ ? hooks_->WillFireTimer(context, timer) : std::nullopt;
    }

   private:
    AceHooks* const hooks_;
  };

  // Main thread only.
  static AceHooks* Get() { return instance_; }
  template <typename Hook, typename... Arguments>
  static void Call(Hook hook, Arguments&&... arguments) {
    if (instance_) {
      (instance_->*hook)(std::forward<Arguments>(arguments)...);
    }
  }

  // For code that also runs in workers.
  static AceHooks* For(ExecutionContext& context) {
    return context.IsWindow() ? instance_ : nullptr;
  }
  template <typename Hook, typename... Arguments>
  static void CallIn(ExecutionContext* context,
                     Hook hook,
                     Arguments&&... arguments) {
    if (AceHooks* hooks = context ? For(*context) : nullptr) {
      (hooks->*hook)(*context, std::forward<Arguments>(arguments)...);
    }
  }
  // `url` is null for a worker.
  static void Note(ExecutionContext* context,
                   Traffic traffic,
                   const void* channel,
                   const KURL* url = nullptr) {
    CallIn(context, &AceHooks::DidUseChannel, traffic, channel, url);
  }

  // Whether a `setTimeout` is due within `delay`. Defined beside the timers,
  // which are private to their file.
  static bool HasTimeoutWithin(ExecutionContext&, base::TimeDelta delay);

  virtual void DidChangeChildren(const ContainerNode&,
                                 const ContainerNode::ChildrenChange&) = 0;
  virtual void DidChangeAttribute(const Element&, const QualifiedName&) = 0;
  virtual void DidOpenDocument(Document&) = 0;
  virtual void DidSetTimer(ExecutionContext&, DOMTimer&, base::TimeDelta) = 0;
  virtual void DidPostTask(ExecutionContext&, base::TimeDelta delay) = 0;
  virtual void DidRequest(Document&, const ResourceRequest&, ResourceType) = 0;
  virtual void DidRespond(Document&, uint64_t id, const ResourceResponse&) = 0;
  // The error is null on success.
  virtual void DidEndRequest(Document&, uint64_t id, const ResourceError*) = 0;
  virtual void DidUseChannel(ExecutionContext&,
                             Traffic,
                             const void* channel,
                             const KURL*) = 0;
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
