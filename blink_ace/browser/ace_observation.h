#ifndef ACE_BLINK_ACE_BROWSER_ACE_OBSERVATION_H_
#define ACE_BLINK_ACE_BROWSER_ACE_OBSERVATION_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "ace/rust_core/src/ffi/browser.rs.h"
#include "base/containers/flat_set.h"
#include "base/memory/weak_ptr.h"
#include "base/time/time.h"
#include "content/public/browser/frame_tree_node_id.h"

class GURL;

namespace download {
class DownloadItem;
}

namespace content {

class AceDocument;
class NavigationHandle;
class RenderFrameHostImpl;
class WebContents;

// What one action has caused outside the renderers, and what of it is pending.
// It outlives the action's document and process.
class AceObservation {
 public:
  AceObservation(RenderFrameHostImpl& root, std::string_view params);
  ~AceObservation();

  ace::ActionRecord& record() { return *record_; }
  base::WeakPtr<AceObservation> GetWeakPtr() {
    return weak_factory_.GetWeakPtr();
  }

  void SetTarget(RenderFrameHostImpl& frame);
  bool IsTarget(RenderFrameHostImpl& frame) const;
  // Answering `beforeunload` also lets a navigation of the browser's own go on.
  void AnswersDialog() { answers_dialog_ = true; }

  void DidStartNavigation(NavigationHandle& navigation);
  void DidFinishNavigation(NavigationHandle& navigation);
  void DidOpenTab(WebContents& opened, const GURL& url);
  void ExpectDownload();
  void DidBeginDownload(const download::DownloadItem& item);

  // A navigation, an inner frame's load or a download that has not begun.
  bool IsPending() const;

 private:
  rust::Box<ace::ActionRecord> record_;
  const FrameTreeNodeId root_;
  FrameTreeNodeId target_;
  bool answers_dialog_ = false;
  base::flat_set<int64_t> navigations_;
  base::flat_set<FrameTreeNodeId> loading_frames_;
  // The action's own tab, and those that it opened.
  std::vector<base::WeakPtr<WebContents>> tabs_;
  base::TimeTicks download_deadline_;
  bool has_download_ = false;
  base::WeakPtrFactory<AceObservation> weak_factory_{this};
};

}  // namespace content

#endif  // ACE_BLINK_ACE_BROWSER_ACE_OBSERVATION_H_
