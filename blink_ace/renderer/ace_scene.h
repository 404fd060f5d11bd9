#ifndef ACE_BLINK_ACE_RENDERER_ACE_SCENE_H_
#define ACE_BLINK_ACE_RENDERER_ACE_SCENE_H_

#include "ace/rust_core/src/ffi/renderer.rs.h"
#include "base/memory/stack_allocated.h"
#include "third_party/blink/renderer/platform/graphics/dom_node_id.h"
#include "third_party/blink/renderer/platform/wtf/hash_set.h"

namespace blink {

class Document;
class Element;

struct AceSceneOptions {
  STACK_ALLOCATED();

 public:
  // Fields whose value is a secret because it has been masked. Capturing adds
  // to them, so that showing a password does not reveal it.
  HashSet<DOMNodeId>& masked_fields;
  bool include_links = false;
  // A file input that has opened a chooser counts as the document's child if
  // it has no box, since pages often never attach it.
  Element* chooser_input = nullptr;
};

// The focused element; for a part of a date input, say, the input itself.
Element* AceFocusedElement(const Document& document);

// Brings layout up to date, and gathers the facts that the core works on. It
// runs no script, and neither scrolls nor focuses.
rust::Box<ace::Scene> AceCaptureScene(Document& document,
                                      const AceSceneOptions& options);

}  // namespace blink

#endif  // ACE_BLINK_ACE_RENDERER_ACE_SCENE_H_
