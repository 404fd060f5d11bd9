#include "ace/blink_ace/renderer/ace_agent.h"

#include "ace/blink_ace/renderer/ace_aim.h"
#include "ace/blink_ace/renderer/ace_scene.h"
#include "ace/blink_ace/renderer/ace_steps.h"
#include "ace/blink_ace/renderer/ace_strings.h"
#include "ace/blink_ace/renderer/ace_tracker.h"
#include "ace/blink_ace/renderer/ace_watch.h"
#include "base/auto_reset.h"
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

wire::VerdictPtr VerdictOf(const String& refusal) {
  return wire::Verdict::New(refusal.IsNull() ? g_empty_string : refusal,
                            g_empty_string, false);
}

wire::VerdictPtr VerdictOf(ace::Failure failure) {
  return VerdictOf(AceString(ace::Refuse(failure)));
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
  agent->receiver_.Bind(std::move(receiver), agent->TaskRunner());
}

AceAgent::AceAgent(Document& document)
    : Supplement<Document>(document),
      receiver_(this, document.domWindow()),
      created_(document.GetTiming().DomLoading()) {
  if (created_.is_null()) {
    created_ = base::TimeTicks::Now();
  }
}

scoped_refptr<base::SingleThreadTaskRunner> AceAgent::TaskRunner() const {
  // Never throttled, and in order with the frame's navigations.
  return GetDocument().GetTaskRunner(TaskType::kInternalNavigationAssociated);
}

rust::Box<ace::Scene> AceAgent::Capture(bool include_links,
                                        Element* chooser_input) {
  const base::AutoReset<bool> capturing(&is_capturing_, true);
  return AceCaptureScene(GetDocument(),
                         {masked_fields_, include_links, chooser_input});
}

void AceAgent::DidChange(const AceTrail::Task& task,
                         const Node& parent,
                         const Node& node) {
  if (is_capturing_) {
    return;
  }
  const DOMNodeId parent_key = KeyOf(parent);
  const double now = SinceMs(created_);
  bool may_be_effect = false;
  for (const auto& watch : watches_.Values()) {
    const AceTrail::Cause cause = watch->trail().CauseOf(task);
    const bool is_background =
        cause == AceTrail::Cause::kBackground ||
        (cause == AceTrail::Cause::kUnknown &&
         (rhythms_->Expects(parent_key, now) || watch->IsInOlderFrameLoop()));
    watch->DidChange(
        is_background, parent_key,
        parent.IsInUserAgentShadowRoot() ? parent_key : KeyOf(node));
    may_be_effect |=
        !is_background && (task.dispatching || watch->trail().IsRecent());
  }
  if (!may_be_effect) {
    rhythms_->Note(parent_key, now);
  }
}

void AceAgent::DidChangeStructure() {
  if (!is_capturing_) {
    last_structure_change_ = base::TimeTicks::Now();
  }
}

void AceAgent::DidReopen() {
  ++reopenings_;
  created_ = last_request_end_ = base::TimeTicks::Now();
}

void AceAgent::ForEachTrail(base::FunctionRef<void(AceTrail&)> visit) const {
  for (const auto& watch : watches_.Values()) {
    visit(watch->trail());
  }
}

bool AceAgent::InterceptFileChooser(const AceTrail::Task& task,
                                    HTMLInputElement& input) {
  bool is_intercepted = false;
  for (const auto& watch : watches_.Values()) {
    if (watch->trail().CauseOf(task) != AceTrail::Cause::kBackground) {
      watch->chooser_key = input.GetDomNodeId();
      chooser_input_ = &input;
      is_intercepted = true;
    }
  }
  return is_intercepted;
}

void AceAgent::GetStatus(GetStatusCallback callback) {
  std::move(callback).Run(Status());
}

