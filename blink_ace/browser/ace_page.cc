#include "ace/blink_ace/browser/ace_page.h"

#include "ace/blink_ace/browser/ace_document.h"
#include "ace/blink_ace/browser/ace_observation.h"
#include "ace/blink_ace/common/ace_ffi.h"
#include "base/strings/utf_string_conversions.h"
#include "base/task/sequenced_task_runner.h"
#include "content/browser/devtools/protocol/page_handler.h"
#include "content/browser/renderer_host/frame_tree_node.h"
#include "content/browser/web_contents/web_contents_impl.h"
#include "content/public/browser/browser_context.h"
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

void AceWillDownload(RenderFrameHost* frame) {
  if (AcePage* page = ExistingPage(frame)) {
    page->WillDownload();
  }
}

WEB_CONTENTS_USER_DATA_KEY_IMPL(AcePage);

AcePage& AcePage::For(RenderFrameHost& frame) {
  return *GetOrCreateForWebContents(WebContents::FromRenderFrameHost(&frame));
}

AcePage::AcePage(WebContents* contents)
    : WebContentsUserData(*contents), WebContentsObserver(contents) {}

AcePage::~AcePage() = default;

base::ScopedClosureRunner AcePage::AddUser() {
  if (++users_ == 1) {
    capture_ = web_contents()->IncrementCapturerCount(
        gfx::Size(), /*stay_hidden=*/false, /*stay_awake=*/false,
        /*is_activity=*/false);
    downloads_.Observe(
        web_contents()->GetBrowserContext()->GetDownloadManager());
  }
  return base::ScopedClosureRunner(
      base::BindOnce(&AcePage::RemoveUser, GetWeakPtr()));
}

void AcePage::RemoveUser() {
  if (--users_ > 0) {
    return;
  }
  capture_.RunAndReset();
  downloads_.Reset();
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

void AcePage::WillAct(base::WeakPtr<AceObservation> observation) {
  observation_ = std::move(observation);
  is_leaving_ = false;
}

void AcePage::WillDownload() {
  if (observation_) {
    observation_->ExpectDownload();
  }
}

void AcePage::WillNavigateForClient() {
  is_leaving_ = true;
  observation_.reset();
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
  model_->OpenDialog(AceDocument::NextNumber(), ace::Bytes(DialogKind(type)),
                     ace::Bytes(base::UTF16ToUTF8(message)),
                     ace::Bytes(base::UTF16ToUTF8(default_prompt)));
  if (!has_users()) {
    return;
  }
  for (AceDocument* document : AceDocument::Within(main_frame)) {
    document->Interrupt(AceMiss::kDialog);
  }
  if (observation_) {
    observation_->record().OpenedDialog(*model_);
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
  model_->CloseDialog();
}

void AcePage::DismissDialog() {
  AnswerDialog(/*accept=*/is_before_unload_, {});
}

void AcePage::DidStartNavigation(NavigationHandle* navigation) {
  if (observation_) {
    observation_->DidStartNavigation(*navigation);
  }
}

void AcePage::DidFinishNavigation(NavigationHandle* navigation) {
  if (navigation->IsInPrimaryMainFrame() && navigation->HasCommitted()) {
    is_leaving_ = false;
  }
  if (observation_) {
    observation_->DidFinishNavigation(*navigation);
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

void AcePage::DidOpenRequestedURL(WebContents* opened,
                                  RenderFrameHost*,
                                  const GURL& url,
                                  const Referrer&,
                                  WindowOpenDisposition,
                                  ui::PageTransition,
                                  bool,
                                  bool) {
  if (observation_ && opened != web_contents()) {
    observation_->DidOpenTab(*opened, url);
  }
}

void AcePage::OnDownloadCreated(DownloadManager*,
                                download::DownloadItem* item) {
  if (observation_) {
    observation_->DidBeginDownload(*item);
  }
}

void AcePage::ManagerGoingDown(DownloadManager*) {
  downloads_.Reset();
}

}  // namespace content
