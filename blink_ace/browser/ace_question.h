#ifndef ACE_BLINK_ACE_BROWSER_ACE_QUESTION_H_
#define ACE_BLINK_ACE_BROWSER_ACE_QUESTION_H_

#include <memory>

#include "ace/blink_ace/browser/ace_document.h"
#include "ace/rust_core/src/ffi/browser.rs.h"
#include "base/memory/weak_ptr.h"

namespace content {

class AceSession;

// One of the engine's questions. It is passed along from callback to callback,
// and the engine gets the answer when it is destroyed, so none goes unanswered.
class AceQuestion {
 public:
  using Ptr = std::unique_ptr<AceQuestion>;

  AceQuestion(AceSession& session, ace::Request request);
  ~AceQuestion();

  // Null once the session or its frame has gone.
  AceSession* session() const;
  const ace::Request& request() const { return request_; }
  // The document that the request names, if it is in the session's frames now.
  AceDocument* document() const;

  // Until this has been called, the answer is that the document has gone.
  ace::Answer& answer();
  void Fail(AceMiss miss);
  void Fail(ace::Miss miss);
  // The op's input has reached its target or, unless `is_certain`, may have.
  void DidDeliver(bool is_certain);

 private:
  const base::WeakPtr<AceSession> session_;
  const ace::Request request_;
  rust::Box<ace::Answer> answer_;
  bool has_answer_ = false;
};

ace::Miss AceCoreMiss(AceMiss miss);

// Each answers the kind of question that it is named after.
void AceLook(AceQuestion::Ptr question);
void AceCheckFiles(AceQuestion::Ptr question);
void AcePlan(AceQuestion::Ptr question);
void AceRenewFences(AceQuestion::Ptr question);
void AceAim(AceQuestion::Ptr question);
void AcePerform(AceQuestion::Ptr question);
void AcePoll(AceQuestion::Ptr question);
void AceCompare(AceQuestion::Ptr question);

}  // namespace content

#endif  // ACE_BLINK_ACE_BROWSER_ACE_QUESTION_H_
