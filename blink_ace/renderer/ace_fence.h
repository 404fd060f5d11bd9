#ifndef ACE_BLINK_ACE_RENDERER_ACE_FENCE_H_
#define ACE_BLINK_ACE_RENDERER_ACE_FENCE_H_

#include "base/time/time.h"
#include "third_party/blink/renderer/core/dom/events/native_event_listener.h"
#include "third_party/blink/renderer/platform/heap/member.h"

namespace blink {

class AceWatch;

// Stops each event that comes to a banned control, whoever has sent it. The
// core says which those are; see rust_core/src/action/fence.rs.
class AceFence final : public NativeEventListener {
 public:
  explicit AceFence(AceWatch& watch);

  void Listen();
  void StopListening();
  // The action's input has ended, so a trusted event is somebody else's.
  void Rest();

  bool has_stopped() const { return has_stopped_; }

  // NativeEventListener:
  void Invoke(ExecutionContext*, Event*) override;
  void Trace(Visitor* visitor) const override;

 private:
  const Member<AceWatch> watch_;
  // Null until the rest.
  base::TimeTicks expiry_;
  bool has_stopped_ = false;
};

}  // namespace blink

#endif  // ACE_BLINK_ACE_RENDERER_ACE_FENCE_H_
