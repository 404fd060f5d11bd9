#include "ace/blink_ace/renderer/ace_agent.h"

#include "ace/blink_ace/renderer/ace_aim.h"
#include "ace/blink_ace/renderer/ace_fence.h"
#include "ace/blink_ace/renderer/ace_gate.h"
#include "ace/blink_ace/renderer/ace_ops.h"
#include "ace/blink_ace/renderer/ace_recorder.h"
#include "ace/blink_ace/renderer/ace_scene.h"
#include "ace/blink_ace/renderer/ace_strings.h"
#include "ace/blink_ace/renderer/ace_tracker.h"
#include "ace/blink_ace/renderer/ace_watch.h"
#include "base/auto_reset.h"
#include "base/trace_event/trace_event.h"
#include "third_party/blink/public/platform/interface_registry.h"
#include "third_party/blink/public/platform/task_type.h"
#include "third_party/blink/renderer/core/dom/dom_node_ids.h"
#include "third_party/blink/renderer/core/dom/shadow_root.h"
#include "third_party/blink/renderer/core/frame/local_dom_window.h"
#include "third_party/blink/renderer/core/frame/local_frame.h"
#include "third_party/blink/renderer/core/html/forms/html_input_element.h"
#include "third_party/blink/renderer/core/html/html_frame_owner_element.h"
#include "third_party/blink/renderer/core/loader/document_loader.h"
#include "third_party/blink/renderer/core/page/focus_controller.h"
#include "third_party/blink/renderer/core/page/page.h"
#include "third_party/blink/renderer/platform/loader/fetch/resource_fetcher.h"
#include "third_party/blink/renderer/platform/wtf/functional.h"

