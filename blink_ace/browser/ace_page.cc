#include "ace/blink_ace/browser/ace_page.h"

#include "ace/blink_ace/browser/ace_document.h"
#include "ace/blink_ace/browser/ace_session.h"
#include "ace/blink_ace/common/ace_ffi.h"
#include "base/environment.h"
#include "base/logging.h"
#include "base/strings/utf_string_conversions.h"
#include "base/task/sequenced_task_runner.h"
#include "base/trace_event/trace_event.h"
#include "components/download/public/common/download_url_parameters.h"
#include "content/browser/devtools/protocol/page_handler.h"
#include "content/browser/renderer_host/frame_tree_node.h"
#include "content/browser/web_contents/web_contents_impl.h"
#include "content/public/browser/javascript_dialog_manager.h"
#include "content/public/browser/navigation_handle.h"
#include "content/public/browser/web_contents_delegate.h"

namespace content {

namespace {

std::string_view DialogKind(std::optional<JavaScriptDialogType> type) {
  if (!type) {
    return "beforeunload";
  }
  return type == JAVASCRIPT_DIALOG_TYPE_ALERT     ? "alert"
         : type == JAVASCRIPT_DIALOG_TYPE_CONFIRM ? "confirm"
                                                  : "prompt";
}

JavaScriptDialogManager* DialogManagerOf(WebContents* contents) {
  return contents->GetDelegate()
             ? contents->GetDelegate()->GetJavaScriptDialogManager(contents)
             : nullptr;
}

void Answer(base::WeakPtr<WebContents> contents,
            AceDialogCallback answer,
            bool accept,
            const std::u16string& input) {
  std::move(answer).Run(accept, input);
  // Accepting `beforeunload` may have closed the tab. If not, take down the
  // embedder's dialog.
  if (JavaScriptDialogManager* manager =
          contents ? DialogManagerOf(contents.get()) : nullptr) {
    manager->HandleJavaScriptDialog(contents.get(), accept, &input);
  }
}

double NowMs() {
  return base::TimeTicks::Now().since_origin().InMillisecondsF();
}

bool IsLogging() {
  return !base::Environment::Create()->GetVar("ACE_LOG").value_or("").empty();
}

AcePage* ExistingPage(RenderFrameHost* frame) {
  return AcePage::FromWebContents(WebContents::FromRenderFrameHost(frame));
}

}  // namespace

bool AceHoldsDialogs(WebContents* contents) {
  const AcePage* page = AcePage::FromWebContents(contents);
  return page && page->has_users();
}

// Also with no user yet: one may come while another client holds the dialog.
void AceDidOpenDialog(RenderFrameHost* frame,
                      std::optional<JavaScriptDialogType> type,
                      const std::u16string& message,
                      const std::u16string& default_prompt,
                      AceDialogCallback answer) {
  AcePage::For(*frame).DidOpenDialog(*frame, type, message, default_prompt,
                                     std::move(answer));
}

void AceDidCloseDialog(WebContents* contents) {
  if (AcePage* page = AcePage::FromWebContents(contents)) {
    page->DidCloseDialog();
  }
}

void AceWillNavigate(RenderFrameHost* frame) {
  if (AcePage* page = ExistingPage(frame); page && page->has_users()) {
    page->WillNavigateForClient();
  }
}

void AceWillDownload(RenderFrameHost* frame,
                     const download::DownloadUrlParameters& parameters) {
  if (AcePage* page = ExistingPage(frame); page && page->has_users()) {
    page->happenings().WillDownload(
        parameters.url(), base::UTF16ToUTF8(parameters.suggested_name()));
  }
}

WEB_CONTENTS_USER_DATA_KEY_IMPL(AcePage);

AcePage& AcePage::For(RenderFrameHost& frame) {
  return *GetOrCreateForWebContents(WebContents::FromRenderFrameHost(&frame));
}

AcePage::AcePage(WebContents* contents)
    : WebContentsUserData(*contents),
      WebContentsObserver(contents),
      engine_(ace::NewTabEngine(IsLogging())) {}

AcePage::~AcePage() = default;

ace::Input& AcePage::Tell() {
  if (!std::exchange(is_step_posted_, true)) {
    base::SequencedTaskRunner::GetCurrentDefault()->PostTask(
        FROM_HERE, base::BindOnce(&AcePage::Step, GetWeakPtr()));
  }
  return engine_->input();
}

void AcePage::Wake() {
  Tell().Woken();
}

void AcePage::Step() {
  TRACE_EVENT("devtools", "AcePage::Step");
  is_step_posted_ = false;
  const base::WeakPtr<AcePage> alive = GetWeakPtr();
  for (ace::Request& request : engine_->Step(NowMs())) {
    // Answering a dialog may close the tab, and a reply may end a session.
    if (!alive) {
      return;
    }
    if (request.kind == ace::RequestKind::Log) {
      LOG(INFO) << "ace-engine: " << ace::View(request.text);
    } else if (request.kind == ace::RequestKind::Wake) {
      wake_.Start(FROM_HERE,
                  base::Milliseconds(std::max(0.0, request.at_ms - NowMs())),
                  this, &AcePage::Wake);
    } else if (const auto found = sessions_.find(request.session);
               found != sessions_.end()) {
      found->second->CarryOut(std::move(request));
    }
  }
}

void AcePage::AddSession(uint64_t id, AceSession& session) {
  if (sessions_.empty()) {
    capture_ = web_contents()->IncrementCapturerCount(
        gfx::Size(), /*stay_hidden=*/false, /*stay_awake=*/false,
        /*is_activity=*/false);
    happenings_ = std::make_unique<AceHappenings>(*this);
  }
  sessions_.emplace(id, session);
}

void AcePage::RemoveSession(uint64_t id) {
  sessions_.erase(id);
  Tell().Left(id);
  if (!sessions_.empty()) {
    return;
  }
  capture_.RunAndReset();
  happenings_.reset();
  auto* contents = static_cast<WebContentsImpl*>(web_contents());
  if (contents && !contents->IsBeingDestroyed() && has_dialog()) {
    // Posted: the session that is leaving may be one of the dialog's listeners.
    base::SequencedTaskRunner::GetCurrentDefault()->PostTask(
        FROM_HERE,
        base::BindOnce(
            [](base::WeakPtr<AcePage> page) {
              auto* tab =
                  page ? static_cast<WebContentsImpl*>(page->web_contents())
                       : nullptr;
              if (tab && !page->has_users() && !DialogManagerOf(tab) &&
                  protocol::PageHandler::EnabledForWebContents(tab).empty()) {
                page->AnswerDialog(false, {});
              }
            },
            GetWeakPtr()));
  }
}

void AcePage::WillNavigateForClient() {
  is_leaving_ = true;
  Tell().ClientNavigates();
  DismissDialog();
}

void AcePage::DidOpenDialog(RenderFrameHost& frame,
                            std::optional<JavaScriptDialogType> type,
                            const std::u16string& message,
                            const std::u16string& default_prompt,
                            AceDialogCallback answer) {
  auto& main_frame =
      static_cast<RenderFrameHostImpl&>(*web_contents()->GetPrimaryMainFrame());
  if (is_leaving_ && main_frame.frame_tree_node()->HasNavigation()) {
    // Posted: the dialog's other listeners have yet to hear that it opened.
    base::SequencedTaskRunner::GetCurrentDefault()->PostTask(
        FROM_HERE,
        base::BindOnce(&Answer, web_contents()->GetWeakPtr(), std::move(answer),
                       /*accept=*/!type, std::u16string()));
    return;
  }
  answer_dialog_ = std::move(answer);
  dialog_frame_ = frame.GetGlobalId();
  is_before_unload_ = !type;
  Tell().DialogOpened(AceDocument::NextNumber(), ace::Bytes(DialogKind(type)),
                      ace::Bytes(base::UTF16ToUTF8(message)),
                      ace::Bytes(base::UTF16ToUTF8(default_prompt)));
  if (!has_users()) {
    return;
  }
  for (AceDocument* document : AceDocument::Within(main_frame)) {
    document->Interrupt(AceMiss::kDialog);
  }
  for (const auto& [id, session] : sessions_) {
    session->drag().Interrupt(AceMiss::kDialog);
  }
}

void AcePage::AnswerDialog(bool accept, const std::u16string& input) {
  if (has_dialog()) {
    Answer(web_contents()->GetWeakPtr(), std::move(answer_dialog_), accept,
           input);
  }
}

void AcePage::DidCloseDialog() {
  answer_dialog_.Reset();
  Tell().DialogClosed();
}

void AcePage::DismissDialog() {
  AnswerDialog(/*accept=*/is_before_unload_, {});
}

void AcePage::DidFinishNavigation(NavigationHandle* navigation) {
  if (navigation->IsInPrimaryMainFrame() && navigation->HasCommitted()) {
    is_leaving_ = false;
  }
  if (has_users() && navigation->HasCommitted()) {
    Tell().Stirred();
  }
  // The old document would never acknowledge a drag's event.
  if (navigation->IsInPrimaryMainFrame() && navigation->HasCommitted() &&
      !navigation->IsSameDocument()) {
    for (const auto& [id, session] : sessions_) {
      session->drag().Interrupt(AceMiss::kGone);
    }
  }
}

void AcePage::RenderFrameHostStateChanged(
    RenderFrameHost* frame,
    RenderFrameHost::LifecycleState before,
    RenderFrameHost::LifecycleState now) {
  // A document in the back/forward cache is frozen, and would never answer.
  if (before == RenderFrameHost::LifecycleState::kActive) {
    RenderFrameDeleted(frame);
  }
}

void AcePage::RenderFrameDeleted(RenderFrameHost* frame) {
  if (AceDocument* document = AceDocument::GetForCurrentDocument(frame)) {
    document->Interrupt(AceMiss::kGone);
  }
  if (has_users() && has_dialog() && frame->GetGlobalId() == dialog_frame_) {
    base::SequencedTaskRunner::GetCurrentDefault()->PostTask(
        FROM_HERE, base::BindOnce(&AcePage::DismissDialog, GetWeakPtr()));
  }
}

}  // namespace content
