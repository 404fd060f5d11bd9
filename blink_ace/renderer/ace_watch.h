#ifndef ACE_BLINK_ACE_RENDERER_ACE_WATCH_H_
#define ACE_BLINK_ACE_RENDERER_ACE_WATCH_H_

#include <optional>
#include <string_view>

#include "ace/blink_ace/renderer/ace_trail.h"
#include "ace/rust_core/src/ffi/renderer.rs.h"
#include "third_party/blink/renderer/platform/graphics/dom_node_id.h"
#include "third_party/blink/renderer/platform/timer.h"
#include "third_party/blink/renderer/platform/wtf/text/wtf_string.h"

namespace blink {

class AceAgent;
class Element;

// One document as it was before one session's latest action, that action's
// plan if it is aimed here, and who has changed what since.
class AceWatch final : public GarbageCollected<AceWatch> {
 public:
  AceWatch(AceAgent& agent, AceTrail& trail);

  AceTrail& trail() const { return *trail_; }
  const ace::FrameWatch& core() const { return *core_; }
  const ace::Planned& plan() const { return plan_; }
  DOMNodeId target() const { return target_; }

  void Plan(DOMNodeId target, std::string_view params);

  // Whether the running code is most likely an animation loop that predates the
  // action. Frame callbacks have no hook, and such a loop has no context.
  bool IsInOlderFrameLoop() const;
  // `parent` holds `node`, or is it.
  void DidChange(bool is_background, DOMNodeId parent, DOMNodeId node);
  rust::String Progress() const;
  rust::String Changes();
  void Stop() { sample_timer_.Stop(); }

  // How the plan's steps ended.
  String refusal;
  DOMNodeId chooser_key = kInvalidDOMNodeId;

  void Trace(Visitor* visitor) const;

 private:
  bool IsDrawing() const;
  void Sample(TimerBase*);

  const Member<AceAgent> agent_;
  const Member<AceTrail> trail_;
  const Member<Element> chooser_input_;
  rust::Box<ace::FrameWatch> core_;
  ace::Planned plan_;
  DOMNodeId target_ = kInvalidDOMNodeId;
  // Animations with a higher number began after the action.
  unsigned last_animation_ = 0;
  bool had_frame_callback_ = false;
  HashSet<DOMNodeId> restless_;
  HashSet<DOMNodeId> touched_;
  HeapTaskRunnerTimer<AceWatch> sample_timer_;
  base::TimeDelta sample_cost_;
};

}  // namespace blink

#endif  // ACE_BLINK_ACE_RENDERER_ACE_WATCH_H_
