#ifndef ACE_BLINK_ACE_RENDERER_ACE_WATCH_H_
#define ACE_BLINK_ACE_RENDERER_ACE_WATCH_H_

#include "ace/blink_ace/renderer/ace_trail.h"
#include "ace/rust_core/src/ffi/renderer.rs.h"
#include "base/functional/callback.h"
#include "third_party/blink/renderer/platform/graphics/dom_node_id.h"

namespace blink {

class AceFence;
class AceGate;
class Document;
class Element;
class Node;

// One document as it was before one action, and what the action's ops have to
// remember between them.
class AceWatch final : public GarbageCollected<AceWatch> {
 public:
  AceWatch(Document& document,
           AceTrail& trail,
           rust::Box<ace::Scene> before,
           Element* chooser_input);
  ~AceWatch();

  Document& document() const { return *document_; }
  AceTrail& trail() const { return *trail_; }
  ace::FrameWatch& core() { return *core_; }
  const ace::FrameWatch& core() const { return *core_; }
  // The input that had asked for a file when the watch began.
  Element* chooser_input() const { return chooser_input_.Get(); }

  // The planned node, if it is still in the document.
  Node* Planned(bool is_goal) const;
  ace::Origin OriginOf(const AceTrail::Task& task) const;
  ace::Underway Underway() const;

  // Whether the target had the focus when the watch began.
  bool TargetHadFocus() const;
  // The holder is what had the focus once the action had placed it.
  Element* holder() const { return holder_.Get(); }
  void TakeFocusAsHolder();
  bool HoldsFocus() const;

  // Starts a new gate, which stays until the next op or the action's end.
  AceGate& OpenGate();
  AceGate* gate() const { return gate_.Get(); }
  void CloseGate();

  // The fence, put up if it has not been.
  AceFence& RaiseFence();
  AceFence* fence() const { return fence_.Get(); }

  bool is_performing = false;
  base::OnceClosure after_op;
  bool has_grabbed = false;
  // How the latest op ended.
  ace::Outcome outcome = {};
  unsigned caret_before_focus = 0;
  DOMNodeId chooser_key = kInvalidDOMNodeId;

  void Trace(Visitor* visitor) const;

 private:
  const Member<Document> document_;
  const Member<AceTrail> trail_;
  const Member<Element> chooser_input_;
  const Member<Element> first_focused_;
  Member<Element> holder_;
  Member<AceGate> gate_;
  Member<AceFence> fence_;
  rust::Box<ace::FrameWatch> core_;
  // Animations with a higher number began after the watch.
  unsigned last_animation_ = 0;
  bool had_frame_callback_ = false;
};

}  // namespace blink

#endif  // ACE_BLINK_ACE_RENDERER_ACE_WATCH_H_
