#ifndef ACE_BLINK_ACE_BROWSER_ACE_SESSION_H_
#define ACE_BLINK_ACE_BROWSER_ACE_SESSION_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "ace/blink_ace/browser/ace_document.h"
#include "ace/blink_ace/browser/ace_page.h"
#include "base/functional/callback_helpers.h"
#include "content/public/browser/frame_tree_node_id.h"

namespace content {

class AceObservation;
class DevToolsAgentHostImpl;

// One DevTools session's use of Ace, from its first command on.
class AceSession {
 public:
  AceSession(RenderFrameHostImpl& root, DevToolsAgentHostImpl& host);
  ~AceSession();

  uint64_t id() const { return id_; }
  DevToolsAgentHostImpl& host() const { return *host_; }
  // The frame of the session's target. Null once that is closed.
  RenderFrameHostImpl* root() const;
  // Valid while `root()` is not null.
  AcePage& page() const { return *page_; }
  std::string Url() const;
  bool IsCrashed() const;

  // The document with this id's node, if it is in the session's frames now.
  AceDocument* DocumentOf(const ace::Located& node) const;
  // Whether the root's document is ready. `statuses` are those of
  // `Within(root)`, and null where a frame gave none.
  bool IsReady(
      const std::vector<std::pair<AceDocument*, const ace::mojom::Status*>>&
          statuses) const;
  void AskIfReady(base::OnceCallback<void(AceAnswer<bool>)> done);

  // The latest action's, until it has been consumed.
  AceObservation* observation() const { return observation_.get(); }
  AceObservation& Observe(std::string_view params);
  void EndObservation();

  // Has every frame remember how it is now.
  void Watch();
  void Unwatch();
  std::vector<AceDocument*> Watched() const;

 private:
  void DidGetStatuses(base::OnceCallback<void(AceAnswer<bool>)> done,
                      AceDocument::FrameAnswers<ace::mojom::StatusPtr> answers);

  const uint64_t id_ = AceDocument::NextNumber();
  const raw_ref<DevToolsAgentHostImpl> host_;
  const base::WeakPtr<AcePage> page_;
  // Null for the tab's main frame, which a prerendered page may replace.
  const FrameTreeNodeId inner_root_;
  base::ScopedClosureRunner use_of_page_;
  std::unique_ptr<AceObservation> observation_;
  std::vector<base::WeakPtr<AceDocument>> watched_;
  base::WeakPtrFactory<AceSession> weak_factory_{this};
};

// A command in progress. Its handler destroys it once it has replied.
class AceCommand {
 public:
  using ReplyCallback = base::OnceCallback<void(const ace::Reply&)>;

  virtual ~AceCommand();

  void Run(ReplyCallback reply);

 protected:
  AceCommand(AceSession& session, ace::Params params);

  virtual void Start() = 0;
  // Destroys this.
  void Reply(const ace::Reply& reply);

  // Whether the client's wait is not over.
  bool MayWait() const;
  // Runs `poll` in a moment.
  void Pause(base::OnceClosure poll);

  AceSession& session() const { return *session_; }
  const ace::Params& params() const { return params_; }

 private:
  const raw_ref<AceSession> session_;
  const ace::Params params_;
  base::TimeTicks started_;
  ReplyCallback reply_;
  base::OneShotTimer pause_;
};

}  // namespace content

#endif  // ACE_BLINK_ACE_BROWSER_ACE_SESSION_H_
