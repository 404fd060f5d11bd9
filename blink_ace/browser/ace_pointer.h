#ifndef ACE_BLINK_ACE_BROWSER_ACE_POINTER_H_
#define ACE_BLINK_ACE_BROWSER_ACE_POINTER_H_

#include <string>
#include <string_view>

#include "ace/blink_ace/browser/ace_session.h"
#include "ace/blink_ace/common/ace_ffi.h"
#include "ui/gfx/geometry/point_f.h"

namespace content {

// The parts of a pointer action that no single renderer can do.
class AcePointer {
 public:
  struct Place {
    // In the pixels of the target's local root.
    gfx::PointF local;
    // In the CSS pixels of the session's viewport.
    gfx::PointF viewport;
  };
  // The error is a refusal.
  using AimCallback =
      base::OnceCallback<void(base::expected<Place, std::string>)>;

  explicit AcePointer(AceSession& session);
  ~AcePointer();

  // Finds a place where the target that `document` has planned for is covered
  // neither in its own process nor in any that surrounds it.
  void Aim(AceDocument& document, AimCallback done);

  // Sends a mouse event through the browser's own input routing, which alone
  // can start a drag. `done` learns whether it was taken.
  void Send(std::string_view type,
            const gfx::PointF& viewport,
            bool is_held,
            base::OnceCallback<void(bool)> done);

 private:
  void AskTarget(bool recenter);
  void DidGetSpots(base::WeakPtr<AceDocument> from,
                   bool recenter,
                   AceAnswer<ace::mojom::SpotsPtr> answer);

  const raw_ref<AceSession> session_;
  base::WeakPtr<AceDocument> target_;
  AimCallback done_;
  base::WeakPtrFactory<AcePointer> weak_factory_{this};
};

// The refusal for a question that went unanswered before anything was
// dispatched.
std::string AceRefusalFor(AceMiss miss, const AceSession& session);
std::string AceRefusalFor(ace::Failure failure);

}  // namespace content

#endif  // ACE_BLINK_ACE_BROWSER_ACE_POINTER_H_
