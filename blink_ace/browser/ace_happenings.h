#ifndef ACE_BLINK_ACE_BROWSER_ACE_HAPPENINGS_H_
#define ACE_BLINK_ACE_BROWSER_ACE_HAPPENINGS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "base/containers/flat_map.h"
#include "base/containers/flat_set.h"
#include "base/memory/raw_ref.h"
#include "base/memory/weak_ptr.h"
#include "base/scoped_observation.h"
#include "content/public/browser/download_manager.h"
#include "content/public/browser/frame_tree_node_id.h"
#include "content/public/browser/web_contents_observer.h"

namespace content {

class AcePage;
class RenderFrameHostImpl;

// Tells a tab's engine what happens outside the renderers: navigations, new
// tabs and downloads. It exists while the tab has a session that uses Ace.
class AceHappenings final : public WebContentsObserver,
                            public DownloadManager::Observer {
 public:
  struct Response {
    uint16_t status = 0;
    std::string challenge;
  };

  explicit AceHappenings(AcePage& page);
  ~AceHappenings() override;

  // A session whose frame is `root` acts on `target` or, if that is null,
  // answers a dialog.
  void WillAct(RenderFrameHostImpl& root, RenderFrameHostImpl* target);
  void WillDownload(const GURL& url, const std::string& suggested_name);
  // Reports the end of the inner frames' navigations whose loads have ended.
  void CheckFrameLoads();
  Response ResponseOf(RenderFrameHostImpl& frame) const;

 private:
  void ExpectDownload(const GURL& url,
                      const std::string& disposition,
                      const std::string& suggested_name);

  // WebContentsObserver:
  void DidStartNavigation(NavigationHandle* navigation) override;
  void DidFinishNavigation(NavigationHandle* navigation) override;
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

  const raw_ref<AcePage> page_;
  FrameTreeNodeId root_;
  FrameTreeNodeId target_;
  // Answering `beforeunload` also lets a navigation of the browser's own go on.
  bool answers_dialog_ = false;
  base::flat_set<int64_t> navigations_;
  base::flat_map<int64_t, FrameTreeNodeId> frame_loads_;
  // The tabs that this one has opened, whose downloads count as its own.
  std::vector<base::WeakPtr<WebContents>> opened_;
  base::ScopedObservation<DownloadManager, DownloadManager::Observer>
      downloads_{this};
};

}  // namespace content

#endif  // ACE_BLINK_ACE_BROWSER_ACE_HAPPENINGS_H_
