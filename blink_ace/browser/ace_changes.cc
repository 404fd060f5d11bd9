#include "ace/blink_ace/browser/ace_changes.h"

#include "ace/blink_ace/browser/ace_observation.h"
#include "ace/blink_ace/common/ace_ffi.h"
#include "content/browser/renderer_host/render_frame_host_impl.h"

namespace content {

namespace {

// What changes in a hidden frame does not change the tree.
bool IsRendered(RenderFrameHostImpl& frame, RenderFrameHostImpl& root) {
  for (RenderFrameHostImpl* inner = &frame; inner && inner != &root;
       inner = inner->GetParent()) {
    if (inner->visibility() == blink::mojom::FrameVisibility::kNotRendered) {
      return false;
    }
  }
  return true;
}

}  // namespace

AceChanges::AceChanges(AceSession& session, ace::Params params)
    : AceCommand(session, std::move(params)) {}

AceChanges::~AceChanges() = default;

void AceChanges::Start() {
  if (session().observation()) {
    observation_ = session().observation()->GetWeakPtr();
  }
  Poll();
}

void AceChanges::Poll() {
  if (ReplyWithoutRenderer()) {
    return;
  }
  if (observation_->record().HasLeftDocument()) {
    session().AskIfReady(
        base::BindOnce(&AceChanges::DidAskIfReady, weak_factory_.GetWeakPtr()));
  } else {
    AskFrames(/*with_changes=*/!MayWait());
  }
}

void AceChanges::AskFrames(bool with_changes) {
  AceDocument::AskAll<ace::mojom::ReportPtr>(
      session().Watched(),
      [&](auto& agent, auto answer) {
        agent.GetReport(session().id(), with_changes, std::move(answer));
      },
      base::BindOnce(&AceChanges::DidAskFrames, weak_factory_.GetWeakPtr(),
                     with_changes));
}

void AceChanges::DidAskFrames(bool with_changes, Reports reports) {
  if (ReplyWithoutRenderer()) {
    return;
  }
  if (observation_->record().HasLeftDocument()) {
    return Poll();
  }
  bool is_pending = observation_->IsPending();
  bool is_settled = !is_pending;
  for (const auto& [index, document, answer] : reports) {
    if (answer.has_value()) {
      is_pending |= ace::IsPending(ace::Bytes(answer.value()->progress));
      is_settled &= ace::IsSettled(ace::Bytes(answer.value()->progress));
    } else if (answer.error() == AceMiss::kHung && document &&
               (index == 0 || observation_->IsTarget(document->frame()))) {
      return ReplyWith(ace::State::Unknown, reports);
    }
  }
  if (!is_settled && MayWait()) {
    Pause(base::BindOnce(&AceChanges::Poll, weak_factory_.GetWeakPtr()));
  } else if (!with_changes) {
    AskFrames(/*with_changes=*/true);
  } else {
    ReplyWith(StateOf(is_settled, is_pending), reports);
  }
}

void AceChanges::DidAskIfReady(AceAnswer<bool> ready) {
  if (ReplyWithoutRenderer()) {
    return;
  }
  const bool is_settled = ready.value_or(false) && !observation_->IsPending();
  if (ready == base::unexpected(AceMiss::kHung)) {
    ReplyWith(ace::State::Unknown, {});
  } else if (!is_settled && MayWait()) {
    Pause(base::BindOnce(&AceChanges::Poll, weak_factory_.GetWeakPtr()));
  } else {
    ReplyWith(StateOf(is_settled, /*is_pending=*/!is_settled), {});
  }
}

bool AceChanges::ReplyWithoutRenderer() {
  if (!observation_ || !session().root()) {
    Reply(ace::NoEffects());
  } else if (session().IsCrashed()) {
    ReplyWith(ace::State::Unknown, {});
  } else if (session().page().has_dialog()) {
    ReplyWith(ace::State::Blocked, {});
  } else {
    return false;
  }
  return true;
}

ace::State AceChanges::StateOf(bool is_settled, bool is_pending) const {
  if (params().waits) {
    return is_settled ? ace::State::Settled : ace::State::Timeout;
  }
  return is_pending ? ace::State::Loading : ace::State::Settled;
}

void AceChanges::ReplyWith(ace::State state, const Reports& reports) {
  ace::PageModel& model = session().page().model();
  rust::Box<ace::Frames> frames = ace::NewFrames();
  ace::Located root = {};
  for (const auto& [index, document, answer] : reports) {
    if (!document || !answer.has_value()) {
      continue;
    }
    const ace::mojom::Report& report = *answer.value();
    if (IsRendered(document->frame(), *session().root())) {
      frames->AddChanges(document->number(), ace::Bytes(report.changes));
    }
    if (report.chooser_key) {
      observation_->record().AskedForFile(
          model, {document->number(), report.chooser_key});
    }
    if (index == 0) {
      root = {document->number(), report.document_key};
    }
  }
  ace::Effects effects =
      observation_->record().Classify(model, root, *frames, state);
  if (effects.consumes) {
    session().EndObservation();
    // What the page does once its dialog is answered is compared with the same
    // watch.
    if (state != ace::State::Blocked) {
      session().Unwatch();
    }
  }
  Reply(effects.reply);
}

}  // namespace content
