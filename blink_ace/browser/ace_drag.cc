#include "ace/blink_ace/browser/ace_drag.h"

#include <utility>

namespace content {

namespace {

constexpr std::string_view kMove = "mouseMoved";
constexpr std::string_view kPress = "mousePressed";
constexpr std::string_view kRelease = "mouseReleased";
// Past Blink's threshold, and that of common libraries.
constexpr float kFirstMove = 12;
// Sortable lists follow the pointer, and need to see it on the way.
constexpr int kMovesToGoal = 4;
constexpr base::TimeDelta kWatchdogPeriod = base::Milliseconds(50);

}  // namespace

AceDrag::AceDrag(AceSession& session,
                 uint32_t goal_id,
                 base::OnceCallback<void(std::string)> done)
    : session_(session),
      goal_id_(goal_id),
      done_(std::move(done)),
      pointer_(session) {}

AceDrag::~AceDrag() = default;

void AceDrag::Start(const gfx::PointF& source) {
  source_ = source;
  const float sideways = source.x() > kFirstMove ? -kFirstMove : kFirstMove;
  events_ = {{kMove, source, false},
             {kPress, source, true},
             {kMove, source + gfx::Vector2dF(sideways / 2, 0), true},
             {kMove, source + gfx::Vector2dF(sideways, 0), true}};
  watchdog_.Start(FROM_HERE, kWatchdogPeriod, this, &AceDrag::CheckProgress);
  Flush(base::BindOnce(&AceDrag::PlanGoal, weak_factory_.GetWeakPtr()), true);
}

void AceDrag::Flush(base::OnceClosure next, bool was_taken) {
  last_event_ = base::TimeTicks::Now();
  if (!was_taken || !session_->root()) {
    return Finish(AceRefusalFor(ace::Failure::OutcomeUnknown));
  }
  if (events_.empty()) {
    return std::move(next).Run();
  }
  const Event event = events_.front();
  events_.pop_front();
  pointer_.Send(event.type, event.point, event.is_held,
                base::BindOnce(&AceDrag::Flush, weak_factory_.GetWeakPtr(),
                               std::move(next)));
}

void AceDrag::PlanGoal() {
  const ace::Located goal = session_->page().model().Locate(goal_id_);
  AceDocument* document = session_->DocumentOf(goal);
  if (!document) {
    return Release(source_, AceRefusalFor(ace::Failure::Stale));
  }
  document->Ask<ace::mojom::VerdictPtr>(
      [&](auto& agent, auto answer) {
        agent.Plan(session_->id(), goal.key,
                   std::string(ace::HoverParams(goal_id_)), std::move(answer));
      },
      base::BindOnce(&AceDrag::DidPlanGoal, weak_factory_.GetWeakPtr(),
                     document->GetWeakPtr()));
}

void AceDrag::DidPlanGoal(base::WeakPtr<AceDocument> document,
                          AceAnswer<ace::mojom::VerdictPtr> verdict) {
  if (!verdict.has_value() || !document) {
    Release(source_, AceRefusalFor(ace::Failure::OutcomeUnknown));
  } else if (!verdict.value()->refusal.empty()) {
    Release(source_, verdict.value()->refusal);
  } else {
    pointer_.Aim(*document, base::BindOnce(&AceDrag::DidAimAtGoal,
                                           weak_factory_.GetWeakPtr()));
  }
}

void AceDrag::DidAimAtGoal(
    base::expected<AcePointer::Place, std::string> place) {
  if (!place.has_value()) {
    return Release(source_, place.error());
  }
  for (int move = 1; move < kMovesToGoal; ++move) {
    events_.push_back(
        {kMove,
         source_ + gfx::ScaleVector2d(place->viewport - source_,
                                      static_cast<float>(move) / kMovesToGoal),
         true});
  }
  // Entering a drop zone is one event, and being over it another.
  events_.push_back({kMove, place->viewport, true});
  Release(place->viewport, std::string());
}

void AceDrag::Release(const gfx::PointF& point, std::string refusal) {
  events_.push_back({kMove, point, true});
  events_.push_back({kRelease, point, false});
  Flush(base::BindOnce(&AceDrag::Finish, weak_factory_.GetWeakPtr(),
                       std::move(refusal)),
        true);
}

void AceDrag::Finish(std::string refusal) {
  std::move(done_).Run(std::move(refusal));
}

// An input event is acknowledged only once the page's handler has returned.
void AceDrag::CheckProgress() {
  if (session_->root() && session_->page().has_dialog()) {
    Finish(std::string());
  } else if (base::TimeTicks::Now() - last_event_ >
             base::Milliseconds(ace::GetLimits().hung_ms)) {
    Finish(AceRefusalFor(ace::Failure::OutcomeUnknown));
  }
}

}  // namespace content
