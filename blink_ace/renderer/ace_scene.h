#ifndef ACE_BLINK_ACE_RENDERER_ACE_SCENE_H_
#define ACE_BLINK_ACE_RENDERER_ACE_SCENE_H_

#include "ace/rust_core/src/ffi/renderer.rs.h"
#include "base/functional/function_ref.h"
#include "base/memory/stack_allocated.h"
#include "third_party/blink/renderer/platform/graphics/dom_node_id.h"
#include "third_party/blink/renderer/platform/heap/collection_support/heap_hash_map.h"
#include "third_party/blink/renderer/platform/wtf/hash_set.h"
#include "third_party/blink/renderer/platform/wtf/text/wtf_string.h"

namespace blink {

struct AceFacts;
class Document;
class Element;
class HTMLFormControlElement;
class Node;

// The dirty nodes and their ancestors. True where all below is dirty too.
using AceMarks = HeapHashMap<WeakMember<const Node>, bool>;

struct AceSceneOptions {
  STACK_ALLOCATED();

 public:
  // Fields whose value is a secret because it has been masked. Gathering adds
  // to them, so that showing a password does not reveal it.
  HashSet<DOMNodeId>& masked_fields;
  bool include_links;
  // A file input that has opened a chooser counts as the document's child if
  // it has no box, since pages often never attach it.
  Element* chooser_input;
  // If there are earlier facts, subtrees without a mark come from them.
  AceFacts* earlier;
  const AceMarks& marks;
  // Gets each element that does not.
  base::FunctionRef<void(Element&)> did_gather;
};

// The focused element; for a part of a date input, say, the input itself.
Element* AceFocusedElement(const Document& document);
// The same, unless another frame has the focus.
Element* AceShownFocus(const Document& document);
ace::Caret AceCaretOf(Document& document);
// These are null where there is none.
String AceValueOf(HTMLFormControlElement& control);
String AceInvalidityOf(HTMLFormControlElement& control);

// Brings layout up to date, and then runs `read` if boxes can be read. That
// gets whether the walk before painting has run too.
void AceWithLayout(Document& document, base::FunctionRef<void(bool)> read);

// Gathers the facts that the core works on. It runs no script, and neither
// scrolls nor focuses.
void AceGather(Document& document,
               const AceSceneOptions& options,
               AceFacts& facts);

}  // namespace blink

#endif  // ACE_BLINK_ACE_RENDERER_ACE_SCENE_H_
