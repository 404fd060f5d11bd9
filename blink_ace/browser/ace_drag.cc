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

void AceDrag::Send(const ace::Request& request, Callback done) {
  namespace Type = protocol::Input::DispatchDragEvent::TypeEnum;
  Interrupt(AceMiss::kGone);
  done_ = std::move(done);
  point_ = gfx::PointF(request.in_page.x, request.in_page.y);
  wheel_delta_ = gfx::Vector2dF(request.delta.x, request.delta.y);
  modifiers_ = request.held;
  files_.clear();
  for (const rust::String& file : request.files) {
    files_.emplace_back(file);
  }
  // An event is acknowledged only once the page's handler has returned.
  deadline_.Start(FROM_HERE, base::Milliseconds(ace::GetLimits().hung_ms),
                  base::BindOnce(&AceDrag::Interrupt, base::Unretained(this),
                                 AceMiss::kHung));
  if (request.drag == ace::DragPart::OfferFiles) {
    // An overlay that comes up for the drop is entered by the first `dragover`.
    DispatchFiles({Type::DragEnter, Type::DragOver, Type::DragOver});
  } else if (request.drag == ace::DragPart::DropFiles) {
    DispatchFiles({files_.empty() ? Type::DragCancel : Type::Drop});
  } else {
    Dispatch(request.drag);
  }
}

void AceDrag::DispatchFiles(std::vector<const char*> types) {
  constexpr int kCopy = 1;
  const std::string type = types.front();
  types.erase(types.begin());
  auto callback =
      std::make_unique<InputCallback<Backend::DispatchDragEventCallback>>(
          base::BindOnce(&AceDrag::DidDispatchFiles, weak_factory_.GetWeakPtr(),
                         std::move(types)));
  auto data = protocol::Input::DragData::Create()
                  .SetItems(std::make_unique<
                            protocol::Array<protocol::Input::DragDataItem>>())
                  .SetDragOperationsMask(kCopy)
                  .Build();
  data->SetFiles(std::make_unique<protocol::Array<std::string>>(files_));
  if (protocol::InputHandler* handler = Handler()) {
    handler->DispatchDragEvent(type, point_.x(), point_.y(), std::move(data),
                               /*modifiers=*/{}, std::move(callback));
  }
}

void AceDrag::DidDispatchFiles(std::vector<const char*> types, bool was_taken) {
  if (was_taken && !types.empty()) {
    DispatchFiles(std::move(types));
  } else {
    DidDispatch(was_taken);
  }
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
  if (part == ace::DragPart::Wheel) {
    return handler->DispatchMouseEvent(
        Type::MouseWheel, point_.x(), point_.y(), modifiers_, {}, {}, {}, {},
        {}, {}, {}, {}, {}, wheel_delta_.x(), wheel_delta_.y(), {},
        std::move(callback));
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
      point_.x(), point_.y(), modifiers_, /*timestamp=*/{},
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
