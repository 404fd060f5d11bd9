#ifndef ACE_BLINK_ACE_BROWSER_ACE_DRAG_H_
#define ACE_BLINK_ACE_BROWSER_ACE_DRAG_H_

#include <optional>
#include <string>
#include <vector>

#include "ace/blink_ace/browser/ace_document.h"
#include "base/memory/raw_ref.h"
#include "base/timer/timer.h"
#include "ui/gfx/geometry/point_f.h"
#include "ui/gfx/geometry/vector2d_f.h"

namespace content {

class DevToolsAgentHostImpl;

namespace protocol {
class InputHandler;
}

// Sends drags and the wheel through the browser's own input routing, which
// alone can start an HTML drag or scroll for a wheel. One event is under way at
// a time.
class AceDrag {
 public:
  // Gets nothing if the page has handled the event.
  using Callback = base::OnceCallback<void(std::optional<AceMiss>)>;

  explicit AceDrag(DevToolsAgentHostImpl& host);
  ~AceDrag();

  void Send(const ace::Request& request, Callback done);
  // Gives up on the event that is under way.
  void Interrupt(AceMiss miss);
  // Ends a drag that was cut short, so that no button stays down.
  void LetGo();

 private:
  protocol::InputHandler* Handler() const;
  void Dispatch(ace::DragPart part);
  void DispatchFiles(std::vector<const char*> types);
  void DidDispatchFiles(std::vector<const char*> types, bool was_taken);
  void DidDispatch(bool was_taken);

  const raw_ref<DevToolsAgentHostImpl> host_;
  Callback done_;
  base::OneShotTimer deadline_;
  // In the CSS pixels of the session's viewport.
  gfx::PointF point_;
  gfx::Vector2dF wheel_delta_;
  std::vector<std::string> files_;
  int modifiers_ = 0;
  bool is_held_ = false;
  // For the event that is under way.
  base::WeakPtrFactory<AceDrag> weak_factory_{this};
};

}  // namespace content

#endif  // ACE_BLINK_ACE_BROWSER_ACE_DRAG_H_
