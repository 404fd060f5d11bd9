#ifndef ACE_BLINK_ACE_RENDERER_ACE_GATE_H_
#define ACE_BLINK_ACE_RENDERER_ACE_GATE_H_

#include <optional>

#include "third_party/blink/renderer/core/dom/events/native_event_listener.h"
#include "third_party/blink/renderer/platform/heap/member.h"
#include "ui/gfx/geometry/point_f.h"

namespace blink {

class AceWatch;
class LocalDOMWindow;

// Puts a capturing listener before the page's own.
void AceListenFirst(LocalDOMWindow& window,
                    const AtomicString& type,
                    EventListener& listener);
// Keeps an event from the page's listeners, and from its default.
void AceStop(Event& event);

// Sees an op's events on their way down from the window, and holds back those
// that would reach another node. An op that aims and dispatches within one task
// needs it only for what the page's own handlers change in between.
class AceGate final : public NativeEventListener {
 public:
  explicit AceGate(AceWatch& watch);

  void Listen();
  void StopListening();

  // For a press that the browser process is about to send to this point.
  void GuardPress(const gfx::PointF& point) { press_point_ = point; }
  // For files that the browser process is about to drag to this point.
  void GuardOffer(const gfx::PointF& point) { offer_point_ = point; }
  // For what a key or an edit writes.
  void GuardText() { guards_text_ = true; }
  // For a release that is only to end a press. Blink would make a click of it.
  void HoldClick() { holds_click_ = true; }

  bool guards_press() const { return press_point_.has_value(); }
  bool has_seen_press() const { return !!press_; }
  bool WasKeyCancelled() const;
  bool guards_offer() const { return offer_point_.has_value(); }
  // Whether the page has cancelled `dragover`, and so would take a drop.
  bool IsOfferAccepted() const;
  bool has_stopped() const { return has_stopped_; }
  // Whether the target was there when another element began to lose the focus,
  // and not when the next one got it.
  bool saw_target_at_blur() const { return saw_target_at_blur_; }

  // NativeEventListener:
  void Invoke(ExecutionContext*, Event*) override;
  void Trace(Visitor* visitor) const override;

 private:
  const Member<AceWatch> watch_;
  Member<Event> key_;
  Member<Event> press_;
  Member<Event> offer_;
  std::optional<gfx::PointF> press_point_;
  std::optional<gfx::PointF> offer_point_;
  bool guards_text_ = false;
  bool holds_click_ = false;
  bool has_stopped_ = false;
  bool saw_target_at_blur_ = false;
};

}  // namespace blink

#endif  // ACE_BLINK_ACE_RENDERER_ACE_GATE_H_
