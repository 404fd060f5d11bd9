#ifndef ACE_BLINK_ACE_BROWSER_ACE_PAGE_H_
#define ACE_BLINK_ACE_BROWSER_ACE_PAGE_H_

#include <optional>
#include <string>

#include "ace/blink_ace/browser/ace_browser_hooks.h"
#include "ace/rust_core/src/ffi/browser.rs.h"
#include "base/functional/callback.h"
#include "base/functional/callback_helpers.h"
#include "base/memory/weak_ptr.h"
#include "base/scoped_observation.h"
#include "content/public/browser/download_manager.h"
#include "content/public/browser/global_routing_id.h"
#include "content/public/browser/web_contents_observer.h"
#include "content/public/browser/web_contents_user_data.h"

namespace content {

class AceObservation;

// What all Ace sessions of one tab share: its ids and its open dialog. It also
// tells the latest action's observation what happens outside the renderers.
class AcePage final : public WebContentsUserData<AcePage>,
                      public WebContentsObserver,
                      public DownloadManager::Observer {
 public:
  static AcePage& For(RenderFrameHost& frame);

  ~AcePage() override;

  ace::PageModel& model() { return *model_; }
  base::WeakPtr<AcePage> GetWeakPtr() { return weak_factory_.GetWeakPtr(); }

  // A user is a session that has used Ace. It is one until the runner is
  // destroyed.
  [[nodiscard]] base::ScopedClosureRunner AddUser();
  bool has_users() const { return users_ > 0; }

  // What happens from now on is this action's doing, and no earlier one's.
  void WillAct(base::WeakPtr<AceObservation> observation);
  void WillDownload();
  void WillNavigateForClient();

  bool has_dialog() const { return !answer_dialog_.is_null(); }
  void DidOpenDialog(RenderFrameHost& frame,
                     std::optional<JavaScriptDialogType> type,
                     const std::u16string& message,
                     const std::u16string& default_prompt,
                     AceDialogCallback answer);
  void AnswerDialog(bool accept, const std::u16string& input);
  void DidCloseDialog();

 private:
  friend WebContentsUserData;
  WEB_CONTENTS_USER_DATA_KEY_DECL();

  explicit AcePage(WebContents* contents);

  void RemoveUser();
  // Lets the page go on, as if the user had walked away from the dialog.
  void DismissDialog();

  // WebContentsObserver:
  void DidStartNavigation(NavigationHandle* navigation) override;
  void DidFinishNavigation(NavigationHandle* navigation) override;
  void RenderFrameHostStateChanged(
      RenderFrameHost* frame,
      RenderFrameHost::LifecycleState before,
      RenderFrameHost::LifecycleState now) override;
  void RenderFrameDeleted(RenderFrameHost* frame) override;
  void DidOpenRequestedURL(WebContents* opened,
                           RenderFrameHost* source,
                           const GURL& url,
                           const Referrer& referrer,
                           WindowOpenDisposition disposition,
                           ui::PageTransition transition,
                           bool started_from_context_menu,
                           bool renderer_initiated) override;

  // DownloadManager::Observer:
  void OnDownloadCreated(DownloadManager* manager,
                         download::DownloadItem* item) override;
  void ManagerGoingDown(DownloadManager* manager) override;

  rust::Box<ace::PageModel> model_ = ace::NewPageModel();
  int users_ = 0;
  // A hidden tab draws no frames and slows its timers, unless it is captured.
  base::ScopedClosureRunner capture_;
  base::ScopedObservation<DownloadManager, DownloadManager::Observer>
      downloads_{this};
  base::WeakPtr<AceObservation> observation_;

  AceDialogCallback answer_dialog_;
  GlobalRenderFrameHostId dialog_frame_;
  bool is_before_unload_ = false;
  // From `Page.navigate` until its commit.
  bool is_leaving_ = false;

  base::WeakPtrFactory<AcePage> weak_factory_{this};
};

}  // namespace content

#endif  // ACE_BLINK_ACE_BROWSER_ACE_PAGE_H_
