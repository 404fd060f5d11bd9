#ifndef ACE_BLINK_ACE_RENDERER_ACE_FACTS_H_
#define ACE_BLINK_ACE_RENDERER_ACE_FACTS_H_

#include <vector>

#include "ace/blink_ace/renderer/ace_geometry.h"
#include "ace/blink_ace/renderer/ace_strings.h"
#include "ace/rust_core/src/ffi/renderer.rs.h"

namespace blink {

// A scene as it is gathered. The next one takes its clean subtrees from here.
struct AceFacts {
  AceFacts();
  ~AceFacts();

  // Empties all but `strings`, and keeps the memory.
  void Clear();
  // For each paint order of `earlier`, the same layer's order here.
  std::vector<uint32_t> OrdersFrom(const AceFacts& earlier) const;
  // Adds a subtree of `earlier`, whose strings these must begin with.
  void Append(const AceFacts& earlier,
              uint32_t root,
              uint32_t parent,
              const std::vector<uint32_t>& new_orders);
  bool IsFull() const;
  rust::Box<ace::Scene> ToScene(const ace::Caret& caret) const;

  std::vector<ace::Record> records;
  // For each record, the index after its subtree.
  std::vector<uint32_t> ends;
  std::vector<ace::Attribute> attributes;
  // These three are in the order of their nodes.
  std::vector<ace::Port> ports;
  std::vector<ace::Clip> clips;
  std::vector<ace::Background> backgrounds;
  AceStrings strings;
  AceGeometry::Orders orders;
  const ace::Limits limits = ace::GetLimits();
};

}  // namespace blink

#endif  // ACE_BLINK_ACE_RENDERER_ACE_FACTS_H_
