#include "ace/blink_ace/renderer/ace_tracker.h"

#include "ace/blink_ace/renderer/ace_agent.h"
#include "third_party/blink/renderer/core/dom/document.h"
#include "third_party/blink/renderer/core/frame/local_dom_window.h"
#include "third_party/blink/renderer/core/html/forms/html_input_element.h"
#include "third_party/blink/renderer/core/scheduler/dom_timer.h"
#include "third_party/blink/renderer/core/scheduler/task_attribution_util.h"
#include "third_party/blink/renderer/core/script_tools/script_tool_context.h"
#include "third_party/blink/renderer/platform/heap/persistent.h"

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

}  // namespace

AceTracker& AceTracker::Ensure() {
  DEFINE_STATIC_LOCAL(Persistent<AceTracker>, tracker,
                      (MakeGarbageCollected<AceTracker>()));
  instance_ = tracker.Get();
  return *tracker;
}

AceTrail& AceTracker::TrailOf(uint64_t action) {
  if (const auto known = trails_.find(action); known != trails_.end()) {
    return *known->value;
  }
  auto* trail = MakeGarbageCollected<AceTrail>();
  for (const auto& context : requests_.Values()) {
    trail->Disown(context);
  }
  for (const auto& earlier : trails_.Values()) {
    earlier->Disown(trail->context());
  }
  trails_.insert(action, trail);
  return *trail;
}

void AceTracker::Dispatch(AceTrail& trail,
                          Document& document,
                          base::FunctionRef<void()> steps) {
  const std::optional<TaskScope> scope =
      EnterContext(document.GetExecutionContext(), trail.context());
  AceTrail* const outer = dispatching_;
  dispatching_ = &trail;
  steps();
  dispatching_ = outer;
  trail.DidDispatch();
}

void AceTracker::DidChangeChildren(
    const ContainerNode& container,
    const ContainerNode::ChildrenChange& change) {
  AceAgent* agent = AgentOf(container);
  if (!agent) {
    return;
  }
  if (change.affects_elements ==
      ContainerNode::ChildrenChangeAffectsElements::kYes) {
    agent->DidChangeStructure();
  }
  const Node* changed = change.sibling_changed;
  if (!change.ByParser()) {
    agent->DidChange(CurrentTask(container.GetDocument()), container,
                     *(changed ? changed : &container));
  }
}

void AceTracker::DidChangeAttribute(const Element& element) {
  if (AceAgent* agent = AgentOf(element)) {
    agent->DidChange(CurrentTask(element.GetDocument()), element, element);
  }
}

void AceTracker::DidOpenDocument(Document& document) {
  if (AceAgent* agent = AceAgent::From(document)) {
    agent->DidReopen();
  }
}

void AceTracker::DidSetTimer(ExecutionContext& context,
                             DOMTimer& timer,
                             base::TimeDelta delay) {
  Document& document = *To<LocalDOMWindow>(context).document();
  if (AceAgent* agent = AceAgent::From(document)) {
    agent->ForEachTrail([&](AceTrail& trail) {
      trail.DidSetTimer(CurrentTask(document), timer, delay);
    });
  }
}

void AceTracker::DidStartRequest(Document& document, uint64_t request_id) {
  AceAgent* agent = AceAgent::From(document);
  if (!agent || !request_id) {
    return;
  }
  const AceTrail::Task task = CurrentTask(document);
  if (task.context) {
    requests_.insert(request_id, task.context);
  }
  agent->ForEachTrail(
      [&](AceTrail& trail) { trail.DidStartRequest(task, request_id); });
}

void AceTracker::DidEndRequest(Document& document, uint64_t request_id) {
  if (!request_id) {
    return;
  }
  requests_.erase(request_id);
  for (const auto& trail : trails_.Values()) {
    trail->DidEndRequest(request_id);
  }
  if (AceAgent* agent = AceAgent::From(document)) {
    agent->DidEndRequest();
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
  Document& document = *To<LocalDOMWindow>(context).document();
  AceAgent* agent = AceAgent::From(document);
  if (!agent) {
    return std::nullopt;
  }
  agent->ForEachTrail([&](AceTrail& trail) { trail.WillFireTimer(timer); });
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
  return {dispatching_.Get(), firing_.empty() ? nullptr : firing_.back().Get(),
          state ? state->GetScriptToolContext() : nullptr};
}

void AceTracker::Trace(Visitor* visitor) const {
  visitor->Trace(trails_);
  visitor->Trace(dispatching_);
  visitor->Trace(firing_);
  visitor->Trace(requests_);
}

}  // namespace blink
