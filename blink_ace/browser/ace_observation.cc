#include "ace/blink_ace/browser/ace_observation.h"

#include <algorithm>

#include "ace/blink_ace/common/ace_ffi.h"
#include "base/strings/utf_string_conversions.h"
#include "components/download/public/common/download_item.h"
#include "content/browser/renderer_host/frame_tree_node.h"
#include "content/browser/renderer_host/render_frame_host_impl.h"
#include "content/public/browser/browser_context.h"
#include "content/public/browser/devtools_agent_host.h"
#include "content/public/browser/download_item_utils.h"
#include "content/public/browser/download_manager.h"
#include "content/public/browser/navigation_handle.h"
#include "content/public/browser/web_contents.h"
#include "net/base/filename_util.h"

namespace content {

namespace {

// Nothing tells of a download that the browser drops before it begins.
constexpr base::TimeDelta kDownloadPatience = base::Seconds(10);

}  // namespace

AceObservation::AceObservation(RenderFrameHostImpl& root,
                               std::string_view params)
    : record_(ace::NewActionRecord(
          ace::Bytes(params),
          ace::Bytes(root.GetLastCommittedURL().possibly_invalid_spec()))),
      root_(root.GetFrameTreeNodeId()),
      tabs_({WebContents::FromRenderFrameHost(&root)->GetWeakPtr()}) {}

AceObservation::~AceObservation() = default;

void AceObservation::SetTarget(RenderFrameHostImpl& frame) {
  target_ = frame.GetFrameTreeNodeId();
}

bool AceObservation::IsTarget(RenderFrameHostImpl& frame) const {
  return frame.GetFrameTreeNodeId() == target_;
}

void AceObservation::DidStartNavigation(NavigationHandle& navigation) {
  const FrameTreeNodeId frame = navigation.GetFrameTreeNodeId();
  // Other frames also reload by themselves, as advertisements do.
  const bool is_concerned =
      frame == root_ || frame == target_ || navigation.IsInPrimaryMainFrame() ||
      (navigation.HasUserGesture() && !navigation.IsInMainFrame());
  if (is_concerned && (navigation.IsRendererInitiated() || answers_dialog_)) {
    navigations_.insert(navigation.GetNavigationId());
  }
}

void AceObservation::DidFinishNavigation(NavigationHandle& navigation) {
  if (!navigations_.erase(navigation.GetNavigationId())) {
    return;
  }
  if (navigation.IsDownload()) {
    ExpectDownload();
  } else if (!navigation.HasCommitted()) {
    return;
  } else if (navigation.GetFrameTreeNodeId() == root_ ||
             navigation.IsInPrimaryMainFrame()) {
    record_->Navigated(ace::Bytes(navigation.GetURL().possibly_invalid_spec()),
                       navigation.IsSameDocument());
  } else if (!navigation.IsSameDocument()) {
    record_->FrameNavigated();
    loading_frames_.insert(navigation.GetFrameTreeNodeId());
  }
}

void AceObservation::DidOpenTab(WebContents& opened, const GURL& url) {
  tabs_.push_back(opened.GetWeakPtr());
  const std::string address =
      url.is_empty() ? url::kAboutBlankURL : url.possibly_invalid_spec();
  record_->OpenedTarget(
      ace::Bytes(DevToolsAgentHost::GetOrCreateFor(&opened)->GetId()),
      ace::Bytes(address));
}

void AceObservation::ExpectDownload() {
  // Headless has no delegate, and begins no download, until a client allows
  // them.
  if (tabs_[0] &&
      tabs_[0]->GetBrowserContext()->GetDownloadManager()->GetDelegate()) {
    download_deadline_ = base::TimeTicks::Now() + kDownloadPatience;
  }
}

void AceObservation::DidBeginDownload(const download::DownloadItem& item) {
  const WebContents* source = DownloadItemUtils::GetWebContents(&item);
  if (!source || !std::ranges::any_of(tabs_, [&](const auto& tab) {
        return tab.get() == source;
      })) {
    return;
  }
  has_download_ = true;
  const std::u16string name = net::GetSuggestedFilename(
      item.GetURL(), item.GetContentDisposition(), std::string(),
      item.GetSuggestedFilename(), item.GetMimeType(), "download");
  record_->BeganDownload(ace::Bytes(item.GetGuid()),
                         ace::Bytes(item.GetURL().possibly_invalid_spec()),
                         ace::Bytes(base::UTF16ToUTF8(name)));
}

bool AceObservation::IsPending() const {
  const auto is_loading = [](FrameTreeNodeId id) {
    const FrameTreeNode* frame = FrameTreeNode::GloballyFindByID(id);
    return frame && frame->IsLoading();
  };
  return !navigations_.empty() ||
         std::ranges::any_of(loading_frames_, is_loading) ||
         (!has_download_ && base::TimeTicks::Now() < download_deadline_);
}

}  // namespace content