void AceAgent::Read(bool include_debug_info,
                    bool include_links,
                    ReadCallback callback) {
  const rust::String tree = ace::EncodeTree(*Capture(include_links, nullptr),
                                            include_debug_info, include_links);
  auto content = wire::Content::New();
  content->status = Status();
  content->title =
      GetDocument().title().IsNull() ? g_empty_string : GetDocument().title();
  content->tree = base::as_byte_span(ace::View(tree));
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

void AceAgent::Watch(uint64_t session, uint64_t action) {
  Unwatch(session);
  if (GetDocument().IsActive()) {
    // Without it no focus event fires. The browser asks too, but on another
    // pipe.
    GetDocument().GetPage()->GetFocusController().SetActive(true);
    GetDocument().GetPage()->GetFocusController().SetFocused(true);
  }
  // That has run the page's script.
  if (GetDocument().IsActive()) {
    auto* watch = MakeGarbageCollected<AceWatch>(
        *this, AceTracker::Ensure().TrailOf(action));
    watches_.Set(session, watch);
  }
}

void AceAgent::Unwatch(uint64_t session) {
  if (AceWatch* watch = watches_.Take(session)) {
    watch->Stop();
  }
}

void AceAgent::Plan(uint64_t session,
                    uint32_t key,
                    const String& params,
                    PlanCallback callback) {
  AceWatch* watch = WatchOf(session);
  if (!watch) {
    return std::move(callback).Run(VerdictOf(ace::Failure::Stale));
  }
  watch->Plan(static_cast<DOMNodeId>(key), params.Utf8());
  const ace::Planned& plan = watch->plan();
  std::move(callback).Run(wire::Verdict::New(
      AceString(plan.refusal), AceString(plan.label), !plan.surfaces.empty()));
}

void AceAgent::Aim(uint64_t session, bool recenter, AimCallback callback) {
  wire::SpotsPtr found = NoSpots();
  if (AceWatch* watch = WatchOf(session)) {
    AceAim aim(GetDocument(), *watch);
    const bool is_outermost =
        GetDocument().GetFrame()->LocalFrameRoot().IsOutermostMainFrame();
    for (const gfx::PointF& point :
         aim.Find(is_outermost ? 1 : kSpotsOfInnerFrame, recenter)) {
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

void AceAgent::Perform(uint64_t session,
                       const std::optional<gfx::PointF>& point,
                       base::TimeTicks expiry,
                       PerformCallback callback) {
  AceWatch* watch = WatchOf(session);
  const Node* target = watch ? DOMNodeIds::NodeForId(watch->target()) : nullptr;
  if (!target || target->GetDocument() != GetDocument() ||
      (!target->isConnected() && target != chooser_input_)) {
    return std::move(callback).Run(VerdictOf(ace::Failure::Stale));
  }
  // A page that is paused in the debugger ignores input.
  if (base::TimeTicks::Now() > expiry || GetDocument().GetPage()->Paused()) {
    return std::move(callback).Run(VerdictOf(ace::Failure::Hung));
  }
  gfx::PointF aimed = point.value_or(gfx::PointF());
  if (AceAim aim(GetDocument(), *watch);
      !watch->plan().surfaces.empty() && !(point && aim.Reaches(*point))) {
    const Vector<gfx::PointF> points = aim.Find(1, /*recenter=*/false);
    if (points.empty()) {
      return std::move(callback).Run(VerdictOf(aim.Refusal()));
    }
    aimed = points[0];
  }
  std::move(callback).Run(VerdictOf(String()));
  AceTracker::Ensure().Dispatch(watch->trail(), GetDocument(), [&] {
    watch->refusal = AcePerformSteps(GetDocument(), *watch, aimed);
  });
}

void AceAgent::GetOutcome(uint64_t session, GetOutcomeCallback callback) {
  const AceWatch* watch = WatchOf(session);
  std::move(callback).Run(VerdictOf(watch ? watch->refusal : String()));
}

void AceAgent::GetReport(uint64_t session,
                         bool with_changes,
                         GetReportCallback callback) {
  auto report = wire::Report::New(g_empty_string, g_empty_string,
                                  GetDocument().GetDomNodeId(), 0);
  if (AceWatch* watch = WatchOf(session)) {
    report->progress = AceString(watch->Progress());
    report->changes =
        with_changes ? AceString(watch->Changes()) : g_empty_string;
    report->chooser_key = watch->chooser_key;
  }
  std::move(callback).Run(std::move(report));
}

AceWatch* AceAgent::WatchOf(uint64_t session) const {
  const auto found = watches_.find(session);
  return found != watches_.end() && GetDocument().IsActive()
             ? found->value.Get()
             : nullptr;
}

wire::StatusPtr AceAgent::Status() const {
  Document& document = GetDocument();
  ace::Activity activity = {};
  if (document.IsActive()) {
    activity.age_ms = SinceMs(created_);
    activity.is_loaded =
        document.LoadEventFinished() || document.IsInitialEmptyDocument();
    activity.has_requests = document.Fetcher()->ActiveRequestCount() > 0;
    activity.has_short_timer = AceHooks::HasTimeoutWithin(
        *document.domWindow(),
        base::Milliseconds(ace::GetLimits().short_timer_ms));
    activity.network_idle_ms = SinceMs(std::max(
        {created_, last_request_end_, document.GetTiming().DomComplete(),
         document.Loader()->GetTiming().LoadEventEnd()}));
    activity.structure_idle_ms = SinceMs(last_structure_change_);
  }
  return wire::Status::New(AceString(ace::EncodeActivity(activity)),
                           reopenings_);
}

wire::SpotsPtr AceAgent::NoSpots() const {
  LocalFrame* frame = GetDocument().GetFrame();
  return wire::Spots::New(
      g_empty_string, Vector<wire::SpotPtr>(),
      frame ? frame->LocalFrameRoot().LayoutZoomFactor() : 1);
}

void AceAgent::Trace(Visitor* visitor) const {
  visitor->Trace(receiver_);
  visitor->Trace(watches_);
  visitor->Trace(chooser_input_);
  Supplement<Document>::Trace(visitor);
}

}  // namespace blink
