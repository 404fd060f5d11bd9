#ifndef ACE_BLINK_ACE_RENDERER_ACE_OPS_H_
#define ACE_BLINK_ACE_RENDERER_ACE_OPS_H_

#include <optional>

#include "ace/rust_core/src/ffi/renderer.rs.h"
#include "base/memory/stack_allocated.h"
#include "ui/gfx/geometry/point_f.h"

namespace blink {

class AceWatch;
class Document;
class Node;
class WebInputEvent;

// Carries out one of the core's ops through Blink's own input and editing code,
// so that every event is trusted. Any of them may run script that detaches the
// frame, or removes or changes the target.
class AceOp {
  STACK_ALLOCATED();

 public:
  // `point` is in the pixels of the local root frame.
  AceOp(AceWatch& watch,
        const ace::Op& op,
        const gfx::PointF& point,
        bool is_lead_up);

  // The outcome, if the op cannot reach its target. It runs no script, so what
  // it finds still holds when `Run` follows in the same task.
  std::optional<ace::Outcome> Check();
  ace::Outcome Run();

  // The browser ends a drag only in the process where it was dropped, and the
  // one where it began would ignore all input from then on.
  static void EndDrag(AceWatch& watch);

 private:
  static ace::Outcome Of(ace::OutcomeKind kind);

  // In ace_ops.cc: the pointer and scrolling.
  bool Aim();
  int Modifiers() const;
  // These return false if the widget takes no input now.
  bool Send(const WebInputEvent& event);
  bool SendMouse();
  ace::Outcome Press();
  ace::Outcome ScrollBy();

  // In ace_edits.cc: the focus, keys and values.
  ace::Outcome FocusLeft() const;
  ace::Outcome Focus();
  ace::Outcome CaretToEnd();
  ace::Outcome Key();
  ace::Outcome ReplaceText();
  ace::Outcome SelectRange();
  ace::Outcome Compose();
  ace::Outcome Paste();
  ace::Outcome ReadValue();
  ace::Outcome PickValue();
  ace::Outcome Commit();
  ace::Outcome Select();
  ace::Outcome SetFiles();

  AceWatch& watch_;
  Document& document_;
  // Null if it has gone.
  Node* const target_;
  const ace::Op& op_;
  gfx::PointF point_;
  const bool is_lead_up_;
};

}  // namespace blink

#endif  // ACE_BLINK_ACE_RENDERER_ACE_OPS_H_
