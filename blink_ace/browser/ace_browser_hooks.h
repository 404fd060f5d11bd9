#ifndef ACE_BLINK_ACE_BROWSER_ACE_BROWSER_HOOKS_H_
#define ACE_BLINK_ACE_BROWSER_ACE_BROWSER_HOOKS_H_

#include <optional>
#include <string>

#include "base/functional/callback_forward.h"
#include "content/public/common/javascript_dialog_type.h"

namespace download {
class DownloadUrlParameters;
}

// All that the patches in content/ call.
namespace content {

class DevToolsSession;
class RenderFrameHost;
class WebContents;

using AceDialogCallback =
    base::OnceCallback<void(bool accept, const std::u16string& input)>;

// Gives the session the Ace domain, if its client is trusted.
void AceAttachToSession(DevToolsSession* session);

// Whether a session that has used Ace will answer this page's dialogs.
bool AceHoldsDialogs(WebContents* contents);

// `type` is absent for a beforeunload prompt.
void AceDidOpenDialog(RenderFrameHost* frame,
                      std::optional<JavaScriptDialogType> type,
                      const std::u16string& message,
                      const std::u16string& default_prompt,
                      AceDialogCallback answer);
void AceDidCloseDialog(WebContents* contents);

// A client has asked to navigate, which a held dialog would block.
void AceWillNavigate(RenderFrameHost* frame);

// The frame has asked for a download, which has not begun yet.
void AceWillDownload(RenderFrameHost* frame,
                     const download::DownloadUrlParameters& parameters);

}  // namespace content

#endif  // ACE_BLINK_ACE_BROWSER_ACE_BROWSER_HOOKS_H_
