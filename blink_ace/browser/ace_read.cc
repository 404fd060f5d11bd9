#include "ace/blink_ace/browser/ace_read.h"

#include <map>

#include "ace/blink_ace/common/ace_ffi.h"
#include "base/strings/utf_string_conversions.h"
#include "content/browser/renderer_host/frame_tree_node.h"
#include "content/browser/renderer_host/render_frame_host_impl.h"
#include "content/public/browser/web_contents.h"

namespace content {

namespace {

// A document may be replaced while it is read, and the next one as well.
constexpr int kMostAttempts = 3;

// Most reads are of such a page, and need not ask whether it is ready first.
bool HasBeenReady(RenderFrameHostImpl* root) {
  AceDocument* top = root ? AceDocument::GetForCurrentDocument(root) : nullptr;
  return top && !root->frame_tree_node()->HasNavigation() &&
         ace::IsReady(top->readiness(), top->number(), /*reopenings=*/0,
                      *ace::NewFrames());
}

}  // namespace

AceRead::AceRead(AceSession& session, ace::Params params)
    : AceCommand(session, std::move(params)) {}

AceRead::~AceRead() = default;

void AceRead::Start() {
  if (!MayWait() || (attempts_ == 0 && HasBeenReady(session().root()))) {
    ReadFrames();
  } else if (!ReplyWithoutRenderer()) {
    session().AskIfReady(
        base::BindOnce(&AceRead::DidAskIfReady, weak_factory_.GetWeakPtr()));
  }
}

void AceRead::DidAskIfReady(AceAnswer<bool> ready) {
  // A navigation may yet get away from a hung document.
  const bool is_stuck = ready == base::unexpected(AceMiss::kHung) &&
                        session().root() &&
                        !session().root()->frame_tree_node()->HasNavigation();
  if (ready.value_or(false) || is_stuck) {
    ReadFrames();
  } else {
    Pause(base::BindOnce(&AceRead::Start, weak_factory_.GetWeakPtr()));
  }
}

void AceRead::ReadFrames() {
  if (ReplyWithoutRenderer()) {
    return;
  }
  if (++attempts_ > kMostAttempts) {
    return ReplyEmpty(ace::PageFault::None);
  }
  AceDocument::AskAll<ace::mojom::ContentPtr>(
      AceDocument::Within(*session().root()),
      [this](auto& agent, auto answer) {
        agent.Read(params().include_debug_info, params().include_links,
                   std::move(answer));
      },
      base::BindOnce(&AceRead::DidReadFrames, weak_factory_.GetWeakPtr()));
}

void AceRead::DidReadFrames(
    AceDocument::FrameAnswers<ace::mojom::ContentPtr> answers) {
  if (ReplyWithoutRenderer()) {
    return;
  }
  AceDocument* top = answers[0].document.get();
  const bool is_current = top && &top->frame() == session().root();
  if (is_current && answers[0].answer == base::unexpected(AceMiss::kHung)) {
    return ReplyEmpty(ace::PageFault::Hung);
  }
  if (!is_current || !answers[0].answer.has_value()) {
    return Start();
  }

  rust::Box<ace::Frames> frames = ace::NewFrames();
  std::vector<std::pair<AceDocument*, const ace::mojom::Status*>> statuses;
  // By parent too, so that a renderer can place only its own frames.
  std::map<std::pair<const RenderFrameHost*, base::UnguessableToken>,
           ace::Located>
      owners;
  for (const auto& [index, document, answer] : answers) {
    const ace::mojom::Content* content =
        answer.has_value() ? answer->get() : nullptr;
    statuses.emplace_back(document.get(),
                          content ? content->status.get() : nullptr);
    if (!document) {
      continue;
    }
    RenderFrameHostImpl& frame = document->frame();
    const ace::Located owner =
        owners[{frame.GetParent(), frame.devtools_frame_token()}];
    // Copied, since a renderer can still write to shared memory.
    const std::vector<uint8_t> tree =
        content
            ? std::vector<uint8_t>(content->tree.begin(), content->tree.end())
            : std::vector<uint8_t>();
    const std::string target_id =
        frame.is_local_root() ? frame.devtools_frame_token().ToString() : "";
    frames->AddTree(document->number(), owner, ace::Slice(tree),
                    ace::Bytes(target_id), document->SharesProcessWith(*top));
    for (size_t i = 0; content && i < content->owners.size(); ++i) {
      owners[{&frame, content->owners[i]->devtools_frame_token}] = {
          document->number(), content->owners[i]->key};
    }
  }
  const bool ready = session().IsReady(statuses);
  if (!ready && attempts_ == 1 && MayWait()) {
    return Start();
  }
  Reply(session().page().model().Content(
      *frames, params(), ace::Bytes(session().Url()),
      ace::Bytes(answers[0].answer.value()->title), ready));
}

bool AceRead::ReplyWithoutRenderer() {
  if (session().IsCrashed()) {
    ReplyEmpty(ace::PageFault::Crashed);
    return true;
  }
  AcePage& page = session().page();
  if (page.has_dialog()) {
    Reply(page.model().DialogContent(
        ace::Bytes(session().Url()),
        ace::Bytes(base::UTF16ToUTF8(page.web_contents()->GetTitle()))));
    return true;
  }
  return false;
}

void AceRead::ReplyEmpty(ace::PageFault fault) {
  Reply(ace::EmptyContent(ace::Bytes(session().Url()), fault));
}

}  // namespace content
