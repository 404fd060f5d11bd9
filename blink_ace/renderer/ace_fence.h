#ifndef ACE_BLINK_ACE_RENDERER_ACE_FENCE_H_
#define ACE_BLINK_ACE_RENDERER_ACE_FENCE_H_

#include "base/time/time.h"
#include "third_party/blink/renderer/core/dom/events/native_event_listener.h"
#include "third_party/blink/renderer/platform/heap/member.h"
#include "third_party/blink/renderer/platform/wtf/text/wtf_string.h"

namespace blink {

class AceWatch;

// Stops each event that comes to a banned control, whoever has sent it. The
// core says which those are; see rust_core/src/action/fence.rs.
class AceFence final : public NativeEventListener {
 public:
  explicit AceFence(AceWatch& watch);
  ~AceFence() override;

  // Has the core judge the document as it is now, and gives its answer.
  String Renew(const String& terms);
  void Listen();
  void StopListening();
  // The action's input has ended, so a trusted event is somebody else's.
  void Rest();

  // NativeEventListener:
  void Invoke(ExecutionContext*, Event*) override;
  void Trace(Visitor* visitor) const override;

 private:
  const Member<AceWatch> watch_;
  String terms_;
  // The document's, at the latest renewal.
  uint64_t dom_version_ = 0;
  // Null until the rest.
  base::TimeTicks expiry_;
  bool has_stopped_ = false;
};

}  // namespace blink

#endif  // ACE_BLINK_ACE_RENDERER_ACE_FENCE_H_
