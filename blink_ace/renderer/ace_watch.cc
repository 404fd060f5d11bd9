#include "ace/blink_ace/renderer/ace_watch.h"

#include <algorithm>

#include "ace/blink_ace/renderer/ace_fence.h"
#include "ace/blink_ace/renderer/ace_gate.h"
#include "ace/blink_ace/renderer/ace_scene.h"
#include "third_party/blink/renderer/core/animation/animation.h"
#include "third_party/blink/renderer/core/animation/css/css_transition.h"
#include "third_party/blink/renderer/core/animation/document_timeline.h"
#include "third_party/blink/renderer/core/dom/document.h"
#include "third_party/blink/renderer/core/dom/dom_node_ids.h"
#include "third_party/blink/renderer/core/dom/element.h"
#include "third_party/blink/renderer/core/dom/layout_tree_builder_traversal.h"
#include "third_party/blink/renderer/core/dom/scripted_animation_controller.h"
#include "third_party/blink/renderer/core/frame/local_dom_window.h"
#include "third_party/blink/renderer/core/frame/local_frame.h"
#include "third_party/blink/renderer/core/page/focus_controller.h"
#include "third_party/blink/renderer/core/page/page.h"
#include "third_party/blink/renderer/core/page/page_animator.h"
#include "third_party/blink/renderer/core/view_transition/view_transition_utils.h"

namespace blink {

namespace {

constexpr size_t kMostAnimations = 200;

}  // namespace

AceWatch::AceWatch(Document& document,
                   AceTrail& trail,
                   rust::Box<ace::Scene> before,
                   Element* chooser_input)
    : document_(document),
      trail_(trail),
      chooser_input_(chooser_input),
      first_focused_(AceFocusedElement(document)),
      core_(ace::NewFrameWatch(std::move(before))),
      had_frame_callback_(
          document.GetScriptedAnimationController().HasFrameCallback()) {
  for (const auto& animation : document.Timeline().GetAnimations()) {
    last_animation_ = std::max(last_animation_, animation->SequenceNumber());
  }
}

AceWatch::~AceWatch() = default;

Node* AceWatch::Planned(bool is_goal) const {
  Node* node = DOMNodeIds::NodeForId(core_->Node(is_goal));
  const bool is_there = node && document_->IsActive() &&
                        node->GetDocument() == document_ &&
                        (node->isConnected() || node == chooser_input_);
  return is_there ? node : nullptr;
}

ace::Origin AceWatch::OriginOf(const AceTrail::Task& task) const {
  const ace::Origin origin = trail_->OriginOf(task);
  // Frame callbacks have no hook, and a loop of them that predates the action
  // has no context. A frame also delivers events, such as the action's
  // `scroll`.
  const bool is_in_older_loop =
      origin == ace::Origin::Unknown && had_frame_callback_ &&
      document_->IsActive() &&
      document_->GetPage()->Animator().IsServicingAnimations() &&
      !document_->domWindow()->CurrentEvent();
  return is_in_older_loop ? ace::Origin::Page : origin;
}

ace::Underway AceWatch::Underway() const {
  // A transition begins only when style is next worked out.
  document_->UpdateStyleAndLayoutTree();
  const ScriptedAnimationController& frames =
      document_->GetScriptedAnimationController();
  ace::Underway underway = {};
  underway.timers = trail_->LiveTimers();
  underway.wants_frame =
      frames.HasFrameCallback() || frames.HasScheduledFrameTasks();
  underway.has_view_transition =
      !!ViewTransitionUtils::GetTransition(*document_);
  underway.chooser = chooser_key;
  for (const auto& animation : document_->Timeline().GetAnimations()) {
    if (animation->SequenceNumber() <= last_animation_ ||
        !animation->Playing() || !animation->effect() ||
        underway.animations.size() >= kMostAnimations) {
      continue;
    }
    const auto* transition = DynamicTo<CSSTransition>(animation.Get());
    underway.animations.push_back(
        {animation->effect()->NormalizedTiming().end_time.InMillisecondsF(),
         animation->CurrentTimeInternal()
             .value_or(AnimationTimeDelta())
             .InMillisecondsF(),
         rust::String::lossy(
             transition ? transition->transitionProperty().Utf8() : "")});
  }
  return underway;
}

bool AceWatch::TargetHadFocus() const {
  return first_focused_ && first_focused_ == Planned(/*is_goal=*/false);
}

void AceWatch::TakeFocusAsHolder() {
  holder_ = AceFocusedElement(*document_);
}

bool AceWatch::HoldsFocus() const {
  if (!document_->IsActive()) {
    return false;
  }
  const Node* target = Planned(/*is_goal=*/false);
  if (target == document_) {
    return true;
  }
  if (document_->GetPage()->GetFocusController().FocusedOrMainFrame() !=
      document_->GetFrame()) {
    return false;
  }
  const Element* focused = AceFocusedElement(*document_);
  for (const Node* node = focused; node && target;
       node = LayoutTreeBuilderTraversal::Parent(*node)) {
    if (node == target) {
      return true;
    }
  }
  return focused == holder_;
}

AceGate& AceWatch::OpenGate() {
  CloseGate();
  gate_ = MakeGarbageCollected<AceGate>(*this);
  gate_->Listen();
  return *gate_;
}

void AceWatch::CloseGate() {
  if (AceGate* gate = gate_.Release()) {
    gate->StopListening();
  }
}

AceFence& AceWatch::RaiseFence() {
  if (!fence_) {
    fence_ = MakeGarbageCollected<AceFence>(*this);
  }
  fence_->Listen();
  return *fence_;
}

void AceWatch::Trace(Visitor* visitor) const {
  visitor->Trace(document_);
  visitor->Trace(trail_);
  visitor->Trace(chooser_input_);
  visitor->Trace(first_focused_);
  visitor->Trace(holder_);
  visitor->Trace(gate_);
  visitor->Trace(fence_);
}

}  // namespace blink
