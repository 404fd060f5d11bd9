#ifndef ACE_BLINK_ACE_BROWSER_ACE_DRAG_H_
#define ACE_BLINK_ACE_BROWSER_ACE_DRAG_H_

#include <optional>

#include "ace/blink_ace/browser/ace_document.h"
#include "base/memory/raw_ref.h"
#include "base/timer/timer.h"
#include "ui/gfx/geometry/point_f.h"

namespace content {

class DevToolsAgentHostImpl;

namespace protocol {
class InputHandler;
}

// Sends a drag's mouse events through the browser's own input routing, which
// alone can start an HTML drag. One event is under way at a time.
class AceDrag {
 public:
  // Gets nothing if the page has handled the event.
  using Callback = base::OnceCallback<void(std::optional<AceMiss>)>;

  explicit AceDrag(DevToolsAgentHostImpl& host);
  ~AceDrag();

  // `point` is in the CSS pixels of the session's viewport.
  void Send(ace::DragPart part, const gfx::PointF& point, Callback done);
  // Gives up on the event that is under way.
  void Interrupt(AceMiss miss);
  // Ends a drag that was cut short, so that no button stays down.
  void LetGo();

 private:
  protocol::InputHandler* Handler() const;
  void Dispatch(ace::DragPart part);
  void DidDispatch(bool was_taken);

  const raw_ref<DevToolsAgentHostImpl> host_;
  Callback done_;
  base::OneShotTimer deadline_;
  gfx::PointF point_;
  bool is_held_ = false;
  // For the event that is under way.
  base::WeakPtrFactory<AceDrag> weak_factory_{this};
};

}  // namespace content

#endif  // ACE_BLINK_ACE_BROWSER_ACE_DRAG_H_