namespace blink {

namespace {

namespace wire = ace::mojom::blink;

// Enough for an outer frame to find one that it does not cover.
constexpr wtf_size_t kSpotsOfInnerFrame = 32;

double SinceMs(base::TimeTicks time) {
  return (base::TimeTicks::Now() - time).InMillisecondsF();
}

// A change inside a form control is a change to the control.
DOMNodeId KeyOf(const Node& node) {
  return (node.IsInUserAgentShadowRoot() ? node.OwnerShadowHost()
                                         : const_cast<Node*>(&node))
      ->GetDomNodeId();
}

}  // namespace

void RegisterAceInterface(LocalFrame& frame) {
  frame.GetInterfaceRegistry()->AddAssociatedInterface(
      BindRepeating(&AceAgent::Bind, WrapWeakPersistent(&frame)));
}

const char AceAgent::kSupplementName[] = "AceAgent";

AceAgent* AceAgent::From(const Document& document) {
  return Supplement<Document>::From<AceAgent>(document);
}

void AceAgent::Bind(LocalFrame* frame,
                    mojo::PendingAssociatedReceiver<wire::Agent> receiver) {
  if (!frame || !frame->GetDocument() || !frame->GetDocument()->IsActive()) {
    return;
  }
  Document& document = *frame->GetDocument();
  AceAgent* agent = From(document);
  if (!agent) {
    AceTracker::Ensure();
    agent = MakeGarbageCollected<AceAgent>(document);
    ProvideTo(document, agent);
  }
  agent->receiver_.reset();
  // Never throttled, and in order with the frame's navigations.
  agent->receiver_.Bind(
      std::move(receiver),
      document.GetTaskRunner(TaskType::kInternalNavigationAssociated));
}

AceAgent::AceAgent(Document& document)
    : Supplement<Document>(document),
      receiver_(this, document.domWindow()),
      recorder_(MakeGarbageCollected<AceRecorder>(document)),
      keeper_(MakeGarbageCollected<AceKeeper>(document)),
      created_(document.GetTiming().DomLoading()) {
  if (created_.is_null()) {
    created_ = base::TimeTicks::Now();
  }
}

AceAgent::~AceAgent() = default;

rust::Box<ace::Scene> AceAgent::Capture(AceKeeper::Order order,
                                        Element* chooser_input) {
  TRACE_EVENT("devtools", "AceAgent::Capture");
  const base::AutoReset<bool> capturing(&is_capturing_, true);
  return keeper_->Capture(order, chooser_input);
}

void AceAgent::DidChange(const Node& parent,
                         const Node& node,
                         ace::ChangeKind kind) {
  if (is_capturing_) {
    return;
  }
  // How a control draws its own parts is no change of style by the page.
  const bool is_inside = parent.IsInUserAgentShadowRoot();
  recorder_->Now().Changed(KeyOf(parent), KeyOf(is_inside ? parent : node),
                           is_inside ? ace::ChangeKind::Attribute : kind);
}

void AceAgent::DidChangeStructure() {
  if (!is_capturing_) {
    last_structure_change_ = base::TimeTicks::Now();
  }
}

void AceAgent::DidReopen() {
  ++reopenings_;
  created_ = base::TimeTicks::Now();
}

bool AceAgent::InterceptFileChooser(const AceTrail::Task& task,
                                    HTMLInputElement& input) {
  bool is_intercepted = false;
  for (const auto& watch : recorder_->watches().Values()) {
    if (watch->trail().OriginOf(task) != ace::Origin::Page) {
      watch->chooser_key = input.GetDomNodeId();
      chooser_input_ = &input;
      is_intercepted = true;
    }
  }
  return is_intercepted;
}

void AceAgent::Look(wire::ReadingPtr reading, LookCallback callback) {
  auto content = wire::Content::New();
  if (reading) {
    const rust::String tree = sender_->Encode(
        *Capture({reading->include_links, reading->is_fresh, reading->listens},
                 nullptr),
        ace::Bytes(reading->order.Utf8()), ace::Bytes(reading->held.Utf8()));
    content->tree = base::as_byte_span(ace::View(tree));
  }
  content->activity = Activity();
  content->reopenings = reopenings_;
  content->title =
      GetDocument().title().IsNull() ? g_empty_string : GetDocument().title();
  const LocalFrame* frame = GetDocument().GetFrame();
  for (Frame* child = frame ? frame->FirstChild() : nullptr; child;
       child = child->NextSibling()) {
    if (HTMLFrameOwnerElement* owner = child->DeprecatedLocalOwner()) {
      content->owners.push_back(wire::FrameOwner::New(
          owner->GetDomNodeId(), child->GetDevToolsFrameToken()));
    }
  }
  std::move(callback).Run(std::move(content));
}

void AceAgent::AwaitStir(AwaitStirCallback callback) {
  keeper_->Listen(std::move(callback));
}

void AceAgent::Watch(uint64_t id) {
  if (GetDocument().IsActive()) {
    // Without it no focus event fires. The browser asks too, but on another
    // pipe.
    GetDocument().GetPage()->GetFocusController().SetActive(true);
    GetDocument().GetPage()->GetFocusController().SetFocused(true);
  }
  // That has run the page's script.
  if (GetDocument().IsActive()) {
    recorder_->Add(id, *MakeGarbageCollected<AceWatch>(
                           GetDocument(), AceTracker::Ensure().TrailOf(id),
                           Capture({}, chooser_input_), chooser_input_));
  }
}

void AceAgent::Rest(uint64_t id) {
  if (AceWatch* watch = recorder_->WatchOf(id)) {
    watch->CloseGate();
    if (AceFence* fence = watch->fence()) {
      fence->Rest();
    }
    AceOp::EndDrag(*watch);
  }
}

void AceAgent::Unwatch(uint64_t id) {
  recorder_->Remove(id);
}

void AceAgent::Plan(uint64_t id,
                    bool is_goal,
                    uint32_t key,
                    const String& params,
                    PlanCallback callback) {
  AceWatch* watch = recorder_->WatchOf(id);
  std::move(callback).Run(watch ? AceString(watch->core().Plan(
                                      is_goal, key, ace::Bytes(params.Utf8())))
                                : g_empty_string);
}

void AceAgent::Fence(uint64_t id, const String& terms, FenceCallback callback) {
  AceWatch* watch = recorder_->WatchOf(id);
  if (!watch) {
    return std::move(callback).Run(g_empty_string);
  }
  std::move(callback).Run(watch->RaiseFence().Renew(terms));
}

void AceAgent::Aim(uint64_t id,
                   bool is_goal,
                   uint8_t placement,
                   AimCallback callback) {
  wire::SpotsPtr found = NoSpots();
  if (AceWatch* watch = recorder_->WatchOf(id)) {
    AceAim aim(*watch, is_goal);
    const bool is_outermost =
        GetDocument().GetFrame()->LocalFrameRoot().IsOutermostMainFrame();
    for (const gfx::PointF& point :
         aim.Find(is_outermost ? 1 : kSpotsOfInnerFrame,
                  static_cast<AcePlacement>(placement))) {
      found->spots.push_back(wire::Spot::New(point, point));
    }
    if (found->spots.empty()) {
      found->refusal = aim.Refusal();
    }
  }
  std::move(callback).Run(std::move(found));
}

void AceAgent::Expose(const base::UnguessableToken& child_token,
                      Vector<wire::SpotPtr> spots,
                      ExposeCallback callback) {
  wire::SpotsPtr found = NoSpots();
  const LocalFrame* frame = GetDocument().GetFrame();
  Frame* child = frame ? frame->FirstChild() : nullptr;
  while (child && child->GetDevToolsFrameToken() != child_token) {
    child = child->NextSibling();
  }
  if (HTMLFrameOwnerElement* owner =
          child ? child->DeprecatedLocalOwner() : nullptr) {
    for (const wire::SpotPtr& spot : spots) {
      if (const std::optional<gfx::PointF> here =
              AceExpose(*owner, spot->here)) {
        found->spots.push_back(wire::Spot::New(spot->origin, *here));
      }
    }
  }
  std::move(callback).Run(std::move(found));
}

void AceAgent::Perform(uint64_t id,
                       const String& encoded,
                       const gfx::PointF& point,
                       bool is_lead_up,
                       base::TimeTicks expiry,
                       PerformCallback callback) {
  TRACE_EVENT("devtools", "AceAgent::Perform");
  const auto end_with = [&](const ace::Outcome& outcome) {
    std::move(callback).Run(
        wire::Start::New(false, AceString(ace::EncodeOutcome(outcome))));
  };
  AceWatch* watch = recorder_->WatchOf(id);
  // A page that is on its way into the back-forward cache gets no events.
  if (!watch || !GetDocument().IsActive() ||
      GetDocument().GetPage()->DispatchedPagehideAndStillHidden()) {
    return end_with({ace::OutcomeKind::Gone});
  }
  // A page that is paused in the debugger ignores input.
  if (base::TimeTicks::Now() > expiry || GetDocument().GetPage()->Paused()) {
    return std::move(callback).Run(wire::Start::New(true, g_empty_string));
  }
  const ace::Op op = ace::DecodeOp(ace::Bytes(encoded.Utf8()));
  AceOp performer(*watch, op, point, is_lead_up);
  if (const std::optional<ace::Outcome> outcome = performer.Check()) {
    return end_with(*outcome);
  }
  std::move(callback).Run(wire::Start::New(false, g_empty_string));
  recorder_->recording().Acted(AceNowMs(), id);
  watch->is_performing = true;
  AceTracker::Ensure().Dispatch(watch->trail(), GetDocument(), is_lead_up,
                                [&] { watch->outcome = performer.Run(); });
  watch->is_performing = false;
  if (watch->after_op) {
    std::move(watch->after_op).Run();
  }
}

void AceAgent::GetOutcome(uint64_t id, GetOutcomeCallback callback) {
  // Messages also come in while a handler waits for a debugger, as one does
  // that opens a window.
  if (AceWatch* watch = recorder_->WatchOf(id); watch && watch->is_performing) {
    watch->after_op =
        blink::BindOnce(&AceAgent::GetOutcome, WrapWeakPersistent(this), id,
                        std::move(callback));
    return;
  }
  // The watch goes only with a document that the op's own events have ended.
  ace::Outcome outcome = {ace::OutcomeKind::Done};
  if (const AceWatch* watch = recorder_->WatchOf(id)) {
    outcome = watch->outcome;
    if (const AceGate* gate = watch->gate();
        gate && gate->guards_press() && gate->has_seen_press()) {
      outcome.kind = gate->has_stopped() ? ace::OutcomeKind::Stopped
                                         : ace::OutcomeKind::Done;
    } else if (gate && gate->guards_offer()) {
      outcome.kind = gate->has_stopped()       ? ace::OutcomeKind::Stopped
                     : gate->IsOfferAccepted() ? ace::OutcomeKind::Done
                                               : ace::OutcomeKind::Cancelled;
    }
  }
  std::move(callback).Run(AceString(ace::EncodeOutcome(outcome)));
}

void AceAgent::Poll(uint64_t id, bool capture, PollCallback callback) {
  AceWatch* watch = recorder_->WatchOf(id);
  if (!watch) {
    return std::move(callback).Run(g_empty_string);
  }
  // A document that was shut for a grab in one of its frames opens again.
  if (!watch->Planned(/*is_goal=*/false)) {
    watch->CloseGate();
  }
  if (capture) {
    watch->core().Keep(Capture({}, watch->chooser_input()));
  }
  const base::AutoReset<bool> capturing(&is_capturing_, true);
  const ace::Underway underway = watch->Underway();
  std::move(callback).Run(
      AceString(recorder_->recording().EncodeLog(AceNowMs(), id, underway)));
}

void AceAgent::Compare(uint64_t id,
                       const String& judgement,
                       CompareCallback callback) {
  TRACE_EVENT("devtools", "AceAgent::Compare");
  AceWatch* watch = recorder_->WatchOf(id);
  if (!watch) {
    return std::move(callback).Run(g_empty_string);
  }
  const rust::String noise =
      recorder_->recording().EncodeNoise(id, ace::Bytes(judgement.Utf8()));
  std::move(callback).Run(
      AceString(watch->core().Compare(ace::Bytes(ace::View(noise)))));
}

String AceAgent::Activity() const {
  Document& document = GetDocument();
  ace::Activity activity = {};
  size_t requests = 0;
  if (document.IsActive()) {
    activity.age_ms = SinceMs(created_);
    activity.is_loaded =
        document.LoadEventFinished() || document.IsInitialEmptyDocument();
    requests = document.Fetcher()->ActiveRequestCount();
    activity.has_short_timer = AceHooks::HasTimeoutWithin(
        *document.domWindow(),
        base::Milliseconds(ace::GetLimits().short_timer_ms));
    activity.network_idle_ms =
        SinceMs(std::max({created_, document.GetTiming().DomComplete(),
                          document.Loader()->GetTiming().LoadEventEnd()}));
    activity.structure_idle_ms = SinceMs(last_structure_change_);
  }
  return AceString(
      recorder_->recording().EncodeActivity(AceNowMs(), activity, requests));
}

wire::SpotsPtr AceAgent::NoSpots() const {
  LocalFrame* frame = GetDocument().GetFrame();
  return wire::Spots::New(
      g_empty_string, Vector<wire::SpotPtr>(),
      frame ? frame->LocalFrameRoot().LayoutZoomFactor() : 1);
}

void AceAgent::Trace(Visitor* visitor) const {
  visitor->Trace(receiver_);
  visitor->Trace(recorder_);
  visitor->Trace(keeper_);
  visitor->Trace(chooser_input_);
  Supplement<Document>::Trace(visitor);
}

}  // namespace blink
