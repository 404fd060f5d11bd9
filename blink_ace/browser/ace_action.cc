#include "ace/blink_ace/browser/ace_action.h"

#include <utility>
#include <vector>

#include "ace/blink_ace/browser/ace_observation.h"
#include "base/files/file_util.h"
#include "base/strings/utf_string_conversions.h"
#include "base/task/thread_pool.h"
#include "build/build_config.h"
#include "content/browser/renderer_host/render_frame_host_impl.h"
#include "content/browser/renderer_host/render_widget_host_impl.h"
#include "content/public/browser/child_process_security_policy.h"
#include "content/public/browser/render_process_host.h"

namespace content {

namespace {

// Well under the deadline for an answer.
constexpr base::TimeDelta kPerformWithin = base::Seconds(3);

bool IsRegularFile(const base::FilePath& path) {
#if BUILDFLAG(IS_POSIX)
  // Reading a pipe or a device might never end.
  base::stat_wrapper_t status;
  return base::File::Stat(path, &status) == 0 && S_ISREG(status.st_mode);
#else
  return base::PathExists(path) && !base::DirectoryExists(path);
#endif
}

// Returns a refusal, if there is one.
std::string CheckFiles(const std::vector<std::string>& files) {
  for (const std::string& file : files) {
    const base::FilePath path = base::FilePath::FromUTF8Unsafe(file);
    if (path.ReferencesParent() || !IsRegularFile(path)) {
      return std::string(ace::NotAFile(ace::Bytes(file)));
    }
  }
  return std::string();
}

}  // namespace

AceAction::AceAction(AceSession& session,
                     ace::Params params,
                     std::string json,
                     bool may_read_files)
    : AceCommand(session, std::move(params)),
      json_(std::move(json)),
      may_read_files_(may_read_files),
      pointer_(session) {}

AceAction::~AceAction() = default;

void AceAction::Start() {
  if (!session().root()) {
    return Reply(
        ace::NewActionRecord(ace::Bytes(json_), {})
            ->Finish(ace::Bytes(AceRefusalFor(ace::Failure::Crashed)), {}));
  }
  session().Observe(json_);
  if (session().IsCrashed()) {
    return Refuse(AceRefusalFor(ace::Failure::Crashed));
  }
  if (session().page().has_dialog()) {
    return ActOnDialog();
  }
  if (params().files.empty()) {
    return DidCheckFiles(std::string());
  }
  if (!may_read_files_) {
    return Refuse(AceRefusalFor(ace::Failure::FilesForbidden));
  }
  std::vector<std::string> files;
  for (const rust::String& file : params().files) {
    files.emplace_back(file);
  }
  base::ThreadPool::PostTaskAndReplyWithResult(
      FROM_HERE, {base::MayBlock(), base::TaskPriority::USER_BLOCKING},
      base::BindOnce(&CheckFiles, std::move(files)),
      base::BindOnce(&AceAction::DidCheckFiles, weak_factory_.GetWeakPtr()));
}

void AceAction::ActOnDialog() {
  AcePage& page = session().page();
  AceObservation& observation = *session().observation();
  const ace::DialogReply reply = page.model().ActOnDialog(observation.record());
  label_ = std::string(reply.label);
  if (reply.closes) {
    observation.AnswersDialog();
    page.WillAct(observation.GetWeakPtr());
    // The action that opened the dialog has left a watch from before it, if
    // there was one.
    if (session().Watched().empty()) {
      session().Watch();
    }
    const base::WeakPtr<AceAction> alive = weak_factory_.GetWeakPtr();
    page.AnswerDialog(reply.accept, base::UTF8ToUTF16(ace::View(reply.input)));
    if (!alive) {
      return;
    }
  }
  Finish(std::string(reply.refusal));
}

void AceAction::DidCheckFiles(std::string refusal) {
  if (!refusal.empty() || !session().root()) {
    return Refuse(refusal.empty() ? AceRefusalFor(ace::Failure::Crashed)
                                  : refusal);
  }
  ace::PageModel& model = session().page().model();
  const ace::Located target = model.Locate(params().id);
  AceDocument* document = session().DocumentOf(target);
  if (!document || (params().to_id && params().is_drag &&
                    !session().DocumentOf(model.Locate(params().to_id)))) {
    return Refuse(AceRefusalFor(ace::Failure::Stale));
  }
  document_ = document->GetWeakPtr();
  process_ = document->frame().GetProcess()->GetID();
  session().root()->GetRenderWidgetHost()->Focus();
  session().Watch();
  document->Ask<ace::mojom::VerdictPtr>(
      [&](auto& agent, auto answer) {
        agent.Plan(session().id(), target.key, json_, std::move(answer));
      },
      base::BindOnce(&AceAction::DidPlan, weak_factory_.GetWeakPtr()));
}

void AceAction::DidPlan(Verdict verdict) {
  if (!verdict.has_value() || !document_ || !session().root()) {
    return Refuse(AceRefusalFor(verdict.error_or(AceMiss::kGone), session()));
  }
  label_ = verdict.value()->label;
  if (!verdict.value()->refusal.empty()) {
    return Refuse(verdict.value()->refusal);
  }
  const bool has_outer_process = document_->frame().GetRenderWidgetHost() !=
                                 session().root()->GetRenderWidgetHost();
  if (verdict.value()->uses_pointer &&
      (has_outer_process || params().is_drag)) {
    pointer_.Aim(*document_, base::BindOnce(&AceAction::DidAim,
                                            weak_factory_.GetWeakPtr()));
  } else {
    Perform(std::nullopt);
  }
}

void AceAction::DidAim(base::expected<AcePointer::Place, std::string> place) {
  if (!place.has_value()) {
    Refuse(place.error());
  } else if (params().is_drag) {
    session().page().WillAct(session().observation()->GetWeakPtr());
    drag_ = std::make_unique<AceDrag>(
        session(), params().to_id,
        base::BindOnce(&AceAction::Finish, weak_factory_.GetWeakPtr()));
    drag_->Start(place->viewport);
  } else {
    Perform(place->local);
  }
}

void AceAction::Perform(std::optional<gfx::PointF> point) {
  for (const rust::String& file : params().files) {
    ChildProcessSecurityPolicy::GetInstance()->GrantReadFile(
        process_, base::FilePath::FromUTF8Unsafe(ace::View(file)));
  }
  session().observation()->SetTarget(document_->frame());
  session().page().WillAct(session().observation()->GetWeakPtr());
  document_->Ask<ace::mojom::VerdictPtr>(
      [&](auto& agent, auto answer) {
        agent.Perform(session().id(), point,
                      base::TimeTicks::Now() + kPerformWithin,
                      std::move(answer));
      },
      base::BindOnce(&AceAction::DidBegin, weak_factory_.GetWeakPtr()));
}

void AceAction::DidBegin(Verdict verdict) {
  if (verdict == base::unexpected(AceMiss::kHung)) {
    // It has expired by now.
    Refuse(AceRefusalFor(ace::Failure::Hung));
  } else if (!verdict.has_value()) {
    Finish(AceRefusalFor(ace::Failure::OutcomeUnknown));
  } else if (!verdict.value()->refusal.empty()) {
    Refuse(verdict.value()->refusal);
  } else {
    // An answer comes only from a document that is still there.
    document_->Ask<ace::mojom::VerdictPtr>(
        [&](auto& agent, auto answer) {
          agent.GetOutcome(session().id(), std::move(answer));
        },
        base::BindOnce(&AceAction::DidEnd, weak_factory_.GetWeakPtr()));
  }
}

void AceAction::DidEnd(Verdict verdict) {
  if (verdict.has_value()) {
    return Finish(verdict.value()->refusal);
  }
  // The page's handler has opened a dialog, navigated or removed its frame; or
  // it has died or hung.
  RenderProcessHost* process = RenderProcessHost::FromID(process_);
  const bool has_died = process && !process->IsInitializedAndNotDead();
  Finish(has_died || verdict.error() == AceMiss::kHung
             ? AceRefusalFor(ace::Failure::OutcomeUnknown)
             : std::string());
}

void AceAction::Refuse(std::string refusal) {
  session().Unwatch();
  Finish(std::move(refusal));
}

void AceAction::Finish(std::string refusal) {
  Reply(session().observation()->record().Finish(ace::Bytes(refusal),
                                                 ace::Bytes(label_)));
}

}  // namespace content
