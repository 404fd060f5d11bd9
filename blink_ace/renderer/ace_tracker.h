#ifndef ACE_BLINK_ACE_RENDERER_ACE_TRACKER_H_
#define ACE_BLINK_ACE_RENDERER_ACE_TRACKER_H_

#include <optional>

#include "ace/blink_ace/renderer/ace_hooks.h"
#include "ace/blink_ace/renderer/ace_trail.h"
#include "base/functional/function_ref.h"
#include "third_party/blink/renderer/platform/heap/collection_support/heap_hash_map.h"
#include "third_party/blink/renderer/platform/heap/collection_support/heap_vector.h"

namespace blink {

// Receives the hooks of this process, knows which task is running, and passes
// both on to the recorder of the document concerned.
class AceTracker final : public GarbageCollected<AceTracker>, public AceHooks {
 public:
  // The first call turns the hooks on.
  static AceTracker& Ensure();

  AceTracker();

  AceTrail& TrailOf(uint64_t watch);
  AceTrail::Task CurrentTask(const Document& document) const;
  // Runs `op` as the dispatch of the trail's action.
  void Dispatch(AceTrail& trail,
                Document& document,
                bool is_lead_up,
                base::FunctionRef<void()> op);

  // AceHooks:
  void DidChangeChildren(const ContainerNode&,
                         const ContainerNode::ChildrenChange&) override;
  void DidChangeAttribute(const Element&, const QualifiedName&) override;
  void DidOpenDocument(Document&) override;
  void DidSetTimer(ExecutionContext&, DOMTimer&, base::TimeDelta) override;
  void DidPostTask(ExecutionContext&, base::TimeDelta delay) override;
  void DidRequest(Document&, const ResourceRequest&, ResourceType) override;
  void DidRespond(Document&, uint64_t id, const ResourceResponse&) override;
  void DidEndRequest(Document&, uint64_t id, const ResourceError*) override;
  void DidUseChannel(ExecutionContext&,
                     Traffic,
                     const void* channel,
                     const KURL*) override;
  bool InterceptFileChooser(HTMLInputElement&) override;

  void Trace(Visitor* visitor) const;

 private:
  // AceHooks:
  std::optional<TaskScope> WillFireTimer(ExecutionContext&, DOMTimer&) override;
  void DidFireTimer() override;

  HeapHashMap<uint64_t, WeakMember<AceTrail>> trails_;
  Member<AceTrail> dispatching_;
  bool is_lead_up_ = false;
  // A stack, because of nested run loops.
  HeapVector<Member<DOMTimer>> firing_;
  // The contexts of the requests in flight, whose answers no later action
  // caused.
  HeapHashMap<uint64_t, WeakMember<ScriptToolContext>> requests_;
};

}  // namespace blink

#endif  // ACE_BLINK_ACE_RENDERER_ACE_TRACKER_H_
