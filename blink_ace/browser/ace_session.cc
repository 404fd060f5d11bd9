#include "ace/blink_ace/browser/ace_session.h"

#include "ace/blink_ace/browser/ace_observation.h"
#include "ace/blink_ace/common/ace_ffi.h"
#include "content/browser/renderer_host/frame_tree_node.h"
#include "content/browser/renderer_host/render_frame_host_impl.h"
#include "content/public/browser/web_contents.h"

namespace content {

namespace {

// Polls are quick at first, when most waits end, and then slow down.
constexpr base::TimeDelta kShortestPause = base::Milliseconds(3);
constexpr base::TimeDelta kLongestPause = base::Milliseconds(25);
constexpr int kWaitedPerPause = 10;

}  // namespace

AceSession::AceSession(RenderFrameHostImpl& root, DevToolsAgentHostImpl& host)
    : host_(host),
      page_(AcePage::For(root).GetWeakPtr()),
      inner_root_(root.GetParentOrOuterDocument() ? root.GetFrameTreeNodeId()
                                                  : FrameTreeNodeId()),
      use_of_page_(page_->AddUser()) {}

AceSession::~AceSession() {
  Unwatch();
}

RenderFrameHostImpl* AceSession::root() const {
  WebContents* contents = page_ ? page_->web_contents() : nullptr;
  if (!contents || contents->IsBeingDestroyed()) {
    return nullptr;
  }
  if (!inner_root_) {
    return static_cast<RenderFrameHostImpl*>(contents->GetPrimaryMainFrame());
  }
  const FrameTreeNode* frame = FrameTreeNode::GloballyFindByID(inner_root_);
  return frame ? frame->current_frame_host() : nullptr;
}

std::string AceSession::Url() const {
  const GURL url = root() ? root()->GetLastCommittedURL() : GURL();
  return url.is_empty() ? url::kAboutBlankURL : url.possibly_invalid_spec();
}

bool AceSession::IsCrashed() const {
  return !root() || (!root()->IsRenderFrameLive() &&
                     !root()->frame_tree_node()->HasNavigation());
}

AceDocument* AceSession::DocumentOf(const ace::Located& node) const {
  for (AceDocument* document : AceDocument::Within(*root())) {
    if (document->number() == node.document) {
      return document;
    }
  }
  return nullptr;
}

bool AceSession::IsReady(
    const std::vector<std::pair<AceDocument*, const ace::mojom::Status*>>&
        statuses) const {
  const auto& [top, top_status] = statuses.front();
  if (!top || !top_status || &top->frame() != root() ||
      root()->frame_tree_node()->HasNavigation()) {
    return false;
  }
  rust::Box<ace::Frames> frames = ace::NewFrames();
  for (const auto& [document, status] : statuses) {
    const bool is_navigating =
        !document || document->frame().frame_tree_node()->HasNavigation();
    // A crashed frame will get no readier.
    if (is_navigating || document->frame().IsRenderFrameLive()) {
      frames->AddActivity(ace::Bytes(
          status && !is_navigating ? std::string_view(status->activity) : ""));
    }
  }
  return ace::IsReady(top->readiness(), top->number(), top_status->reopenings,
                      *frames);
}

void AceSession::AskIfReady(base::OnceCallback<void(AceAnswer<bool>)> done) {
  AceDocument::AskAll<ace::mojom::StatusPtr>(
      AceDocument::Within(*root()),
      [](auto& agent, auto answer) { agent.GetStatus(std::move(answer)); },
      base::BindOnce(&AceSession::DidGetStatuses, weak_factory_.GetWeakPtr(),
                     std::move(done)));
}

void AceSession::DidGetStatuses(
    base::OnceCallback<void(AceAnswer<bool>)> done,
    AceDocument::FrameAnswers<ace::mojom::StatusPtr> answers) {
  if (!answers[0].answer.has_value()) {
    return std::move(done).Run(base::unexpected(answers[0].answer.error()));
  }
  std::vector<std::pair<AceDocument*, const ace::mojom::Status*>> statuses;
  for (const auto& frame : answers) {
    statuses.emplace_back(frame.document.get(), frame.answer.has_value()
                                                    ? frame.answer->get()
                                                    : nullptr);
  }
  std::move(done).Run(IsReady(statuses));
}

AceObservation& AceSession::Observe(std::string_view params) {
  observation_ = std::make_unique<AceObservation>(*root(), params);
  return *observation_;
}

void AceSession::EndObservation() {
  observation_.reset();
}

void AceSession::Watch() {
  Unwatch();
  const uint64_t action = AceDocument::NextNumber();
  for (AceDocument* document : AceDocument::Within(*root())) {
    if (ace::mojom::Agent* agent = document->agent()) {
      agent->Watch(id_, action);
      watched_.push_back(document->GetWeakPtr());
    }
  }
}

void AceSession::Unwatch() {
  for (const auto& document : std::exchange(watched_, {})) {
    if (document) {
      document->Unwatch(id_);
    }
  }
}

std::vector<AceDocument*> AceSession::Watched() const {
  std::vector<AceDocument*> documents;
  for (const auto& document : watched_) {
    if (document && document->frame().IsActive()) {
      documents.push_back(document.get());
    }
  }
  return documents;
}

AceCommand::AceCommand(AceSession& session, ace::Params params)
    : session_(session), params_(std::move(params)) {}

AceCommand::~AceCommand() = default;

void AceCommand::Run(ReplyCallback reply) {
  reply_ = std::move(reply);
  started_ = base::TimeTicks::Now();
  Start();
}

void AceCommand::Reply(const ace::Reply& reply) {
  std::move(reply_).Run(reply);
}

bool AceCommand::MayWait() const {
  return base::TimeTicks::Now() - started_ <
         base::Milliseconds(params_.wait_ms);
}

void AceCommand::Pause(base::OnceClosure poll) {
  const base::TimeDelta waited = base::TimeTicks::Now() - started_;
  pause_.Start(
      FROM_HERE,
      std::clamp(waited / kWaitedPerPause, kShortestPause, kLongestPause),
      std::move(poll));
}

}  // namespace content
