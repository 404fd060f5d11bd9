// The questions about one node: planning, aiming and performing.

#include <string>
#include <utility>
#include <vector>

#include "ace/blink_ace/browser/ace_question.h"
#include "ace/blink_ace/browser/ace_session.h"
#include "ace/blink_ace/common/ace_ffi.h"
#include "base/files/file_util.h"
#include "base/task/thread_pool.h"
#include "build/build_config.h"
#include "content/browser/renderer_host/render_frame_host_impl.h"
#include "content/public/browser/child_process_security_policy.h"
#include "content/public/browser/render_process_host.h"

namespace content {

namespace {

// Well under the deadline for an answer.
constexpr base::TimeDelta kPerformWithin = base::Seconds(4);

bool IsRegularFile(const base::FilePath& path) {
#if BUILDFLAG(IS_POSIX)
  // Reading a pipe or a device might never end.
  base::stat_wrapper_t status;
  return base::File::Stat(path, &status) == 0 && S_ISREG(status.st_mode);
#else
  return base::PathExists(path) && !base::DirectoryExists(path);
#endif
}

std::optional<std::string> FindNonFile(const std::vector<std::string>& files) {
  for (const std::string& file : files) {
    const base::FilePath path = base::FilePath::FromUTF8Unsafe(file);
    if (path.ReferencesParent() || !IsRegularFile(path)) {
      return file;
    }
  }
  return std::nullopt;
}

void DidCheckFiles(AceQuestion::Ptr question, std::optional<std::string> bad) {
  ace::Answer& answer = question->answer();
  if (bad) {
    answer.RefuseFile(ace::Bytes(*bad));
  }
}

void DidPlan(AceQuestion::Ptr question, AceAnswer<std::string> verdict) {
  if (!verdict.has_value()) {
    return question->Fail(verdict.error());
  }
  question->answer().AddMessage(0, ace::Bytes(*verdict));
}

// A spot must be exposed in each process around the node's own, up to the one
// whose viewport the session's input is in.
void DidGetSpots(AceQuestion::Ptr question,
                 base::WeakPtr<AceDocument> from,
                 AceAnswer<ace::mojom::SpotsPtr> answer) {
  const AceSession* session = question->session();
  if (!answer.has_value() || !from || !session) {
    return question->Fail(answer.error_or(AceMiss::kGone));
  }
  ace::mojom::Spots& found = *answer.value();
  if (found.spots.empty()) {
    return question->answer().AddMessage(0, ace::Bytes(found.refusal));
  }
  RenderFrameHostImpl* local_root = &from->frame();
  while (!local_root->is_local_root() && local_root->GetParent()) {
    local_root = local_root->GetParent();
  }
  if (local_root == session->root() || !local_root->GetParent()) {
    const ace::mojom::Spot& spot = *found.spots[0];
    return question->answer().SetSpot(
        {spot.origin.x(), spot.origin.y()},
        {spot.here.x() / found.zoom, spot.here.y() / found.zoom});
  }
  AceDocument& parent =
      *AceDocument::GetOrCreateForCurrentDocument(local_root->GetParent());
  parent.Ask<ace::mojom::SpotsPtr>(
      [&](auto& agent, auto reply) {
        agent.Expose(local_root->devtools_frame_token(), std::move(found.spots),
                     std::move(reply));
      },
      base::BindOnce(&DidGetSpots, std::move(question), parent.GetWeakPtr()));
}

// `process` tells a crash from a frame that the op has removed.
void DidEnd(AceQuestion::Ptr question,
            ChildProcessId process,
            AceAnswer<std::string> outcome) {
  RenderProcessHost* host = RenderProcessHost::FromID(process);
  if (outcome.has_value()) {
    return question->answer().AddMessage(0, ace::Bytes(*outcome));
  }
  question->DidDeliver(/*is_certain=*/false);
  if (host && !host->IsInitializedAndNotDead()) {
    question->Fail(ace::Miss::Crashed);
  } else {
    question->Fail(outcome.error());
  }
}

void AskForOutcome(AceQuestion::Ptr question) {
  AceDocument* document = question->document();
  if (!document) {
    // The input has been sent, and only the gate knew what came of it.
    return question->DidDeliver(/*is_certain=*/false);
  }
  const uint64_t watch = question->session()->watch();
  document->Ask<std::string>(
      [&](auto& agent, auto answer) {
        agent.GetOutcome(watch, std::move(answer));
      },
      base::BindOnce(&DidEnd, std::move(question),
                     document->frame().GetProcess()->GetID()));
}

void DidDrag(AceQuestion::Ptr question, std::optional<AceMiss> miss) {
  const ace::DragPart part = question->request().drag;
  const bool is_guarded =
      part == ace::DragPart::Grab || part == ace::DragPart::OfferFiles;
  if (miss) {
    question->DidDeliver(/*is_certain=*/!is_guarded);
    question->Fail(*miss);
  } else if (is_guarded) {
    AskForOutcome(std::move(question));
  } else {
    question->answer();
  }
}

void Drag(AceQuestion::Ptr question) {
  const ace::Request& request = question->request();
  AceDrag& drag = question->session()->drag();
  drag.Send(request, base::BindOnce(&DidDrag, std::move(question)));
}

void DidStart(AceQuestion::Ptr question,
              AceAnswer<ace::mojom::StartPtr> start) {
  if (!start.has_value()) {
    // The answer may have been lost with the frame, but a hung one drops the
    // op.
    if (start.error() != AceMiss::kHung) {
      question->DidDeliver(/*is_certain=*/false);
    }
    question->Fail(start.error());
  } else if (start.value()->has_expired) {
    question->Fail(AceMiss::kHung);
  } else if (!start.value()->outcome.empty()) {
    question->answer().AddMessage(0, ace::Bytes(start.value()->outcome));
  } else if (question->request().drag == ace::DragPart::None) {
    question->DidDeliver(/*is_certain=*/true);
    AskForOutcome(std::move(question));
  } else if (question->session()) {
    Drag(std::move(question));
  }
}

}  // namespace

void AceCheckFiles(AceQuestion::Ptr question) {
  std::vector<std::string> files;
  for (const rust::String& file : question->request().files) {
    files.emplace_back(file);
  }
  if (!files.empty() && !question->session()->may_read_files()) {
    return question->answer().RefuseFile({});
  }
  base::ThreadPool::PostTaskAndReplyWithResult(
      FROM_HERE, {base::MayBlock(), base::TaskPriority::USER_BLOCKING},
      base::BindOnce(&FindNonFile, std::move(files)),
      base::BindOnce(&DidCheckFiles, std::move(question)));
}

void AcePlan(AceQuestion::Ptr question) {
  AceDocument* document = question->document();
  if (!document) {
    return;
  }
  const ace::Request& request = question->request();
  const uint64_t watch = question->session()->watch();
  document->Ask<std::string>(
      [&](auto& agent, auto answer) {
        agent.Plan(watch, request.is_goal, request.key,
                   std::string(request.text), std::move(answer));
      },
      base::BindOnce(&DidPlan, std::move(question)));
}

void AceAim(AceQuestion::Ptr question) {
  AceDocument* document = question->document();
  if (!document) {
    return;
  }
  const ace::Request& request = question->request();
  const uint64_t watch = question->session()->watch();
  document->Ask<ace::mojom::SpotsPtr>(
      [&](auto& agent, auto answer) {
        agent.Aim(watch, request.is_goal, request.placement, std::move(answer));
      },
      base::BindOnce(&DidGetSpots, std::move(question),
                     document->GetWeakPtr()));
}

void AcePerform(AceQuestion::Ptr question) {
  AceDocument* document = question->document();
  AceSession& session = *question->session();
  const ace::Request& request = question->request();
  if (!document || session.page()->has_dialog()) {
    return question->Fail(document ? AceMiss::kDialog : AceMiss::kGone);
  }
  session.page()->happenings().WillAct(*session.root(), &document->frame());
  // The other parts of a drag need the frame to set its gate first.
  if (request.drag == ace::DragPart::Carry ||
      request.drag == ace::DragPart::Drop ||
      request.drag == ace::DragPart::Wheel ||
      request.drag == ace::DragPart::DropFiles) {
    return Drag(std::move(question));
  }
  // A drop grants its files by itself, and an offer must not.
  for (const rust::String& file : request.files) {
    if (request.drag != ace::DragPart::None) {
      break;
    }
    ChildProcessSecurityPolicy::GetInstance()->GrantReadFile(
        document->frame().GetProcess()->GetID(),
        base::FilePath::FromUTF8Unsafe(ace::View(file)));
  }
  document->Ask<ace::mojom::StartPtr>(
      [&](auto& agent, auto answer) {
        agent.Perform(session.watch(), std::string(request.text),
                      gfx::PointF(request.in_frame.x, request.in_frame.y),
                      request.is_lead_up,
                      base::TimeTicks::Now() + kPerformWithin,
                      std::move(answer));
      },
      base::BindOnce(&DidStart, std::move(question)));
}

}  // namespace content
