#ifndef ACE_BLINK_ACE_RENDERER_ACE_AGENT_H_
#define ACE_BLINK_ACE_RENDERER_ACE_AGENT_H_

#include <optional>

#include "ace/blink_ace/common/ace.mojom-blink.h"
#include "ace/blink_ace/renderer/ace_trail.h"
#include "ace/rust_core/src/ffi/renderer.rs.h"
#include "base/functional/function_ref.h"
#include "third_party/blink/renderer/core/dom/document.h"
#include "third_party/blink/renderer/platform/heap/collection_support/heap_hash_map.h"
#include "third_party/blink/renderer/platform/mojo/heap_mojo_associated_receiver.h"
#include "third_party/blink/renderer/platform/supplementable.h"

namespace blink {

class AceWatch;
class HTMLInputElement;

// Answers the browser process for one document, from its first call on.
class AceAgent final : public GarbageCollected<AceAgent>,
                       public Supplement<Document>,
                       public ace::mojom::blink::Agent {
 public:
  static const char kSupplementName[];

  static AceAgent* From(const Document& document);
  static void Bind(
      LocalFrame* frame,
      mojo::PendingAssociatedReceiver<ace::mojom::blink::Agent> receiver);

  explicit AceAgent(Document& document);

  Document& GetDocument() const { return *GetSupplementable(); }
  scoped_refptr<base::SingleThreadTaskRunner> TaskRunner() const;
  Element* chooser_input() const { return chooser_input_.Get(); }
  rust::Box<ace::Scene> Capture(bool include_links, Element* chooser_input);

  // From AceTracker. `parent` holds `node`, or is it.
  void DidChange(const AceTrail::Task& task,
                 const Node& parent,
                 const Node& node);
  void DidChangeStructure();
  void DidEndRequest() { last_request_end_ = base::TimeTicks::Now(); }
  void DidReopen();
  void ForEachTrail(base::FunctionRef<void(AceTrail&)> visit) const;
  bool InterceptFileChooser(const AceTrail::Task& task,
                            HTMLInputElement& input);

  // ace::mojom::blink::Agent:
  void GetStatus(GetStatusCallback callback) override;
  void Read(bool include_debug_info,
            bool include_links,
            ReadCallback callback) override;
  void Watch(uint64_t session, uint64_t action) override;
  void Unwatch(uint64_t session) override;
  void Plan(uint64_t session,
            uint32_t key,
            const String& params,
            PlanCallback callback) override;
  void Aim(uint64_t session, bool recenter, AimCallback callback) override;
  void Expose(const base::UnguessableToken& child,
              Vector<ace::mojom::blink::SpotPtr> spots,
              ExposeCallback callback) override;
  void Perform(uint64_t session,
               const std::optional<gfx::PointF>& point,
               base::TimeTicks expiry,
               PerformCallback callback) override;
  void GetOutcome(uint64_t session, GetOutcomeCallback callback) override;
  void GetReport(uint64_t session,
                 bool with_changes,
                 GetReportCallback callback) override;

  void Trace(Visitor* visitor) const override;

 private:
  // Null if the session has none, or the document has been replaced.
  AceWatch* WatchOf(uint64_t session) const;
  ace::mojom::blink::StatusPtr Status() const;
  ace::mojom::blink::SpotsPtr NoSpots() const;

  HeapMojoAssociatedReceiver<ace::mojom::blink::Agent, AceAgent> receiver_;
  HeapHashMap<uint64_t, Member<AceWatch>> watches_;
  rust::Box<ace::Rhythms> rhythms_ = ace::NewRhythms();
  HashSet<DOMNodeId> masked_fields_;
  // The input that last asked for a chooser.
  Member<Element> chooser_input_;
  // Layout builds the insides of form controls, which is no change to the page.
  bool is_capturing_ = false;
  uint32_t reopenings_ = 0;
  base::TimeTicks created_;
  base::TimeTicks last_request_end_;
  base::TimeTicks last_structure_change_;
};

}  // namespace blink

#endif  // ACE_BLINK_ACE_RENDERER_ACE_AGENT_H_
