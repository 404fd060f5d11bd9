#include "ace/blink_ace/renderer/ace_keeper.h"

#include "ace/blink_ace/renderer/ace_agent.h"
#include "ace/blink_ace/renderer/ace_facts.h"
#include "ace/blink_ace/renderer/ace_flags.h"
#include "base/auto_reset.h"
#include "base/bit_cast.h"
#include "base/functional/bind.h"
#include "third_party/blink/public/platform/task_type.h"
#include "third_party/blink/renderer/core/display_lock/display_lock_context.h"
#include "third_party/blink/renderer/core/dom/dom_node_ids.h"
#include "third_party/blink/renderer/core/dom/flat_tree_traversal.h"
#include "third_party/blink/renderer/core/frame/local_frame.h"
#include "third_party/blink/renderer/core/frame/local_frame_view.h"
#include "third_party/blink/renderer/core/html/custom/element_internals.h"
#include "third_party/blink/renderer/core/html/forms/html_form_control_element.h"
#include "third_party/blink/renderer/core/html/forms/html_option_element.h"
#include "third_party/blink/renderer/core/html/html_dialog_element.h"
#include "third_party/blink/renderer/core/html/html_slot_element.h"
#include "third_party/blink/renderer/core/layout/layout_view.h"
#include "third_party/blink/renderer/core/paint/paint_layer_scrollable_area.h"
#include "third_party/blink/renderer/platform/wtf/text/strcat.h"

