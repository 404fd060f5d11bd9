#include "ace/blink_ace/browser/ace_drag.h"

#include <memory>
#include <utility>
#include <vector>

#include "ace/blink_ace/common/ace_ffi.h"
#include "base/task/bind_post_task.h"
#include "content/browser/devtools/protocol/input_handler.h"

namespace content {

namespace {

using Backend = protocol::Input::Backend;

// The handler drops some callbacks unanswered, and answers others while it is
// in the middle of something.
template <typename Interface>
class InputCallback final : public Interface {
 public:
  explicit InputCallback(base::OnceCallback<void(bool)> done)
      : done_(base::BindPostTaskToCurrentDefault(std::move(done))) {}
  ~InputCallback() override { Finish(false); }

  void sendSuccess() override { Finish(true); }
  void sendFailure(const protocol::DispatchResponse&) override {
    Finish(false);
  }
  void fallThrough() override { Finish(false); }

 private:
  void Finish(bool was_taken) {
    if (done_) {
      std::move(done_).Run(was_taken);
    }
  }

  base::OnceCallback<void(bool)> done_;
};

}  // namespace

AceDrag::AceDrag(DevToolsAgentHostImpl& host) : host_(host) {}

AceDrag::~AceDrag() = default;

protocol::InputHandler* AceDrag::Handler() const {
  const std::vector<protocol::InputHandler*> handlers =
      protocol::InputHandler::ForAgentHost(&*host_);
  return handlers.empty() ? nullptr : handlers[0];
}

void AceDrag::Send(ace::DragPart part,
                   const gfx::PointF& point,
                   Callback done) {
  Interrupt(AceMiss::kGone);
  done_ = std::move(done);
  point_ = point;
  // An event is acknowledged only once the page's handler has returned.
  deadline_.Start(FROM_HERE, base::Milliseconds(ace::GetLimits().hung_ms),
                  base::BindOnce(&AceDrag::Interrupt, base::Unretained(this),
                                 AceMiss::kHung));
  Dispatch(part);
}

void AceDrag::Dispatch(ace::DragPart part) {
  namespace Type = protocol::Input::DispatchMouseEvent::TypeEnum;
  weak_factory_.InvalidateWeakPtrs();
  auto callback =
      std::make_unique<InputCallback<Backend::DispatchMouseEventCallback>>(
          base::BindOnce(&AceDrag::DidDispatch, weak_factory_.GetWeakPtr()));
  protocol::InputHandler* handler = Handler();
  if (!handler) {
    return;
  }
  if (part == ace::DragPart::Abandon) {
    handler->CancelDragging(
        std::make_unique<InputCallback<Backend::CancelDraggingCallback>>(
            base::DoNothing()));
  }
  const bool is_press = part == ace::DragPart::Grab;
  is_held_ = is_press || part == ace::DragPart::Carry;
  const int count = part == ace::DragPart::Carry ? 0 : 1;
  handler->DispatchMouseEvent(
      is_press   ? Type::MousePressed
      : is_held_ ? Type::MouseMoved
                 : Type::MouseReleased,
      point_.x(), point_.y(), /*modifiers=*/{}, /*timestamp=*/{},
      protocol::Input::MouseButtonEnum::Left, /*buttons=*/is_held_ ? 1 : 0,
      count, {}, {}, {}, {}, {}, {}, {}, {}, std::move(callback));
}

void AceDrag::DidDispatch(bool was_taken) {
  deadline_.Stop();
  if (done_) {
    std::move(done_).Run(was_taken ? std::nullopt
                                   : std::optional(AceMiss::kGone));
  }
}

void AceDrag::Interrupt(AceMiss miss) {
  deadline_.Stop();
  weak_factory_.InvalidateWeakPtrs();
  if (done_) {
    std::move(done_).Run(miss);
  }
}

void AceDrag::LetGo() {
  if (is_held_) {
    Dispatch(ace::DragPart::Abandon);
  }
}

}  // namespace content
