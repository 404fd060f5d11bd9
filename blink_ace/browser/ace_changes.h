#ifndef ACE_BLINK_ACE_BROWSER_ACE_CHANGES_H_
#define ACE_BLINK_ACE_BROWSER_ACE_CHANGES_H_

#include "ace/blink_ace/browser/ace_session.h"

namespace content {

// Ace.getAIPageActionChanges.
class AceChanges final : public AceCommand {
 public:
  AceChanges(AceSession& session, ace::Params params);
  ~AceChanges() override;

 private:
  using Reports = AceDocument::FrameAnswers<ace::mojom::ReportPtr>;

  void Start() override;
  void Poll();
  void AskFrames(bool with_changes);
  void DidAskFrames(bool with_changes, Reports reports);
  void DidAskIfReady(AceAnswer<bool> ready);
  // Replies, and returns true, if no renderer can or need be asked.
  bool ReplyWithoutRenderer();
  ace::State StateOf(bool is_settled, bool is_pending) const;
  void ReplyWith(ace::State state, const Reports& reports);

  // Null once a later action has discarded it.
  base::WeakPtr<AceObservation> observation_;
  base::WeakPtrFactory<AceChanges> weak_factory_{this};
};

}  // namespace content

#endif  // ACE_BLINK_ACE_BROWSER_ACE_CHANGES_H_
