#ifndef ACE_BLINK_ACE_RENDERER_ACE_RECORDER_H_
#define ACE_BLINK_ACE_RENDERER_ACE_RECORDER_H_

#include "ace/blink_ace/renderer/ace_trail.h"
#include "ace/rust_core/src/ffi/recording.rs.h"
#include "third_party/blink/renderer/core/dom/events/native_event_listener.h"
#include "third_party/blink/renderer/platform/heap/collection_support/heap_hash_map.h"

namespace blink {

class AceWatch;
class Document;

// Gives the core's recording of one document what happens there, with what the
// running task is to each watch. It hears of uncaught exceptions as a listener.
class AceRecorder final : public NativeEventListener {
 public:
  explicit AceRecorder(Document& document);
  ~AceRecorder() override;

  ace::Recording& recording() { return *recording_; }
  // The recording, set up for something that the running task does now.
  ace::Recording& Now();
  // The same, for work that the task starts and that will continue later.
  ace::Recording& Starting();

  AceWatch* WatchOf(uint64_t id) const;
  const HeapHashMap<uint64_t, Member<AceWatch>>& watches() const {
    return watches_;
  }
  void Add(uint64_t id, AceWatch& watch);
  void Remove(uint64_t id);

  // NativeEventListener:
  void Invoke(ExecutionContext*, Event*) override;
  void Trace(Visitor* visitor) const override;

 private:
  const Member<Document> document_;
  HeapHashMap<uint64_t, Member<AceWatch>> watches_;
  rust::Box<ace::Recording> recording_ = ace::NewRecording();
};

}  // namespace blink

#endif  // ACE_BLINK_ACE_RENDERER_ACE_RECORDER_H_
