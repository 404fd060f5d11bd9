#ifndef ACE_BLINK_ACE_RENDERER_ACE_AGENT_H_
#define ACE_BLINK_ACE_RENDERER_ACE_AGENT_H_

#include "ace/blink_ace/common/ace.mojom-blink.h"
#include "ace/blink_ace/renderer/ace_keeper.h"
#include "ace/blink_ace/renderer/ace_trail.h"
#include "ace/rust_core/src/ffi/renderer.rs.h"
#include "third_party/blink/renderer/core/dom/document.h"
#include "third_party/blink/renderer/platform/mojo/heap_mojo_associated_receiver.h"
#include "third_party/blink/renderer/platform/supplementable.h"

namespace blink {

class AceRecorder;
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
  ~AceAgent() override;

  Document& GetDocument() const { return *GetSupplementable(); }
  AceRecorder& recorder() const { return *recorder_; }
  AceKeeper& keeper() const { return *keeper_; }
  rust::Box<ace::Scene> Capture(AceKeeper::Order order, Element* chooser_input);

  // From AceTracker. `parent` holds `node`, or is it.
  void DidChange(const Node& parent, const Node& node, ace::ChangeKind kind);
  void DidChangeStructure();
  void DidReopen();
  bool InterceptFileChooser(const AceTrail::Task& task,
                            HTMLInputElement& input);

  // ace::mojom::blink::Agent:
  void Look(ace::mojom::blink::ReadingPtr reading,
            LookCallback callback) override;
  void AwaitStir(AwaitStirCallback callback) override;
  void Watch(uint64_t id) override;
  void Rest(uint64_t id) override;
  void Unwatch(uint64_t id) override;
  void Plan(uint64_t id,
            bool is_goal,
            uint32_t key,
            const String& params,
            PlanCallback callback) override;
  void Fence(uint64_t id, const String& terms, FenceCallback callback) override;
  void Aim(uint64_t id,
           bool is_goal,
           uint8_t placement,
           AimCallback callback) override;
  void Expose(const base::UnguessableToken& child,
              Vector<ace::mojom::blink::SpotPtr> spots,
              ExposeCallback callback) override;
  void Perform(uint64_t id,
               const String& op,
               const gfx::PointF& point,
               bool is_lead_up,
               base::TimeTicks expiry,
               PerformCallback callback) override;
  void GetOutcome(uint64_t id, GetOutcomeCallback callback) override;
  void Poll(uint64_t id, bool capture, PollCallback callback) override;
  void Compare(uint64_t id,
               const String& judgement,
               CompareCallback callback) override;

  void Trace(Visitor* visitor) const override;

 private:
  String Activity() const;
  ace::mojom::blink::SpotsPtr NoSpots() const;

  HeapMojoAssociatedReceiver<ace::mojom::blink::Agent, AceAgent> receiver_;
  const Member<AceRecorder> recorder_;
  const Member<AceKeeper> keeper_;
  rust::Box<ace::TreeSender> sender_ = ace::NewTreeSender();
  // The input that last asked for a chooser.
  Member<Element> chooser_input_;
  // Layout builds the insides of form controls, which is no change to the page.
  bool is_capturing_ = false;
  uint32_t reopenings_ = 0;
  base::TimeTicks created_;
  base::TimeTicks last_structure_change_;
};

}  // namespace blink

#endif  // ACE_BLINK_ACE_RENDERER_ACE_AGENT_H_
