#ifndef ACE_BLINK_ACE_BROWSER_ACE_ACTION_H_
#define ACE_BLINK_ACE_BROWSER_ACE_ACTION_H_

#include <memory>
#include <optional>
#include <string>

#include "ace/blink_ace/browser/ace_drag.h"
#include "ace/blink_ace/browser/ace_pointer.h"
#include "ace/blink_ace/browser/ace_session.h"
#include "content/public/common/child_process_id.h"

namespace content {

// Ace.performDOMAction.
class AceAction final : public AceCommand {
 public:
  AceAction(AceSession& session,
            ace::Params params,
            std::string json,
            bool may_read_files);
  ~AceAction() override;

 private:
  using Verdict = AceAnswer<ace::mojom::VerdictPtr>;

  void Start() override;
  void ActOnDialog();
  void DidCheckFiles(std::string refusal);
  void DidPlan(Verdict verdict);
  void DidAim(base::expected<AcePointer::Place, std::string> place);
  void Perform(std::optional<gfx::PointF> point);
  void DidBegin(Verdict verdict);
  void DidEnd(Verdict verdict);
  // For a refusal before any event, which therefore has no other effect.
  void Refuse(std::string refusal);
  void Finish(std::string refusal);

  const std::string json_;
  const bool may_read_files_;
  base::WeakPtr<AceDocument> document_;
  // Its process, to tell a crash from a frame that the action has removed.
  ChildProcessId process_;
  std::string label_;
  AcePointer pointer_;
  std::unique_ptr<AceDrag> drag_;
  base::WeakPtrFactory<AceAction> weak_factory_{this};
};

}  // namespace content

#endif  // ACE_BLINK_ACE_BROWSER_ACE_ACTION_H_
