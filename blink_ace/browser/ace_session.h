#ifndef ACE_BLINK_ACE_BROWSER_ACE_SESSION_H_
#define ACE_BLINK_ACE_BROWSER_ACE_SESSION_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ace/blink_ace/browser/ace_document.h"
#include "ace/blink_ace/browser/ace_drag.h"
#include "ace/blink_ace/browser/ace_page.h"
#include "base/functional/callback.h"
#include "content/public/browser/frame_tree_node_id.h"

namespace content {

class DevToolsAgentHostImpl;

// One DevTools session's use of Ace, from its first command on. It gives the
// tab's engine the commands, and carries out the engine's requests.
class AceSession {
 public:
  // Gets the engine's request to reply or to push. It may destroy the session.
  using ReplyCallback = base::RepeatingCallback<void(const ace::Request&)>;

  AceSession(RenderFrameHostImpl& root,
             DevToolsAgentHostImpl& host,
             bool may_read_files,
             ReplyCallback reply);
  ~AceSession();

  base::WeakPtr<AceSession> GetWeakPtr() { return weak_factory_.GetWeakPtr(); }
  // The frame of the session's target. Null once that is closed.
  RenderFrameHostImpl* root() const;
  // Not null while `root()` is not.
  AcePage* page() const { return page_.get(); }
  AceDrag& drag() { return drag_; }
  bool may_read_files() const { return may_read_files_; }
  std::string Url() const;
  bool IsCrashed() const;
  ace::Standing Standing() const;

  void Command(int call_id, std::string_view name, std::string_view params);
  void CarryOut(ace::Request request);
  // The latest event has left the browser.
  void DidPush();

  // The document with this number, if it is in the session's frames now.
  AceDocument* DocumentOf(uint64_t number) const;

  // The renderers' name for the session's watch. The engine's is unique only in
  // its tab, and a process may hold several.
  uint64_t watch() const { return watch_; }
  // The root's document first; none if that has gone.
  std::vector<AceDocument*> Watched() const;
  // The numbers of the watched documents that have gone.
  std::vector<uint64_t> LostDocuments() const;

 private:
  void Watch();
  void Unwatch();

  const uint64_t id_ = AceDocument::NextNumber();
  const base::WeakPtr<AcePage> page_;
  // Null for the tab's main frame, which a prerendered page may replace.
  const FrameTreeNodeId inner_root_;
  const bool may_read_files_;
  const ReplyCallback reply_;
  AceDrag drag_;
  uint64_t watch_ = 0;
  std::vector<std::pair<uint64_t, base::WeakPtr<AceDocument>>> watched_;
  base::WeakPtrFactory<AceSession> weak_factory_{this};
};

}  // namespace content

#endif  // ACE_BLINK_ACE_BROWSER_ACE_SESSION_H_
