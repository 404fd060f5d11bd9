#include "ace/blink_ace/browser/ace_session.h"

#include <memory>

#include "ace/blink_ace/browser/ace_question.h"
#include "ace/blink_ace/common/ace_ffi.h"
#include "base/strings/utf_string_conversions.h"
#include "content/browser/renderer_host/frame_tree_node.h"
#include "content/browser/renderer_host/render_frame_host_impl.h"
#include "content/browser/renderer_host/render_widget_host_impl.h"
#include "content/public/browser/web_contents.h"

namespace content {

namespace {

bool IsThere(const base::WeakPtr<AceDocument>& document) {
  return document && document->frame().IsActive();
}

}  // namespace

AceSession::AceSession(RenderFrameHostImpl& root,
                       DevToolsAgentHostImpl& host,
                       bool may_read_files,
                       ReplyCallback reply)
    : page_(AcePage::For(root).GetWeakPtr()),
      inner_root_(root.GetParentOrOuterDocument() ? root.GetFrameTreeNodeId()
                                                  : FrameTreeNodeId()),
      may_read_files_(may_read_files),
      reply_(std::move(reply)),
      drag_(host) {
  page_->AddSession(id_, *this);
}

AceSession::~AceSession() {
  Unwatch();
  if (page_) {
    page_->RemoveSession(id_);
  }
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

ace::Standing AceSession::Standing() const {
  ace::Standing standing = {};
  standing.url = rust::String::lossy(Url());
  standing.has_crashed = IsCrashed();
  if (RenderFrameHostImpl* frame = root()) {
    const AceHappenings::Response response =
        page_->happenings().ResponseOf(*frame);
    standing.title = rust::String::lossy(
        base::UTF16ToUTF8(page_->web_contents()->GetTitle()));
    standing.status = response.status;
    standing.challenge = rust::String::lossy(response.challenge);
    standing.is_leaving = frame->frame_tree_node()->HasNavigation();
  }
  return standing;
}

void AceSession::Command(int call_id,
                         std::string_view name,
                         std::string_view params) {
  page_->Tell().Command(id_, static_cast<uint32_t>(call_id), ace::Bytes(name),
                        ace::Bytes(params), Standing());
}

void AceSession::CarryOut(ace::Request request) {
  using Kind = ace::RequestKind;
  const Kind kind = request.kind;
  switch (kind) {
    case Kind::Reply:
    case Kind::Push:
      // Copied, since it may destroy this.
      return ReplyCallback(reply_).Run(request);
    case Kind::Rest:
      drag_.LetGo();
      for (AceDocument* document : Watched()) {
        if (ace::mojom::Agent* agent = document->agent()) {
          agent->Rest(watch_);
        }
      }
      return;
    case Kind::Unwatch:
      return Unwatch();
    case Kind::CloseDialog:
      if (root()) {
        page_->happenings().WillAct(*root(), /*target=*/nullptr);
        page_->AnswerDialog(request.flag,
                            base::UTF8ToUTF16(ace::View(request.text)));
      }
      return;
    default:
      break;
  }
  auto question = std::make_unique<AceQuestion>(*this, std::move(request));
  if (IsCrashed()) {
    return;
  }
  switch (kind) {
    case Kind::Look:
      return AceLook(std::move(question));
    case Kind::CheckFiles:
      return AceCheckFiles(std::move(question));
    case Kind::Watch:
      Watch();
      question->answer();
      return;
    case Kind::Plan:
      return AcePlan(std::move(question));
    case Kind::Fence:
      return AceRenewFences(std::move(question));
    case Kind::Aim:
      return AceAim(std::move(question));
    case Kind::Perform:
      return AcePerform(std::move(question));
    case Kind::Poll:
      return AcePoll(std::move(question));
    case Kind::Compare:
      return AceCompare(std::move(question));
    default:
      NOTREACHED();
  }
}

void AceSession::DidPush() {
  if (page_) {
    page_->Tell().Taken(id_);
  }
}

AceDocument* AceSession::DocumentOf(uint64_t number) const {
  for (AceDocument* document : AceDocument::Within(*root())) {
    if (document->number() == number) {
      return document;
    }
  }
  return nullptr;
}

void AceSession::Watch() {
  Unwatch();
  watch_ = AceDocument::NextNumber();
  // Without it no focus event fires.
  root()->GetRenderWidgetHost()->Focus();
  for (AceDocument* document : AceDocument::Within(*root())) {
    if (ace::mojom::Agent* agent = document->agent()) {
      agent->Watch(watch_);
    }
    watched_.emplace_back(document->number(), document->GetWeakPtr());
  }
}

void AceSession::Unwatch() {
  for (const auto& [number, document] : std::exchange(watched_, {})) {
    if (document) {
      document->Unwatch(watch_);
    }
  }
}

std::vector<AceDocument*> AceSession::Watched() const {
  std::vector<AceDocument*> documents;
  for (const auto& [number, document] : watched_) {
    if (IsThere(document) && IsThere(watched_[0].second)) {
      documents.push_back(document.get());
    }
  }
  return documents;
}

std::vector<uint64_t> AceSession::LostDocuments() const {
  std::vector<uint64_t> numbers;
  for (const auto& [number, document] : watched_) {
    if (!IsThere(document)) {
      numbers.push_back(number);
    }
  }
  return numbers;
}

}  // namespace content
