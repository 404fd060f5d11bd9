#ifndef ACE_BLINK_ACE_BROWSER_ACE_PAGE_H_
#define ACE_BLINK_ACE_BROWSER_ACE_PAGE_H_

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "ace/blink_ace/browser/ace_browser_hooks.h"
#include "ace/blink_ace/browser/ace_happenings.h"
#include "ace/rust_core/src/ffi/browser.rs.h"
#include "base/functional/callback.h"
#include "base/functional/callback_helpers.h"
#include "base/memory/raw_ref.h"
#include "base/memory/weak_ptr.h"
#include "base/timer/timer.h"
#include "content/public/browser/global_routing_id.h"
#include "content/public/browser/web_contents_observer.h"
#include "content/public/browser/web_contents_user_data.h"

namespace content {

class AceSession;

// What all Ace sessions of one tab share: the core's engine, and the open
// dialog.
class AcePage final : public WebContentsUserData<AcePage>,
                      public WebContentsObserver {
 public:
  static AcePage& For(RenderFrameHost& frame);

  ~AcePage() override;

  base::WeakPtr<AcePage> GetWeakPtr() { return weak_factory_.GetWeakPtr(); }

  // Where to put events for the engine. It gets them in a task of its own,
  // since many are found while frames are being destroyed.
  ace::Input& Tell();

  // A user is a session that has used Ace.
  void AddSession(uint64_t id, AceSession& session);
  void RemoveSession(uint64_t id);
  bool has_users() const { return !sessions_.empty(); }
  // Only while it has users.
  AceHappenings& happenings() { return *happenings_; }

  void WillAct() { is_leaving_ = false; }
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

  void Step();
  void Wake();
  // Lets the page go on, as if the user had walked away from the dialog.
  void DismissDialog();

  // WebContentsObserver:
  void DidFinishNavigation(NavigationHandle* navigation) override;
  void RenderFrameHostStateChanged(
      RenderFrameHost* frame,
      RenderFrameHost::LifecycleState before,
      RenderFrameHost::LifecycleState now) override;
  void RenderFrameDeleted(RenderFrameHost* frame) override;

  rust::Box<ace::TabEngine> engine_;
  bool is_step_posted_ = false;
  base::OneShotTimer wake_;
  std::map<uint64_t, raw_ref<AceSession>> sessions_;
  std::unique_ptr<AceHappenings> happenings_;
  // A hidden tab draws no frames and slows its timers, unless it is captured.
  base::ScopedClosureRunner capture_;

  AceDialogCallback answer_dialog_;
  GlobalRenderFrameHostId dialog_frame_;
  bool is_before_unload_ = false;
  // From `Page.navigate` until its commit.
  bool is_leaving_ = false;

  base::WeakPtrFactory<AcePage> weak_factory_{this};
};

}  // namespace content

#endif  // ACE_BLINK_ACE_BROWSER_ACE_PAGE_H_
