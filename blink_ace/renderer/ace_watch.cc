#include "ace/blink_ace/renderer/ace_watch.h"

#include <algorithm>
#include <vector>

#include "ace/blink_ace/common/ace_ffi.h"
#include "ace/blink_ace/renderer/ace_agent.h"
#include "ace/blink_ace/renderer/ace_flags.h"
#include "base/timer/elapsed_timer.h"
#include "third_party/blink/renderer/core/animation/animation.h"
#include "third_party/blink/renderer/core/animation/document_timeline.h"
#include "third_party/blink/renderer/core/dom/document.h"
#include "third_party/blink/renderer/core/dom/element.h"
#include "third_party/blink/renderer/core/dom/scripted_animation_controller.h"
#include "third_party/blink/renderer/core/frame/local_dom_window.h"
#include "third_party/blink/renderer/core/page/page.h"
#include "third_party/blink/renderer/core/page/page_animator.h"

namespace blink {

namespace {

// A change is compared this soon, in case it does not last...
constexpr base::TimeDelta kSampleDelay = base::Milliseconds(50);
// ...but comparing takes only a small share of the page's time...
constexpr int kSampleDelayPerCost = 8;
// ...and ends, since a client need never ask for the effects.
constexpr double kSamplingMs = 5000;
constexpr wtf_size_t kMostChangedNodes = 100000;
// A page with an endless animation loop always wants another frame.
constexpr double kLongestFrameMs = 100;

std::vector<uint32_t> Keys(const HashSet<DOMNodeId>& nodes) {
  return {nodes.begin(), nodes.end()};
}

}  // namespace

AceWatch::AceWatch(AceAgent& agent, AceTrail& trail)
    : agent_(agent),
      trail_(trail),
      chooser_input_(agent.chooser_input()),
      core_(ace::NewFrameWatch(
          agent.Capture(/*include_links=*/false, chooser_input_))),
      plan_(),
      sample_timer_(agent.TaskRunner(), this, &AceWatch::Sample) {
  had_frame_callback_ =
      agent.GetDocument().GetScriptedAnimationController().HasFrameCallback();
  for (const auto& animation : agent.GetDocument().Timeline().GetAnimations()) {
    last_animation_ = std::max(last_animation_, animation->SequenceNumber());
  }
}

void AceWatch::Plan(DOMNodeId target, std::string_view params) {
  target_ = target;
  plan_ = core_->Plan(target, ace::Bytes(params));
}

bool AceWatch::IsInOlderFrameLoop() const {
  const Document& document = agent_->GetDocument();
  // A frame also delivers events, such as the `scroll` that an action caused.
  return had_frame_callback_ && document.IsActive() &&
         document.GetPage()->Animator().IsServicingAnimations() &&
         !document.domWindow()->CurrentEvent();
}

void AceWatch::DidChange(bool is_background, DOMNodeId parent, DOMNodeId node) {
  HashSet<DOMNodeId>& changed = is_background ? restless_ : touched_;
  if (changed.size() < kMostChangedNodes) {
    changed.insert(is_background ? node : parent);
  }
  if (is_background) {
    return;
  }
  trail_->DidChange();
  if (!sample_timer_.IsActive() && trail_->SinceCauseMs() < kSamplingMs) {
    sample_timer_.StartOneShot(
        std::max(kSampleDelay, sample_cost_ * kSampleDelayPerCost), FROM_HERE);
  }
}

rust::String AceWatch::Progress() const {
  ace::Progress progress = {};
  progress.is_pending = trail_->IsPending();
  progress.is_drawing = IsDrawing();
  progress.since_cause_ms = trail_->SinceCauseMs();
  progress.since_change_ms = trail_->SinceChangeMs();
  return ace::EncodeProgress(progress);
}

rust::String AceWatch::Changes() {
  const base::ElapsedTimer timer;
  sample_timer_.Stop();
  const rust::Box<ace::Scene> after =
      agent_->Capture(/*include_links=*/false, chooser_input_);
  rust::String changes = core_->Compare(*after, ace::Slice(Keys(restless_)),
                                        ace::Slice(Keys(touched_)));
  sample_cost_ = timer.Elapsed();
  return changes;
}

bool AceWatch::IsDrawing() const {
  Document& document = agent_->GetDocument();
  if (!document.IsActive()) {
    return false;
  }
  // A transition begins only when style is next worked out.
  document.UpdateStyleAndLayoutTree();
  const ScriptedAnimationController& frames =
      document.GetScriptedAnimationController();
  if ((frames.HasFrameCallback() || frames.HasScheduledFrameTasks()) &&
      trail_->SinceChangeMs() < kLongestFrameMs) {
    return true;
  }
  for (const auto& animation : document.Timeline().GetAnimations()) {
    if (animation->SequenceNumber() > last_animation_ &&
        AceIsMoving(*animation) && animation->effect() &&
        ace::Awaits(
            animation->effect()->NormalizedTiming().end_time.InMillisecondsF(),
            0)) {
      return true;
    }
  }
  return false;
}

void AceWatch::Sample(TimerBase*) {
  Changes();
}

void AceWatch::Trace(Visitor* visitor) const {
  visitor->Trace(agent_);
  visitor->Trace(trail_);
  visitor->Trace(chooser_input_);
  visitor->Trace(sample_timer_);
}

}  // namespace blink
