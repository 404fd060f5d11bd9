#include "ace/blink_ace/browser/ace_happenings.h"

#include <algorithm>

#include "ace/blink_ace/browser/ace_page.h"
#include "ace/blink_ace/common/ace_ffi.h"
#include "base/strings/utf_string_conversions.h"
#include "base/task/sequenced_task_runner.h"
#include "base/uuid.h"
#include "components/download/public/common/download_item.h"
#include "content/browser/renderer_host/frame_tree_node.h"
#include "content/browser/renderer_host/render_frame_host_impl.h"
#include "content/public/browser/browser_context.h"
#include "content/public/browser/devtools_agent_host.h"
#include "content/public/browser/download_item_utils.h"
#include "content/public/browser/navigation_handle.h"
#include "content/public/browser/web_contents.h"
#include "net/base/filename_util.h"
#include "net/base/net_errors.h"
#include "net/http/http_response_headers.h"
#include "services/network/public/mojom/url_response_head.mojom.h"

namespace content {

namespace {

std::string HeaderOf(const net::HttpResponseHeaders* headers,
                     std::string_view name) {
  return headers ? headers->GetNormalizedHeader(name).value_or("") : "";
}

AceHappenings::Response ResponseWith(const net::HttpResponseHeaders* headers) {
  const int status = headers ? headers->response_code() : 0;
  return {static_cast<uint16_t>(status),
          HeaderOf(headers,
                   status == 407 ? "Proxy-Authenticate" : "WWW-Authenticate")};
}

void MakeTarget(base::WeakPtr<WebContents> contents) {
  if (contents) {
    DevToolsAgentHost::GetOrCreateFor(contents.get());
  }
}

std::string FileName(const GURL& url,
                     const std::string& disposition,
                     const std::string& suggested_name,
                     const std::string& media_type) {
  return base::UTF16ToUTF8(net::GetSuggestedFilename(
      url, disposition, std::string(), suggested_name, media_type, "download"));
}

}  // namespace

AceHappenings::AceHappenings(AcePage& page)
    : WebContentsObserver(page.web_contents()), page_(page) {
  downloads_.Observe(web_contents()->GetBrowserContext()->GetDownloadManager());
}

AceHappenings::~AceHappenings() = default;

void AceHappenings::WillAct(RenderFrameHostImpl& root,
                            RenderFrameHostImpl* target) {
  root_ = root.GetFrameTreeNodeId();
  answers_dialog_ = !target;
  if (target) {
    target_ = target->GetFrameTreeNodeId();
  }
  opened_.clear();
  page_->WillAct();
}

AceHappenings::Response AceHappenings::ResponseOf(
    RenderFrameHostImpl& frame) const {
  const network::mojom::URLResponseHead* head = frame.GetLastResponseHead();
  Response response = ResponseWith(head ? head->headers.get() : nullptr);
  // An error page has no response of its own.
  if (!response.status) {
    response.status = static_cast<uint16_t>(frame.last_http_status_code());
  }
  return response;
}

void AceHappenings::DidStartNavigation(NavigationHandle* navigation) {
  const FrameTreeNodeId frame = navigation->GetFrameTreeNodeId();
  // Other frames also reload by themselves, as advertisements do.
  const bool is_concerned =
      frame == root_ || frame == target_ ||
      navigation->IsInPrimaryMainFrame() ||
      (navigation->HasUserGesture() && !navigation->IsInMainFrame());
  if (!is_concerned ||
      !(navigation->IsRendererInitiated() || answers_dialog_)) {
    return;
  }
  navigations_.insert(navigation->GetNavigationId());
  if (!navigation->IsSameDocument() &&
      navigation->GetURL().SchemeIsHTTPOrHTTPS()) {
    page_->Tell().NavigationBegan(
        navigation->GetNavigationId(), navigation->IsPost(),
        ace::Bytes(navigation->GetURL().possibly_invalid_spec()));
  }
}

void AceHappenings::DidFinishNavigation(NavigationHandle* navigation) {
  const int64_t id = navigation->GetNavigationId();
  if (!navigations_.erase(id)) {
    return;
  }
  const net::HttpResponseHeaders* headers = navigation->GetResponseHeaders();
  const Response response = ResponseWith(headers);
  page_->Tell().NavigationResponded(id, response.status,
                                    ace::Bytes(response.challenge));
  const bool is_top = navigation->GetFrameTreeNodeId() == root_ ||
                      navigation->IsInPrimaryMainFrame();
  const net::Error error = navigation->GetNetErrorCode();
  if (navigation->IsDownload()) {
    ExpectDownload(navigation->GetURL(),
                   HeaderOf(headers, "Content-Disposition"), std::string());
  } else if (navigation->HasCommitted() && is_top) {
    page_->Tell().Navigated(
        ace::Bytes(navigation->GetURL().possibly_invalid_spec()),
        navigation->IsSameDocument());
  } else if (navigation->HasCommitted() && !navigation->IsSameDocument()) {
    page_->Tell().FrameReplaced();
    if (error == net::OK) {
      frame_loads_[id] = navigation->GetFrameTreeNodeId();
      return;
    }
  }
  const bool has_failed = error != net::OK && error != net::ERR_ABORTED;
  page_->Tell().NavigationEnded(
      id, ace::Bytes(has_failed ? net::ErrorToString(error) : ""));
}

void AceHappenings::CheckFrameLoads() {
  base::EraseIf(frame_loads_, [&](const auto& load) {
    const FrameTreeNode* frame = FrameTreeNode::GloballyFindByID(load.second);
    if (frame && frame->IsLoading()) {
      return false;
    }
    page_->Tell().NavigationEnded(load.first, {});
    return true;
  });
}

void AceHappenings::DidOpenRequestedURL(WebContents* opened,
                                        RenderFrameHost*,
                                        const GURL& url,
                                        const Referrer&,
                                        WindowOpenDisposition,
                                        ui::PageTransition,
                                        bool,
                                        bool) {
  if (opened == web_contents()) {
    return;
  }
  std::erase_if(opened_, [](const auto& tab) { return !tab; });
  opened_.push_back(opened->GetWeakPtr());
  const std::string address =
      url.is_empty() ? url::kAboutBlankURL : url.possibly_invalid_spec();
  // The target must exist for a client to attach to it. One that is made before
  // its window is complete never reaches a renderer that waits for a debugger.
  base::SequencedTaskRunner::GetCurrentDefault()->PostTask(
      FROM_HERE, base::BindOnce(&MakeTarget, opened->GetWeakPtr()));
  page_->Tell().TabOpened(
      ace::Bytes(
          opened->GetPrimaryMainFrame()->GetDevToolsFrameToken().ToString()),
      ace::Bytes(address));
}

void AceHappenings::WillDownload(const GURL& url,
                                 const std::string& suggested_name) {
  ExpectDownload(url, std::string(), suggested_name);
}

void AceHappenings::ExpectDownload(const GURL& url,
                                   const std::string& disposition,
                                   const std::string& suggested_name) {
  page_->Tell().DownloadAsked();
  // Headless has no delegate until a client sets a behaviour, and drops the
  // download without a word. The client is still to hear of it.
  if (!web_contents()
           ->GetBrowserContext()
           ->GetDownloadManager()
           ->GetDelegate()) {
    page_->Tell().DownloadBegan(
        ace::Bytes(base::Uuid::GenerateRandomV4().AsLowercaseString()),
        ace::Bytes(url.possibly_invalid_spec()),
        ace::Bytes(FileName(url, disposition, suggested_name, std::string())));
  }
}

void AceHappenings::OnDownloadCreated(DownloadManager* manager,
                                      download::DownloadItem* item) {
  const WebContents* source = DownloadItemUtils::GetWebContents(item);
  const bool is_own =
      source && (source == web_contents() ||
                 std::ranges::any_of(opened_, [&](const auto& tab) {
                   return tab.get() == source;
                 }));
  if (is_own && manager->GetDelegate()) {
    page_->Tell().DownloadBegan(
        ace::Bytes(item->GetGuid()),
        ace::Bytes(item->GetURL().possibly_invalid_spec()),
        ace::Bytes(FileName(item->GetURL(), item->GetContentDisposition(),
                            item->GetSuggestedFilename(),
                            item->GetMimeType())));
  }
}

void AceHappenings::ManagerGoingDown(DownloadManager*) {
  downloads_.Reset();
}

}  // namespace content
