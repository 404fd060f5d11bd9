#include "ace/blink_ace/renderer/ace_tracker.h"

#include "ace/blink_ace/common/ace_ffi.h"
#include "ace/blink_ace/renderer/ace_agent.h"
#include "ace/blink_ace/renderer/ace_dirt.h"
#include "ace/blink_ace/renderer/ace_recorder.h"
#include "ace/blink_ace/renderer/ace_watch.h"
#include "base/auto_reset.h"
#include "net/base/net_errors.h"
#include "third_party/blink/public/mojom/fetch/fetch_api_request.mojom-blink.h"
#include "third_party/blink/renderer/core/dom/document.h"
#include "third_party/blink/renderer/core/dom/shadow_root.h"
#include "third_party/blink/renderer/core/frame/local_dom_window.h"
#include "third_party/blink/renderer/core/html/forms/html_input_element.h"
#include "third_party/blink/renderer/core/html_names.h"
#include "third_party/blink/renderer/core/scheduler/dom_timer.h"
#include "third_party/blink/renderer/core/scheduler/task_attribution_util.h"
#include "third_party/blink/renderer/core/script_tools/script_tool_context.h"
#include "third_party/blink/renderer/platform/heap/persistent.h"
#include "third_party/blink/renderer/platform/loader/fetch/resource.h"

