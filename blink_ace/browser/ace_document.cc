#include "ace/blink_ace/browser/ace_document.h"

#include "ace/blink_ace/browser/ace_page.h"
#include "ace/blink_ace/common/ace_ffi.h"
#include "base/task/sequenced_task_runner.h"
#include "content/browser/renderer_host/frame_tree_node.h"
#include "content/browser/renderer_host/render_frame_host_impl.h"
#include "third_party/blink/public/common/associated_interfaces/associated_interface_provider.h"

namespace content {

namespace {

// Posted, because a miss is often found while frames are being destroyed.
void PostMiss(base::OnceCallback<void(AceMiss)> on_miss, AceMiss miss) {
  base::SequencedTaskRunner::GetCurrentDefault()->PostTask(
      FROM_HERE, base::BindOnce(std::move(on_miss), miss));
}

}  // namespace

DOCUMENT_USER_DATA_KEY_IMPL(AceDocument);

AceDocument::Question::Question() = default;
AceDocument::Question::~Question() = default;

std::vector<AceDocument*> AceDocument::Within(RenderFrameHostImpl& root) {
  std::vector<AceDocument*> documents = {GetOrCreateForCurrentDocument(&root)};
  for (size_t i = 0; i < documents.size(); ++i) {
    RenderFrameHostImpl& frame = documents[i]->frame();
    for (size_t child = 0; child < frame.child_count(); ++child) {
      documents.push_back(GetOrCreateForCurrentDocument(
          frame.child_at(child)->current_frame_host()));
    }
  }
  return documents;
}

uint64_t AceDocument::NextNumber() {
  static uint64_t last = 0;
  return ++last;
}

AceDocument::AceDocument(RenderFrameHost* frame)
    : DocumentUserData(frame), page_(AcePage::For(*frame).GetWeakPtr()) {}

AceDocument::~AceDocument() {
  Interrupt(AceMiss::kGone);
  if (page_) {
    page_->Tell().DocumentGone(number_);
  }
}

RenderFrameHostImpl& AceDocument::frame() const {
  return static_cast<RenderFrameHostImpl&>(render_frame_host());
}

ace::mojom::Agent* AceDocument::agent() {
  if (!frame().IsRenderFrameLive() || !frame().IsActive() ||
      IsBehindBy(base::Milliseconds(ace::GetLimits().hung_ms))) {
    return nullptr;
  }
  if (!agent_) {
    frame().GetRemoteAssociatedInterfaces()->GetInterface(&agent_);
    agent_.set_disconnect_handler(
        base::BindOnce(&AceDocument::Disconnected, base::Unretained(this)));
  }
  return agent_.get();
}

void AceDocument::Unwatch(uint64_t watch) {
  if (agent_) {
    agent_->Unwatch(watch);
  }
}

void AceDocument::Listen() {
  if (agent_ && !std::exchange(is_listening_, true)) {
    agent_->AwaitStir(base::BindOnce(&AceDocument::Stirred, GetWeakPtr()));
  }
}

void AceDocument::Stirred() {
  if (std::exchange(is_listening_, false) && page_) {
    page_->Tell().Stirred();
  }
}

bool AceDocument::SharesProcessWith(const AceDocument& other) const {
  return frame().GetProcess() == other.frame().GetProcess();
}

void AceDocument::Interrupt(AceMiss miss) {
  for (auto& [id, question] : questions_) {
    if (question.on_miss) {
      PostMiss(std::move(question.on_miss), miss);
    }
  }
  questions_.clear();
}

uint64_t AceDocument::Open(base::OnceCallback<void(AceMiss)> on_miss,
                           bool is_optional) {
  const ace::Limits limits = ace::GetLimits();
  const base::TimeDelta patience =
      base::Milliseconds(is_optional ? limits.frame_ms : limits.hung_ms);
  if (page_ && page_->has_dialog()) {
    PostMiss(std::move(on_miss), AceMiss::kDialog);
    return 0;
  }
  if (IsBehindBy(patience) || !agent()) {
    PostMiss(std::move(on_miss),
             IsBehindBy(patience) ? AceMiss::kHung : AceMiss::kGone);
    return 0;
  }
  Question& question = questions_[++last_question_];
  question.on_miss = std::move(on_miss);
  question.deadline.Start(
      FROM_HERE, patience,
      base::BindOnce(&AceDocument::Expire, base::Unretained(this),
                     last_question_));
  return last_question_;
}

bool AceDocument::Close(uint64_t question) {
  const auto closed = questions_.extract(question);
  return closed && closed.mapped().on_miss;
}

void AceDocument::Expire(uint64_t question) {
  PostMiss(std::move(questions_.at(question).on_miss), AceMiss::kHung);
}

bool AceDocument::IsBehindBy(base::TimeDelta delay) const {
  return !questions_.empty() &&
         base::TimeTicks::Now() - questions_.begin()->second.asked >= delay;
}

void AceDocument::Disconnected() {
  agent_.reset();
  Interrupt(AceMiss::kGone);
  Stirred();
}

}  // namespace content
