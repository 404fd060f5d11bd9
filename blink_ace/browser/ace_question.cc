#include "ace/blink_ace/browser/ace_question.h"

#include <utility>

#include "ace/blink_ace/browser/ace_session.h"

namespace content {

AceQuestion::AceQuestion(AceSession& session, ace::Request request)
    : session_(session.GetWeakPtr()),
      request_(std::move(request)),
      answer_(ace::NewAnswer(request_.kind)) {}

AceQuestion::~AceQuestion() {
  AcePage* page = session_ ? session_->page() : nullptr;
  if (!page) {
    return;
  }
  if (!has_answer_) {
    Fail(AceMiss::kGone);
  }
  page->Tell().Answered(request_.ticket, std::move(answer_),
                        session_->Standing());
}

AceSession* AceQuestion::session() const {
  return session_ && session_->root() ? session_.get() : nullptr;
}

AceDocument* AceQuestion::document() const {
  return session() ? session()->DocumentOf(request_.document) : nullptr;
}

ace::Answer& AceQuestion::answer() {
  has_answer_ = true;
  return *answer_;
}

void AceQuestion::Fail(AceMiss miss) {
  Fail(!session()               ? ace::Miss::Closed
       : session()->IsCrashed() ? ace::Miss::Crashed
                                : AceCoreMiss(miss));
}

void AceQuestion::Fail(ace::Miss miss) {
  answer().Fail(miss);
}

void AceQuestion::DidDeliver(bool is_certain) {
  if (session()) {
    session()->page()->Tell().Delivered(request_.ticket, is_certain);
  }
}

ace::Miss AceCoreMiss(AceMiss miss) {
  switch (miss) {
    case AceMiss::kGone:
      return ace::Miss::Gone;
    case AceMiss::kHung:
      return ace::Miss::Hung;
    case AceMiss::kDialog:
      return ace::Miss::Dialog;
  }
}

}  // namespace content