namespace blink {

namespace {

std::optional<AceHooks::TaskScope> EnterContext(ExecutionContext* window,
                                                ScriptToolContext* context) {
  auto* tracker =
      window ? scheduler::TaskAttributionTracker::From(window->GetIsolate())
             : nullptr;
  if (!tracker) {
    return std::nullopt;
  }
  return tracker->SetTaskStateVariable(context);
}

AceAgent* AgentOf(const Node& node) {
  return node.isConnected() ? AceAgent::From(node.GetDocument()) : nullptr;
}

AceRecorder* RecorderOf(const Document& document) {
  AceAgent* agent = AceAgent::From(document);
  return agent ? &agent->recorder() : nullptr;
}

// The hooks pass on only windows.
Document& DocumentOf(ExecutionContext& context) {
  return *To<LocalDOMWindow>(context).document();
}

ace::Fetch KindOf(const ResourceRequest& request, ResourceType type) {
  using Context = mojom::blink::RequestContextType;
  switch (request.GetRequestContext()) {
    case Context::FETCH:
    case Context::XML_HTTP_REQUEST:
      return ace::Fetch::Data;
    case Context::EVENT_SOURCE:
      return ace::Fetch::Stream;
    case Context::BEACON:
    case Context::PING:
      return ace::Fetch::Beacon;
    case Context::AUDIO:
    case Context::VIDEO:
    case Context::CSP_REPORT:
    case Context::FAVICON:
      return ace::Fetch::Other;
    default:
      return type == ResourceType::kLinkPrefetch ? ace::Fetch::Other
                                                 : ace::Fetch::Resource;
  }
}

}  // namespace

AceTracker& AceTracker::Ensure() {
  DEFINE_STATIC_LOCAL(Persistent<AceTracker>, tracker,
                      (MakeGarbageCollected<AceTracker>()));
  instance_ = tracker.Get();
  return *tracker;
}

AceTracker::AceTracker() = default;

AceTrail& AceTracker::TrailOf(uint64_t watch) {
  if (const auto known = trails_.find(watch); known != trails_.end()) {
    return *known->value;
  }
  auto* trail = MakeGarbageCollected<AceTrail>();
  for (const auto& context : requests_.Values()) {
    trail->Disown(context);
  }
  for (const auto& earlier : trails_.Values()) {
    earlier->Disown(trail->context());
  }
  trails_.insert(watch, trail);
  return *trail;
}

void AceTracker::Dispatch(AceTrail& trail,
                          Document& document,
                          bool is_lead_up,
                          base::FunctionRef<void()> op) {
  const std::optional<TaskScope> scope =
      EnterContext(document.GetExecutionContext(), trail.context());
  AceTrail* const outer = dispatching_;
  dispatching_ = &trail;
  const base::AutoReset<bool> leading_up(&is_lead_up_, is_lead_up);
  op();
  dispatching_ = outer;
}

void AceTracker::DidChangeChildren(
    const ContainerNode& container,
    const ContainerNode::ChildrenChange& change) {
  AceAgent* agent = AgentOf(container);
  if (!agent) {
    return;
  }
  AceDidDirty(&container, AceDirt::kNode);
  // What happened to it outside the document has gone unmarked.
  if (change.IsChildInsertion()) {
    AceDidDirty(change.sibling_changed, AceDirt::kSubtree);
  }
  if (change.affects_elements ==
      ContainerNode::ChildrenChangeAffectsElements::kYes) {
    agent->DidChangeStructure();
  }
  const Node* changed = change.sibling_changed;
  if (!change.ByParser()) {
    agent->DidChange(container, *(changed ? changed : &container),
                     ace::ChangeKind::Content);
  }
}

void AceTracker::DidChangeAttribute(const Element& element,
                                    const QualifiedName& name) {
  if (AceAgent* agent = AgentOf(element)) {
    AceDidDirty(&element, AceDirt::kNode);
    agent->DidChange(element, element,
                     name == html_names::kStyleAttr
                         ? ace::ChangeKind::InlineStyle
                         : ace::ChangeKind::Attribute);
  }
}

void AceTracker::DidOpenDocument(Document& document) {
  if (AceAgent* agent = AceAgent::From(document)) {
    AceDidDirty(&document, AceDirt::kNode);
    agent->DidReopen();
  }
}

void AceTracker::DidSetTimer(ExecutionContext& context,
                             DOMTimer& timer,
                             base::TimeDelta delay) {
  Document& document = DocumentOf(context);
  if (AceRecorder* recorder = RecorderOf(document)) {
    for (const auto& watch : recorder->watches().Values()) {
      watch->trail().DidSetTimer(CurrentTask(document), timer, delay);
    }
  }
}

void AceTracker::DidPostTask(ExecutionContext& context, base::TimeDelta delay) {
  if (AceRecorder* recorder = RecorderOf(DocumentOf(context))) {
    recorder->Starting().Posted(delay.InMillisecondsF());
  }
}

void AceTracker::DidRequest(Document& document,
                            const ResourceRequest& request,
                            ResourceType type) {
  AceRecorder* recorder = RecorderOf(document);
  // Zero is no key for a hash map.
  if (!recorder || !request.InspectorId()) {
    return;
  }
  if (ScriptToolContext* context = CurrentTask(document).context) {
    requests_.insert(request.InspectorId(), context);
  }
  // The core keeps only the start of an address, and a `data:` one can be huge.
  recorder->Starting().Requested(
      request.InspectorId(), ace::Bytes(request.HttpMethod().Utf8()),
      ace::Bytes(request.Url().ProtocolIsData()
                     ? "data:"
                     : request.Url().GetString().Utf8()),
      KindOf(request, type));
}

void AceTracker::DidRespond(Document& document,
                            uint64_t id,
                            const ResourceResponse& response) {
  if (AceRecorder* recorder = RecorderOf(document)) {
    const AtomicString header(response.HttpStatusCode() == 407
                                  ? "Proxy-Authenticate"
                                  : "WWW-Authenticate");
    recorder->Now().Responded(
        id, static_cast<uint16_t>(response.HttpStatusCode()),
        ace::Bytes(response.HttpHeaderField(header).Utf8()),
        ace::Bytes(response.MimeType().Utf8()));
  }
}

void AceTracker::DidEndRequest(Document& document,
                               uint64_t id,
                               const ResourceError* error) {
  if (id) {
    requests_.erase(id);
  }
  if (AceRecorder* recorder = RecorderOf(document)) {
    const bool has_failed = error && error->ErrorCode() != net::ERR_ABORTED;
    recorder->Now().Ended(
        id,
        ace::Bytes(has_failed ? net::ErrorToString(error->ErrorCode()) : ""));
  }
}

void AceTracker::DidUseChannel(ExecutionContext& context,
                               Traffic traffic,
                               const void* channel,
                               const KURL* url) {
  AceRecorder* recorder = RecorderOf(DocumentOf(context));
  if (!recorder) {
    return;
  }
  const auto id = reinterpret_cast<uintptr_t>(channel);
  const std::string address = url ? url->GetString().Utf8() : "";
  switch (traffic) {
    case kOpening:
      return recorder->Now().Opening(id, ace::Bytes(address));
    case kOpened:
      return recorder->Now().Opened(id);
    case kSent:
      return recorder->Now().Sent(id, ace::Bytes(address));
    case kReceived:
      return recorder->Now().Received(id);
  }
}

bool AceTracker::InterceptFileChooser(HTMLInputElement& input) {
  AceAgent* agent = AceAgent::From(input.GetDocument());
  return agent &&
         agent->InterceptFileChooser(CurrentTask(input.GetDocument()), input);
}

std::optional<AceHooks::TaskScope> AceTracker::WillFireTimer(
    ExecutionContext& context,
    DOMTimer& timer) {
  firing_.push_back(&timer);
  AceRecorder* recorder = RecorderOf(DocumentOf(context));
  if (!recorder) {
    return std::nullopt;
  }
  for (const auto& [id, watch] : recorder->watches()) {
    if (watch->trail().WillFireTimer(timer)) {
      recorder->recording().Acted(AceNowMs(), id);
    }
  }
  // Gives the timer's requests a context by which to know their continuations.
  // One that the timer was set with takes its place.
  return EnterContext(&context, MakeGarbageCollected<ScriptToolContext>(
                                    base::UnguessableToken::Create()));
}

void AceTracker::DidFireTimer() {
  firing_.pop_back();
}

AceTrail::Task AceTracker::CurrentTask(const Document& document) const {
  scheduler::TaskAttributionInfo* state =
      CaptureCurrentTaskState(document.GetExecutionContext());
  return {dispatching_.Get(), is_lead_up_,
          firing_.empty() ? nullptr : firing_.back().Get(),
          state ? state->GetScriptToolContext() : nullptr};
}

void AceTracker::Trace(Visitor* visitor) const {
  visitor->Trace(trails_);
  visitor->Trace(dispatching_);
  visitor->Trace(firing_);
  visitor->Trace(requests_);
}

}  // namespace blink