namespace blink {

namespace {

// How often a listener's document is compared for what has no hook.
constexpr base::TimeDelta kCheckPeriod = base::Milliseconds(100);
// A listener that is still there then listens again.
constexpr base::TimeDelta kLongestListening = base::Seconds(10);
// A scene that nobody asks for goes, and with it the cost of the hooks.
constexpr base::TimeDelta kLongestKeeping = base::Minutes(2);
constexpr size_t kFewMarks = 1000;
constexpr size_t kFewStrings = 64 << 10;

size_t g_hook_users = 0;

void Receive(const Node& node, AceDirt dirt) {
  if (AceAgent* agent =
          node.isConnected() ? AceAgent::From(node.GetDocument()) : nullptr) {
    agent->keeper().Mark(node, dirt);
  }
}

void ReleaseHooks() {
  if (--g_hook_users == 0) {
    g_ace_dirt_receiver = nullptr;
  }
}

const ScrollableArea* ScrollerOf(const Element& element) {
  const LayoutBox* box = element.GetLayoutBox();
  return box ? box->GetScrollableArea() : nullptr;
}

bool HasUnhookedState(const Element& element) {
  return element.IsFormControlElement() || IsA<HTMLOptionElement>(element) ||
         IsA<HTMLDialogElement>(element) || IsA<HTMLSlotElement>(element) ||
         element.GetCustomElementState() != CustomElementState::kUncustomized ||
         element.GetElementAnimations() || element.GetDisplayLockContext() ||
         ScrollerOf(element);
}

std::pair<uint64_t, String> UnhookedState(Element& element) {
  AceFlags flags;
  flags.AddState(element);
  flags.AddAnimation(element);
  const DisplayLockContext* lock = element.GetDisplayLockContext();
  flags.Set(ace::Flag::Deferred, lock && lock->IsLocked());
  uint64_t hash = flags.bits();
  const auto add = [&](uint32_t number) {
    hash = (hash ^ number) * 0x9e3779b97f4a7c15 + 1;
  };
  if (const ScrollableArea* scroller = ScrollerOf(element)) {
    add(base::bit_cast<uint32_t>(scroller->GetScrollOffset().x()));
    add(base::bit_cast<uint32_t>(scroller->GetScrollOffset().y()));
  }
  if (const auto* slot = DynamicTo<HTMLSlotElement>(element)) {
    for (Node* assigned : slot->AssignedNodes()) {
      add(static_cast<uint32_t>(assigned->GetDomNodeId()));
    }
  }
  String words;
  if (auto* control = DynamicTo<HTMLFormControlElement>(element)) {
    words = AceValueOf(*control);
    add(words.length());
    if (const String message = AceInvalidityOf(*control); !message.empty()) {
      words = StrCat({words, message});
    }
  } else if (const ElementInternals* internals =
                 element.GetElementInternals()) {
    for (const auto& [name, value] : internals->GetAttributes()) {
      add(value.length() + value.IsNull());
      words = StrCat({words, name.LocalName(), value});
    }
  }
  return {hash, words};
}

// The walk follows the flat tree, except into what the browser does not render.
const Node* Above(const Node& node) {
  const Node* parent = node.IsPseudoElement() || node.IsShadowRoot()
                           ? nullptr
                           : FlatTreeTraversal::Parent(node);
  return parent ? parent : node.ParentOrShadowHostNode();
}

}  // namespace

AceKeeper::AceKeeper(Document& document)
    : document_(document),
      check_timer_(document.GetTaskRunner(TaskType::kInternalDefault),
                   this,
                   &AceKeeper::Check),
      expiry_timer_(document.GetTaskRunner(TaskType::kInternalDefault),
                    this,
                    &AceKeeper::Expire) {}

AceKeeper::~AceKeeper() = default;

rust::Box<ace::Scene> AceKeeper::Capture(Order order, Element* chooser_input) {
  const base::AutoReset<bool> capturing(&is_capturing_, true);
  std::optional<rust::Box<ace::Scene>> scene;
  AceWithLayout(*document_, [&](bool is_walked) {
    scene = Gather(order, chooser_input, is_walked);
  });
  if (!scene) {
    Forget();
    return AceFacts().ToScene({});
  }
  expiry_timer_.StartOneShot(kLongestKeeping, FROM_HERE);
  return *std::move(scene);
}

rust::Box<ace::Scene> AceKeeper::Gather(Order order,
                                        Element* chooser_input,
                                        bool can_keep) {
  const ace::Caret caret = AceCaretOf(*document_);
  const bool reuses =
      scene_ && can_keep && !order.is_fresh && setting_ == CurrentSetting() &&
      chooser_input_ == chooser_input && (has_links_ || !order.include_links) &&
      facts_->strings.View().size() <= most_strings_;
  if (reuses) {
    MarkUnhooked();
    if (marks_.empty() && !chooser_input && caret == caret_) {
      return (*scene_)->Share();
    }
    MarkAncestors();
  } else {
    scene_.reset();
    states_.clear();
    has_links_ = order.include_links;
  }
  // Gathering can mark nodes too, as when a control builds its insides.
  AceMarks marks;
  marks.swap(marks_);
  const auto earlier = std::exchange(scene_, std::nullopt);
  std::unique_ptr<AceFacts> facts =
      spare_ ? std::move(spare_) : std::make_unique<AceFacts>();
  const auto remember = [&](Element& element) {
    if (HasUnhookedState(element)) {
      states_.Set(&element, UnhookedState(element));
    }
  };
  AceGather(*document_,
            {masked_fields_, has_links_, chooser_input,
             reuses ? facts_.get() : nullptr, marks, remember},
            *facts);
  rust::Box<ace::Scene> scene = facts->ToScene(caret);
  if (reuses) {
    scene->Follow(**earlier);
  } else {
    most_strings_ = 2 * facts->strings.View().size() + kFewStrings;
  }
  if (can_keep && !facts->IsFull()) {
    scene_ = scene->Share();
    spare_ = std::exchange(facts_, std::move(facts));
    setting_ = CurrentSetting();
    caret_ = caret;
    focused_ = AceShownFocus(*document_);
    chooser_input_ = chooser_input;
    has_lost_listener_ = false;
    UpdateHooks();
  } else {
    Forget();
  }
  if (!order.is_heard) {
    Stir();
  }
  return scene;
}

AceKeeper::Setting AceKeeper::CurrentSetting() const {
  const LocalFrameView& view = *document_->View();
  return {view.GetLayoutView()->GetScrollableArea()->GetScrollOffset(),
          view.GetLayoutSize(), view.GetFrame().LayoutZoomFactor(),
          view.BaseBackgroundColor().Rgb(),
          has_links_ ? document_->BaseURL().GetString() : String()};
}

void AceKeeper::MarkUnhooked() {
  for (auto& entry : states_) {
    Element& element = *entry.key;
    if (!element.isConnected() || element.GetDocument() != document_) {
      continue;
    }
    if (State now = UnhookedState(element); now != entry.value) {
      entry.value = std::move(now);
      marks_.Set(&element, true);
    }
  }
  if (Element* focused = AceShownFocus(*document_); focused != focused_) {
    for (const Element* element : {focused, focused_.Get()}) {
      marks_.insert(
          element ? static_cast<const Node*>(element) : document_.Get(), false);
    }
  }
  if (!std::exchange(has_lost_listener_, false)) {
    return;
  }
  for (const ace::Record& record : facts_->records) {
    const uint64_t had = record.flags & kAceListenerFlags;
    if (auto* element = had ? DynamicTo<Element>(DOMNodeIds::NodeForId(
                                  static_cast<DOMNodeId>(record.key)))
                            : nullptr) {
      AceFlags now;
      now.AddListeners(*element);
      if (now.bits() != had) {
        marks_.insert(element, false);
      }
    }
  }
}

void AceKeeper::MarkAncestors() {
  HeapVector<Member<const Node>> dirty;
  for (const auto& node : marks_.Keys()) {
    dirty.push_back(node.Get());
  }
  for (const Node* node : dirty) {
    do {
      node = node->isConnected() ? Above(*node) : nullptr;
    } while (node && marks_.insert(node, false).is_new_entry);
  }
}

void AceKeeper::Mark(const Node& node, AceDirt dirt) {
  if (scene_ && dirt == AceDirt::kListeners) {
    has_lost_listener_ = true;
  } else if (scene_ && dirt != AceDirt::kState) {
    marks_.insert(&node, false).stored_value->value |=
        dirt == AceDirt::kSubtree;
    // With so many, gathering afresh is as quick.
    if (marks_.size() > kFewMarks + facts_->records.size() / 4) {
      scene_.reset();
      marks_.clear();
      UpdateHooks();
    }
  }
  if (!is_capturing_) {
    Stir();
  }
}

void AceKeeper::Listen(base::OnceClosure on_stir) {
  Stir();
  on_stir_ = std::move(on_stir);
  listening_since_ = base::TimeTicks::Now();
  check_timer_.StartRepeating(kCheckPeriod, FROM_HERE);
  UpdateHooks();
}

void AceKeeper::Stir() {
  if (on_stir_) {
    check_timer_.Stop();
    std::move(on_stir_).Run();
    UpdateHooks();
  }
}

void AceKeeper::Check(TimerBase*) {
  if (!document_->IsActive()) {
    return check_timer_.Stop();
  }
  if (scene_) {
    MarkUnhooked();
  }
  // A frame that is out of sight works out style and layout only when asked.
  const bool is_behind =
      document_->NeedsLayoutTreeUpdate() || document_->View()->NeedsLayout();
  if (!marks_.empty() ||
      (scene_ && (is_behind || setting_ != CurrentSetting())) ||
      base::TimeTicks::Now() - listening_since_ > kLongestListening) {
    Stir();
  }
}

void AceKeeper::Expire(TimerBase*) {
  Forget();
}

void AceKeeper::Forget() {
  scene_.reset();
  facts_.reset();
  spare_.reset();
  marks_.clear();
  states_.clear();
  UpdateHooks();
}

void AceKeeper::UpdateHooks() {
  if (!scene_ && !on_stir_) {
    hooks_.RunAndReset();
  } else if (!hooks_) {
    ++g_hook_users;
    g_ace_dirt_receiver = &Receive;
    hooks_.ReplaceClosure(base::BindOnce(&ReleaseHooks));
  }
}

void AceKeeper::Trace(Visitor* visitor) const {
  visitor->Trace(document_);
  visitor->Trace(marks_);
  visitor->Trace(states_);
  visitor->Trace(focused_);
  visitor->Trace(chooser_input_);
  visitor->Trace(check_timer_);
  visitor->Trace(expiry_timer_);
}

}  // namespace blink
