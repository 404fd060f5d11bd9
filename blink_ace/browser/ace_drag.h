#ifndef ACE_BLINK_ACE_BROWSER_ACE_DRAG_H_
#define ACE_BLINK_ACE_BROWSER_ACE_DRAG_H_

#include <string>

#include "ace/blink_ace/browser/ace_pointer.h"
#include "base/containers/circular_deque.h"

namespace content {

// A drag from the target that has been planned for to another node: press,
// move past the drag threshold, bring the goal into view, move there, release.
class AceDrag {
 public:
  // `done` gets a refusal, or nothing on success.
  AceDrag(AceSession& session,
          uint32_t goal_id,
          base::OnceCallback<void(std::string)> done);
  ~AceDrag();

  void Start(const gfx::PointF& source);

 private:
  struct Event {
    std::string_view type;
    gfx::PointF point;
    bool is_held;
  };

  // Sends the queued events, then runs `next`.
  void Flush(base::OnceClosure next, bool was_taken);
  void PlanGoal();
  void DidPlanGoal(base::WeakPtr<AceDocument> document,
                   AceAnswer<ace::mojom::VerdictPtr> verdict);
  void DidAimAtGoal(base::expected<AcePointer::Place, std::string> place);
  void Release(const gfx::PointF& point, std::string refusal);
  void Finish(std::string refusal);
  void CheckProgress();

  const raw_ref<AceSession> session_;
  const uint32_t goal_id_;
  base::OnceCallback<void(std::string)> done_;
  AcePointer pointer_;
  gfx::PointF source_;
  base::circular_deque<Event> events_;
  base::TimeTicks last_event_;
  base::RepeatingTimer watchdog_;
  base::WeakPtrFactory<AceDrag> weak_factory_{this};
};

}  // namespace content

#endif  // ACE_BLINK_ACE_BROWSER_ACE_DRAG_H_
