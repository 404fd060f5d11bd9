#include "ace/blink_ace/browser/ace_pointer.h"

#include <memory>
#include <utility>

#include "base/task/bind_post_task.h"
#include "content/browser/devtools/protocol/input_handler.h"
#include "content/browser/renderer_host/render_frame_host_impl.h"

namespace content {

namespace {

class MouseEventCallback final
    : public protocol::Input::Backend::DispatchMouseEventCallback {
 public:
  explicit MouseEventCallback(base::OnceCallback<void(bool)> done)
      : done_(base::BindPostTaskToCurrentDefault(std::move(done))) {}
  ~MouseEventCallback() override { Finish(false); }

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

std::string AceRefusalFor(ace::Failure failure) {
  return std::string(ace::Refuse(failure));
}

std::string AceRefusalFor(AceMiss miss, const AceSession& session) {
  switch (miss) {
    case AceMiss::kGone:
      return AceRefusalFor(session.IsCrashed() ? ace::Failure::Crashed
                                               : ace::Failure::Stale);
    case AceMiss::kHung:
      return AceRefusalFor(ace::Failure::Hung);
    case AceMiss::kDialog:
      return AceRefusalFor(ace::Failure::DialogOpen);
  }
}

AcePointer::AcePointer(AceSession& session) : session_(session) {}

AcePointer::~AcePointer() = default;

void AcePointer::Aim(AceDocument& document, AimCallback done) {
  target_ = document.GetWeakPtr();
  done_ = std::move(done);
  AskTarget(/*recenter=*/false);
}

void AcePointer::AskTarget(bool recenter) {
  target_->Ask<ace::mojom::SpotsPtr>(
      [&](auto& agent, auto answer) {
        agent.Aim(session_->id(), recenter, std::move(answer));
      },
      base::BindOnce(&AcePointer::DidGetSpots, weak_factory_.GetWeakPtr(),
                     target_, recenter));
}

void AcePointer::DidGetSpots(base::WeakPtr<AceDocument> from,
                             bool recenter,
                             AceAnswer<ace::mojom::SpotsPtr> answer) {
  if (!answer.has_value() || !from || !target_ || !session_->root()) {
    return std::move(done_).Run(base::unexpected(
        AceRefusalFor(answer.error_or(AceMiss::kGone), *session_)));
  }
  ace::mojom::Spots& found = *answer.value();
  if (found.spots.empty() && found.refusal.empty() && !recenter) {
    return AskTarget(/*recenter=*/true);
  }
  if (found.spots.empty()) {
    return std::move(done_).Run(base::unexpected(
        found.refusal.empty() ? AceRefusalFor(ace::Failure::Obscured)
                              : found.refusal));
  }
  RenderFrameHostImpl* local_root = &from->frame();
  while (!local_root->is_local_root() && local_root->GetParent()) {
    local_root = local_root->GetParent();
  }
  if (local_root == session_->root() || !local_root->GetParent()) {
    const ace::mojom::Spot& spot = *found.spots[0];
    return std::move(done_).Run(
        Place{spot.origin, gfx::ScalePoint(spot.here, 1 / found.zoom)});
  }
  AceDocument& parent =
      *AceDocument::GetOrCreateForCurrentDocument(local_root->GetParent());
  parent.Ask<ace::mojom::SpotsPtr>(
      [&](auto& agent, auto reply) {
        agent.Expose(local_root->devtools_frame_token(), std::move(found.spots),
                     std::move(reply));
      },
      base::BindOnce(&AcePointer::DidGetSpots, weak_factory_.GetWeakPtr(),
                     parent.GetWeakPtr(), recenter));
}

void AcePointer::Send(std::string_view type,
                      const gfx::PointF& viewport,
                      bool is_held,
                      base::OnceCallback<void(bool)> done) {
  auto callback = std::make_unique<MouseEventCallback>(std::move(done));
  const std::vector<protocol::InputHandler*> handlers =
      protocol::InputHandler::ForAgentHost(&session_->host());
  if (handlers.empty()) {
    return;
  }
  const bool is_move =
      type == protocol::Input::DispatchMouseEvent::TypeEnum::MouseMoved;
  const char* button = is_move && !is_held
                           ? protocol::Input::MouseButtonEnum::None
                           : protocol::Input::MouseButtonEnum::Left;
  handlers[0]->DispatchMouseEvent(std::string(type), viewport.x(), viewport.y(),
                                  /*modifiers=*/{}, /*timestamp=*/{}, button,
                                  /*buttons=*/is_held ? 1 : 0,
                                  /*click_count=*/is_move ? 0 : 1, {}, {}, {},
                                  {}, {}, {}, {}, {}, std::move(callback));
}

}  // namespace content
