#ifndef ACE_BLINK_ACE_BROWSER_ACE_READ_H_
#define ACE_BLINK_ACE_BROWSER_ACE_READ_H_

#include "ace/blink_ace/browser/ace_session.h"

namespace content {

// Ace.getAIPageContent.
class AceRead final : public AceCommand {
 public:
  AceRead(AceSession& session, ace::Params params);
  ~AceRead() override;

 private:
  void Start() override;
  void DidAskIfReady(AceAnswer<bool> ready);
  void ReadFrames();
  void DidReadFrames(AceDocument::FrameAnswers<ace::mojom::ContentPtr> answers);
  // Replies, and returns true, if the page has a dialog or has crashed.
  bool ReplyWithoutRenderer();
  void ReplyEmpty(ace::PageFault fault);

  int attempts_ = 0;
  base::WeakPtrFactory<AceRead> weak_factory_{this};
};

}  // namespace content

#endif  // ACE_BLINK_ACE_BROWSER_ACE_READ_H_
