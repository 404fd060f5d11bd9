#ifndef ACE_BLINK_ACE_RENDERER_ACE_DIRT_H_
#define ACE_BLINK_ACE_RENDERER_ACE_DIRT_H_

// What the patches in Blink's core call when a kept scene goes out of date.
// Main thread only.
namespace blink {

class Node;

enum class AceDirt {
  // The node's own facts, its texts, or the place of its box.
  kNode,
  // Anything at or below the node.
  kSubtree,
  // Something in the node's document that each capture compares anyway.
  kState,
  // Some node of its document has lost a listener.
  kListeners,
};

// Null unless this process keeps a scene, so that a hook costs one branch.
inline void (*g_ace_dirt_receiver)(const Node&, AceDirt) = nullptr;

inline void AceDidDirty(const Node* node, AceDirt dirt) {
  if (g_ace_dirt_receiver && node) {
    g_ace_dirt_receiver(*node, dirt);
  }
}

// A new style can move, turn or hide all that is below.
inline void AceDidRestyle(const Node& element, bool differs) {
  AceDidDirty(&element, differs ? AceDirt::kSubtree : AceDirt::kNode);
}

}  // namespace blink

#endif  // ACE_BLINK_ACE_RENDERER_ACE_DIRT_H_
