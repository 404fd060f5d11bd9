#ifndef ACE_BLINK_ACE_RENDERER_ACE_KEEPER_H_
#define ACE_BLINK_ACE_RENDERER_ACE_KEEPER_H_

#include <memory>
#include <optional>
#include <tuple>
#include <utility>

#include "ace/blink_ace/renderer/ace_dirt.h"
#include "ace/blink_ace/renderer/ace_scene.h"
#include "base/functional/callback.h"
#include "base/functional/callback_helpers.h"
#include "third_party/blink/renderer/platform/timer.h"
#include "third_party/blink/renderer/platform/wtf/text/string_hash.h"
#include "ui/gfx/geometry/size.h"
#include "ui/gfx/geometry/vector2d_f.h"

namespace blink {

// Keeps one document's latest scene, and knows what of it is out of date.
//
// Blink's hooks mark nodes. What has no hook, such as a checkbox's state or a
// scroll position, is remembered for the few elements that have it, and
// compared.
class AceKeeper final : public GarbageCollected<AceKeeper> {
 public:
  struct Order {
    bool include_links = false;
    // Nothing that has been kept is used.
    bool is_fresh = false;
    // The caller tells the listener what it finds.
    bool is_heard = false;
  };

  explicit AceKeeper(Document& document);
  ~AceKeeper();

  rust::Box<ace::Scene> Capture(Order order, Element* chooser_input);
  // Runs `on_stir` once, when a capture may give another scene than the latest.
  void Listen(base::OnceClosure on_stir);
  void Mark(const Node& node, AceDirt dirt);

  void Trace(Visitor* visitor) const;

 private:
  // A hash of an element's unhooked state, and the words of that.
  using State = std::pair<uint64_t, String>;
  // What concerns every node: the viewport's scroll position, size, zoom and
  // colour, and the base of addresses.
  using Setting =
      std::tuple<gfx::Vector2dF, gfx::Size, float, uint32_t, String>;

  rust::Box<ace::Scene> Gather(Order order,
                               Element* chooser_input,
                               bool can_keep);
  Setting CurrentSetting() const;
  void MarkUnhooked();
  void MarkAncestors();
  void Stir();
  void Forget();
  void UpdateHooks();
  void Check(TimerBase*);
  void Expire(TimerBase*);

  const Member<Document> document_;
  HashSet<DOMNodeId> masked_fields_;
  bool is_capturing_ = false;

  // Absent unless a scene is kept. The members up to `spare_` go with it.
  std::optional<rust::Box<ace::Scene>> scene_;
  std::unique_ptr<AceFacts> facts_;
  AceMarks marks_;
  HeapHashMap<WeakMember<Element>, State> states_;
  Setting setting_;
  ace::Caret caret_ = {};
  WeakMember<Element> focused_;
  WeakMember<Element> chooser_input_;
  bool has_links_ = false;
  bool has_lost_listener_ = false;
  // Replaced strings stay in the buffer until it has grown to this.
  size_t most_strings_ = 0;
  // Memory for the next facts.
  std::unique_ptr<AceFacts> spare_;

  base::OnceClosure on_stir_;
  base::TimeTicks listening_since_;
  base::ScopedClosureRunner hooks_;
  HeapTaskRunnerTimer<AceKeeper> check_timer_;
  HeapTaskRunnerTimer<AceKeeper> expiry_timer_;
};

}  // namespace blink

#endif  // ACE_BLINK_ACE_RENDERER_ACE_KEEPER_H_
