#include "ace/blink_ace/renderer/ace_scene.h"

#include <optional>
#include <utility>
#include <vector>

#include "ace/blink_ace/renderer/ace_facts.h"
#include "ace/blink_ace/renderer/ace_flags.h"
#include "ace/blink_ace/renderer/ace_geometry.h"
#include "ace/blink_ace/renderer/ace_paint.h"
#include "ace/blink_ace/renderer/ace_strings.h"
#include "third_party/blink/renderer/core/css/css_property_value_set.h"
#include "third_party/blink/renderer/core/css/properties/longhands.h"
#include "third_party/blink/renderer/core/display_lock/display_lock_context.h"
#include "third_party/blink/renderer/core/display_lock/display_lock_document_state.h"
#include "third_party/blink/renderer/core/dom/document.h"
#include "third_party/blink/renderer/core/dom/element_traversal.h"
#include "third_party/blink/renderer/core/dom/first_letter_pseudo_element.h"
#include "third_party/blink/renderer/core/dom/flat_tree_traversal.h"
#include "third_party/blink/renderer/core/dom/pseudo_element.h"
#include "third_party/blink/renderer/core/dom/shadow_root.h"
#include "third_party/blink/renderer/core/dom/text.h"
#include "third_party/blink/renderer/core/editing/editing_utilities.h"
#include "third_party/blink/renderer/core/editing/frame_selection.h"
#include "third_party/blink/renderer/core/editing/selection_template.h"
#include "third_party/blink/renderer/core/fileapi/file_list.h"
#include "third_party/blink/renderer/core/frame/local_frame.h"
#include "third_party/blink/renderer/core/frame/local_frame_view.h"
#include "third_party/blink/renderer/core/html/custom/element_internals.h"
#include "third_party/blink/renderer/core/html/forms/html_input_element.h"
#include "third_party/blink/renderer/core/html/forms/html_select_element.h"
#include "third_party/blink/renderer/core/html/forms/html_text_area_element.h"
#include "third_party/blink/renderer/core/html/html_slot_element.h"
#include "third_party/blink/renderer/core/html_names.h"
#include "third_party/blink/renderer/core/layout/layout_text_fragment.h"
#include "third_party/blink/renderer/core/layout/layout_view.h"
#include "third_party/blink/renderer/core/loader/resource/image_resource_content.h"
#include "third_party/blink/renderer/core/page/focus_controller.h"
#include "third_party/blink/renderer/core/page/page.h"
#include "third_party/blink/renderer/core/paint/clip_path_clipper.h"
#include "third_party/blink/renderer/core/style/content_data.h"
#include "third_party/blink/renderer/core/style/style_image.h"
#include "third_party/blink/renderer/core/svg/svg_geometry_element.h"
#include "third_party/blink/renderer/core/svg_names.h"
#include "third_party/blink/renderer/platform/wtf/text/strcat.h"
#include "third_party/blink/renderer/platform/wtf/text/string_builder.h"

namespace blink {

namespace {

using ace::Flag;

// Enough of an attribute for any name or hint. A value is kept whole.
constexpr size_t kLongestAttribute = 4096;

// Elements whose content is never shown, or is the browser's own.
bool IsOpaque(const Element& element) {
  using namespace html_names;
  if (element.IsSVGElement()) {
    return element.HasTagName(svg_names::kUseTag) ||
           element.HasTagName(svg_names::kStyleTag) ||
           element.HasTagName(svg_names::kScriptTag);
  }
  for (const QualifiedName* tag : std::initializer_list<const QualifiedName*>{
           &kInputTag, &kImgTag, &kScriptTag, &kStyleTag, &kHeadTag,
           &kTextareaTag, &kVideoTag, &kAudioTag, &kProgressTag, &kMeterTag,
           &kIFrameTag}) {
    if (element.HasTagName(*tag)) {
      return true;
    }
  }
  return false;
}

// Most of a drawing's shapes say nothing, and are slow to place.
bool IsMereShape(const Element& element) {
  const ComputedStyle* style = element.GetComputedStyle();
  const ECursor cursor = style ? style->Cursor() : ECursor::kAuto;
  return IsA<SVGGeometryElement>(element) && !element.HasChildren() &&
         !element.HasEventListeners() &&
         !element.FastHasAttribute(html_names::kRoleAttr) &&
         !element.FastHasAttribute(html_names::kAriaLabelAttr) &&
         (cursor == ECursor::kAuto || cursor == ECursor::kDefault);
}

String FileNames(const HTMLInputElement& input) {
  StringBuilder names;
  for (unsigned i = 0; i < input.files()->length(); ++i) {
    names.Append(i ? ", " : "");
    names.Append(input.files()->item(i)->name());
  }
  return names.ToString();
}

// The picture that may make an element an icon.
String ImageAddress(const ComputedStyle& style) {
  const StyleImage* image = style.BackgroundLayers().GetImage();
  if (const auto* content =
          DynamicTo<ImageContentData>(style.GetContentData())) {
    image = content->GetImage();
  } else if (!image) {
    image = style.MaskLayers().GetImage();
  }
  const ImageResourceContent* resource = image ? image->CachedImage() : nullptr;
  return resource ? resource->Url().GetString() : String();
}

// What follows the slash in `content`; null if there is none.
String AlternativeText(const ComputedStyle& style) {
  String text;
  for (const ContentData* part = style.GetContentData(); part;
       part = part->Next()) {
    if (const auto* alt = DynamicTo<AltTextContentData>(part)) {
      text = StrCat({text, alt->GetText()});
      text = text.IsNull() ? g_empty_string : text;
    }
  }
  return text;
}

// A style that a script asked for under `display: none` says nothing of layout.
bool ShowsOnlyContents(const Element& element) {
  return element.HasDisplayContentsStyle() &&
         !element.ComputedStyleRef().IsEnsuredInDisplayNone();
}

// Blink clips only layers and SVG content, and assumes one of them when it
// follows a `url()`. A table column is neither.
std::optional<gfx::RectF> ClipPathBounds(const LayoutObject& object) {
  return object.HasClipPath() && (object.HasLayer() || object.IsSVGChild())
             ? ClipPathClipper::LocalClipPathBoundingBox(object)
             : std::nullopt;
}

// What a `::first-letter` took from this text. GetFirstLetterPart() aborts
// unless the letter is a direct child of that box.
const LayoutText* FirstLetterOf(const LayoutText* text) {
  const auto* rest = DynamicTo<LayoutTextFragment>(text);
  const Element* pseudo = rest && rest->IsRemainingTextLayoutObject()
                              ? rest->GetFirstLetterPseudoElement()
                              : nullptr;
  const LayoutObject* box = pseudo ? pseudo->GetLayoutObject() : nullptr;
  for (const LayoutObject* inner = box; inner;
       inner = inner->NextInPreOrder(box)) {
    if (const auto* letter = DynamicTo<LayoutText>(inner)) {
      return letter;
    }
  }
  return nullptr;
}

bool IsSame(const ace::Rect& a, const ace::Rect& b) {
  return a.left == b.left && a.top == b.top && a.right == b.right &&
         a.bottom == b.bottom;
}

class SceneBuilder {
  STACK_ALLOCATED();

 public:
  SceneBuilder(Document& document,
               const AceSceneOptions& options,
               AceFacts& facts)
      : document_(document),
        options_(options),
        focused_(AceShownFocus(document)),
        facts_(facts),
        geometry_(*document.GetLayoutView(), facts.orders) {}

  void Build() {
    AceFacts* const earlier = options_.earlier;
    facts_.Clear();
    facts_.strings.Restart(earlier ? &earlier->strings : nullptr);
    if (earlier) {
      new_orders_ = facts_.OrdersFrom(*earlier);
    }
    const LayoutView& view = *document_.GetLayoutView();
    ace::Record& root = AddRecord(0, document_.GetDomNodeId());
    facts_.ports.push_back(geometry_.Port(view));
    root.bounds = facts_.ports.back().rect;
    root.paint_order =
        geometry_.OrderOf(view).value_or(AceGeometry::PaintOrder()).content;
    AceAddPageGround(view, root);
    if (Element* html = document_.documentElement()) {
      Walk(*html);
    }
    if (IsLooseChooserInput(options_.chooser_input)) {
      AddElement(*options_.chooser_input, 0, /*is_skipped=*/true);
    }
    EndSubtree(0);
  }

 private:
  // The earlier records among which an element's children may still be found.
  struct Kin {
    uint32_t next = 0;
    uint32_t end = 0;
  };

  // An element whose children are being visited. No script runs, so the
  // document keeps them alive.
  struct Level {
    UntracedMember<Element> element;
    UntracedMember<Node> next;
    uint32_t index;
    // Layout skips the children, though some may have stale boxes.
    bool skips_children;
    // The children are not simply the DOM's.
    bool is_composed;
    Kin kin;
  };

  // A loop, since a page chooses its depth.
  void Walk(Element& root) {
    std::vector<Level> levels;
    Kin top = options_.earlier ? KinOf(0) : Kin();
    Enter(root, 0, false, FindEarlier(root, top), levels);
    while (!levels.empty() && !facts_.IsFull()) {
      Level& level = levels.back();
      Node* node = level.next;
      if (!node) {
        if (!level.skips_children) {
          AddPseudo(*level.element, kPseudoIdAfter, level.index);
        }
        EndSubtree(level.index);
        levels.pop_back();
        continue;
      }
      level.next = level.is_composed ? FlatTreeTraversal::NextSibling(*node)
                                     : node->nextSibling();
      if (auto* text = DynamicTo<Text>(node)) {
        AddText(*text, level.index, level.skips_children);
      } else if (auto* element = DynamicTo<Element>(node)) {
        Enter(*element, level.index, level.skips_children,
              FindEarlier(*element, level.kin), levels);
      }
    }
  }

  Kin KinOf(uint32_t earlier) const {
    return {earlier + 1, options_.earlier->ends[earlier]};
  }

  // The index of the element's earlier record; zero if nothing of its subtree
  // can be kept. A child that has been inserted or moved has a mark, so the
  // others come in their old order.
  uint32_t FindEarlier(Element& element, Kin& kin) const {
    if (kin.next >= kin.end) {
      return 0;
    }
    const auto mark = options_.marks.find(&element);
    // The parts of a drawing move without a box of theirs being walked.
    if (mark != options_.marks.end() &&
        (mark->value || element.IsSVGElement())) {
      return 0;
    }
    const auto key = static_cast<uint32_t>(element.GetDomNodeId());
    while (kin.next < kin.end) {
      const uint32_t at =
          std::exchange(kin.next, options_.earlier->ends[kin.next]);
      if (options_.earlier->records[at].key == key) {
        return at;
      }
    }
    return 0;
  }

  // Whether an unmarked element is where it was. Only a box can tell that of
  // its content: lines move inside an inline without a word.
  bool IsClean(Element& element, const LayoutObject* object, uint32_t earlier) {
    if (options_.marks.Contains(&element)) {
      return false;
    }
    const ace::Record& old = options_.earlier->records[earlier];
    const auto had = [&](Flag flag) {
      return old.flags & static_cast<uint64_t>(flag);
    };
    if (!object) {
      return !had(Flag::Rendered) && !had(Flag::Contents) &&
             !ShowsOnlyContents(element);
    }
    return object->IsBox() && had(Flag::Rendered) &&
           IsSame(old.bounds, geometry_.Bounds(*object));
  }

  // Whether what has changed about an element leaves its clean children as they
  // were.
  bool IsSteady(const ace::Record& old, const ace::Record& now) const {
    // A transform may depend on the box's size.
    const bool has_same_origin =
        old.bounds.left == now.bounds.left &&
        old.bounds.top == now.bounds.top &&
        !(now.flags & static_cast<uint64_t>(Flag::Veiled));
    return old.flags == now.flags &&
           new_orders_[old.paint_order] == now.paint_order &&
           (has_same_origin || IsSame(old.bounds, now.bounds));
  }

  void EndSubtree(uint32_t index) {
    facts_.ends[index] = static_cast<uint32_t>(facts_.records.size());
  }

  void Enter(Element& element,
             uint32_t parent,
             bool is_skipped,
             uint32_t earlier,
             std::vector<Level>& levels) {
    if (IsLooseChooserInput(&element) ||
        (element.IsSVGElement() && IsMereShape(element))) {
      return;
    }
    if (element.IsInTopLayer() && !is_skipped) {
      AddPseudo(element, kPseudoIdBackdrop, parent);
    }
    const LayoutObject* object = element.GetLayoutObject();
    is_skipped |= object && object->IsSVGHiddenContainer();
    if (earlier && IsClean(element, is_skipped ? nullptr : object, earlier)) {
      return facts_.Append(*options_.earlier, earlier, parent, new_orders_);
    }
    const uint32_t index = AddElement(element, parent, is_skipped);
    if (IsOpaque(element)) {
      return;
    }
    const DisplayLockContext* lock = element.GetDisplayLockContext();
    const bool is_select = IsA<HTMLSelectElement>(element);
    const bool skips_children = is_skipped || is_select ||
                                (lock && lock->IsLocked() && !lock->IsAuto());
    if (!skips_children) {
      AddPseudo(element, kPseudoIdMarker, index);
      AddPseudo(element, kPseudoIdBefore, index);
    }
    const ShadowRoot* shadow = element.GetShadowRoot();
    // Of the browser's own shadow trees, only a rendered one has anything to
    // add.
    const bool is_composed =
        shadow ? !shadow->IsUserAgent() || (object && !skips_children)
               : IsA<HTMLSlotElement>(element);
    Node* first = is_composed ? FlatTreeTraversal::FirstChild(element)
                              : element.firstChild();
    const bool is_steady =
        earlier && !element.IsSVGElement() &&
        IsSteady(options_.earlier->records[earlier], facts_.records[index]);
    levels.push_back(Level{&element, first, index, skips_children, is_composed,
                           is_steady ? KinOf(earlier) : Kin()});
  }

  uint32_t AddElement(Element& element, uint32_t parent, bool is_skipped) {
    const auto index = static_cast<uint32_t>(facts_.records.size());
    ace::Record& record = AddRecord(parent, element.GetDomNodeId());
    if (element.IsInShadowTree()) {
      record.scope = element.GetTreeScope().RootNode().GetDomNodeId();
    }
    record.tag = facts_.strings.Intern(element.localName(), kLongestAttribute);
    AceFlags flags;
    flags.AddState(element);
    flags.AddListeners(element);
    flags.Set(Flag::Focused, &element == focused_);
    const LayoutObject* object =
        is_skipped ? nullptr : element.GetLayoutObject();
    if (object) {
      flags.AddStyle(element, object->StyleRef());
      flags.AddBox(*object);
      const DisplayLockContext* lock = element.GetDisplayLockContext();
      flags.Set(Flag::Deferred, lock && lock->IsLocked() && lock->IsAuto());
      AddGeometry(*object, index);
    } else if (!is_skipped && ShowsOnlyContents(element)) {
      flags.AddStyle(element, element.ComputedStyleRef());
      flags.Set(Flag::Contents);
    }
    if (flags.Has(Flag::Masked) &&
        (element.IsFormControlElement() || flags.Has(Flag::Editable))) {
      options_.masked_fields.insert(record.key);
    } else if (!options_.masked_fields.empty()) {
      flags.Set(Flag::Masked, options_.masked_fields.Contains(record.key));
    }
    record.flags = flags.bits();
    AddAttributes(element);
    if (element.IsFormControlElement()) {
      auto& control = To<HTMLFormControlElement>(element);
      record.text = AddCharacters(AceValueOf(control));
      AddOwnAttribute(":invalid", AceInvalidityOf(control));
    }
    if (object) {
      AceAddGround(*object, record);
      AddOwnAttribute(":image", ImageAddress(object->StyleRef()));
    }
    options_.did_gather(element);
    return index;
  }

  void AddGeometry(const LayoutObject& object, uint32_t index) {
    ace::Record& record = facts_.records[index];
    record.bounds = geometry_.Bounds(object);
    const auto order = geometry_.OrderOf(object).value_or(
        AceGeometry::PaintOrder{record.paint_order, record.paint_order});
    record.paint_order = order.content;
    const auto* box = DynamicTo<LayoutBox>(object);
    std::optional<gfx::RectF> clip = ClipPathBounds(object);
    if (box && box->HasClip()) {
      clip = gfx::RectF(box->ClipRect(PhysicalOffset()));
    }
    if (clip) {
      facts_.clips.push_back({index, geometry_.Map(object, *clip)});
    }
    if (!box || box->PhysicalFragmentCount() > 1) {
      return;
    }
    if (box->ShouldClipOverflowAlongEitherAxis() && box->SlowFirstChild()) {
      facts_.ports.push_back(geometry_.Port(*box));
      facts_.ports.back().node = index;
    }
    // These paint less than their box: between cells, under a legend, or as the
    // theme likes.
    const bool has_gaps = box->IsTableRow() || box->IsTableSection() ||
                          box->IsLayoutTableCol() || box->IsFieldset() ||
                          box->StyleRef().HasEffectiveAppearance();
    if (box->HasBoxDecorationBackground() && !has_gaps &&
        box->ResolveColor(GetCSSPropertyBackgroundColor()).IsOpaque()) {
      const gfx::RectF painted(
          box->PhysicalBackgroundRect(kBackgroundKnownOpaqueRect));
      facts_.backgrounds.push_back(
          {index, geometry_.Map(*box, painted), order.background});
    }
  }

  void AddAttributes(Element& element) {
    for (const Attribute& attribute : element.AttributesWithoutUpdate()) {
      AddAttribute(attribute.GetName(), attribute.Value());
    }
    // A custom element's default role and states. The core takes the first of
    // two.
    if (const ElementInternals* internals = element.GetElementInternals()) {
      for (const auto& [name, value] : internals->GetAttributes()) {
        AddAttribute(name, value);
      }
    }
    if (options_.include_links && element.IsLink()) {
      AddOwnAttribute(":href", element.HrefURL().GetString());
    }
    if (element.InlineStyle() && element.HasTagName(html_names::kSpanTag) &&
        IsEditable(element)) {
      AddOwnAttribute(":style", element.InlineStyle()->AsText());
    }
  }

  void AddAttribute(const QualifiedName& name, const AtomicString& value) {
    const auto [known, is_new] = relevant_.try_emplace(name.LocalName().Impl());
    if (is_new) {
      known->second =
          ace::IsRelevantAttribute(ace::Bytes(name.LocalName().Utf8()));
    }
    if (!known->second || value.IsNull()) {
      return;
    }
    const ace::Span stored =
        name == html_names::kValueAttr
            ? facts_.strings.Add(value, facts_.limits.node_text)
            : facts_.strings.Intern(value, kLongestAttribute);
    facts_.attributes.push_back(
        {facts_.strings.Intern(name.LocalName(), kLongestAttribute), stored});
  }

  void AddOwnAttribute(std::string_view name, const String& value) {
    if (!value.empty()) {
      facts_.attributes.push_back(
          {facts_.strings.AddLiteral(name),
           facts_.strings.Add(value, kLongestAttribute)});
    }
  }

  void AddText(Text& text, uint32_t parent, bool is_skipped) {
    const LayoutText* object = is_skipped ? nullptr : text.GetLayoutObject();
    const DOMNodeId key = text.ContainsOnlyWhitespaceOrEmpty()
                              ? kInvalidDOMNodeId
                              : text.GetDomNodeId();
    if (const LayoutText* first_letter = FirstLetterOf(object)) {
      AddTextRecord(parent, key, first_letter, first_letter->TransformedText());
    }
    AddTextRecord(parent, key, object,
                  object ? object->TransformedText() : text.data());
  }

  void AddTextRecord(uint32_t parent,
                     DOMNodeId key,
                     const LayoutText* object,
                     const String& characters) {
    ace::Record& record = AddRecord(parent, key);
    AceFlags flags;
    flags.Set(Flag::Text);
    if (object) {
      flags.AddText(*object);
    }
    if (object && key != kInvalidDOMNodeId) {
      record.bounds = geometry_.Bounds(*object);
    }
    record.flags = flags.bits();
    if (object && key != kInvalidDOMNodeId) {
      AceAddInk(*object, record);
    }
    record.text = AddCharacters(characters);
  }

  void AddPseudo(Element& element, PseudoId id, uint32_t parent) {
    PseudoElement* pseudo = element.GetPseudoElement(id);
    const LayoutObject* object = pseudo ? pseudo->GetLayoutObject() : nullptr;
    if (!object) {
      return;
    }
    // Its local name is its selector, such as "::before".
    const uint32_t index = AddElement(*pseudo, parent, /*is_skipped=*/false);
    if (const String alt = AlternativeText(object->StyleRef()); !alt.IsNull()) {
      facts_.attributes.push_back({facts_.strings.AddLiteral(":alt"),
                                   facts_.strings.Add(alt, kLongestAttribute)});
    }
    // Under `content-visibility: hidden` its text has stale lines, or none.
    if (object->ChildLayoutBlockedByDisplayLock()) {
      return;
    }
    for (const LayoutObject* inner = object->NextInPreOrder(object); inner;
         inner = inner->NextInPreOrder(object)) {
      if (const auto* text = DynamicTo<LayoutText>(inner)) {
        AddTextRecord(index, facts_.records[index].key, text,
                      text->TransformedText());
      }
    }
    EndSubtree(index);
  }

  ace::Record& AddRecord(uint32_t parent, DOMNodeId key) {
    ace::Record record = {};
    record.key = static_cast<uint32_t>(key);
    record.parent = parent;
    record.paint_order =
        facts_.records.empty() ? 0 : facts_.records[parent].paint_order;
    record.first_attribute = static_cast<uint32_t>(facts_.attributes.size());
    facts_.ends.push_back(static_cast<uint32_t>(facts_.records.size() + 1));
    return facts_.records.emplace_back(record);
  }

  // One more than the limit shows the core that it must say `truncated`.
  ace::Span AddCharacters(const String& characters) {
    return facts_.strings.Add(characters, facts_.limits.node_text + 1);
  }

  bool IsLooseChooserInput(const Element* element) const {
    return element && element == options_.chooser_input &&
           !element->GetLayoutObject();
  }

  Document& document_;
  const AceSceneOptions& options_;
  const Element* const focused_;
  AceFacts& facts_;
  AceGeometry geometry_;
  absl::flat_hash_map<const void*, bool> relevant_;
  // By the earlier facts' paint order.
  std::vector<uint32_t> new_orders_;
};

}  // namespace

Element* AceFocusedElement(const Document& document) {
  Element* focused = document.FocusedElement();
  return focused && focused->IsInUserAgentShadowRoot()
             ? focused->OwnerShadowHost()
             : focused;
}

Element* AceShownFocus(const Document& document) {
  return document.GetPage()->GetFocusController().FocusedOrMainFrame() ==
                 document.GetFrame()
             ? AceFocusedElement(document)
             : nullptr;
}

ace::Caret AceCaretOf(Document& document) {
  const Element* focused = AceFocusedElement(document);
  if (const TextControlElement* field = ToTextControlOrNull(focused)) {
    const unsigned start = field->selectionStart(), end = field->selectionEnd();
    const uint32_t key = const_cast<Element*>(focused)->GetDomNodeId();
    return {true, start != end, {key, start, key, end}};
  }
  const SelectionInDOMTree& selection =
      document.GetFrame()->Selection().GetSelectionInDOMTree();
  const bool is_in_editor = focused && IsEditable(*focused);
  if (selection.IsNone() || (!selection.IsRange() && !is_in_editor) ||
      selection.Anchor().AnchorNode()->IsInUserAgentShadowRoot()) {
    return {};
  }
  const auto key = [](const Position& end) -> uint32_t {
    return end.AnchorNode()->GetDomNodeId();
  };
  const auto offset = [](const Position& end) -> uint32_t {
    return end.ComputeEditingOffset();
  };
  return {true,
          selection.IsRange(),
          {key(selection.Anchor()), offset(selection.Anchor()),
           key(selection.Focus()), offset(selection.Focus())}};
}

String AceValueOf(HTMLFormControlElement& control) {
  const auto* input = DynamicTo<HTMLInputElement>(control);
  if (input && input->files()) {
    return FileNames(*input);
  }
  if (const TextControlElement* field = ToTextControlOrNull(control)) {
    return field->Value();
  }
  return input ? input->Value() : String();
}

String AceInvalidityOf(HTMLFormControlElement& control) {
  auto* stateful =
      DynamicTo<HTMLFormControlElementWithState>(static_cast<Node&>(control));
  return stateful && stateful->MatchesUserInvalidPseudo()
             ? control.validationMessage()
             : String();
}

void AceWithLayout(Document& document, base::FunctionRef<void(bool)> read) {
  if (!document.IsActive()) {
    return;
  }
  // Lays out `content-visibility: auto` off screen too, around this frame and
  // in it.
  std::vector<DisplayLockDocumentState::ScopedForceActivatableDisplayLocks>
      forced;
  for (auto* frame = document.GetFrame(); frame;
       frame = DynamicTo<LocalFrame>(frame->Tree().Parent())) {
    forced.push_back(frame->GetDocument()
                         ->GetDisplayLockDocumentState()
                         .GetScopedForceActivatableLocks());
  }
  document.View()->UpdateAllLifecyclePhasesExceptPaint(
      DocumentUpdateReason::kInspector);
  const bool is_walked =
      document.Lifecycle().GetState() >= DocumentLifecycle::kPrePaintClean;
  // A frame that is not displayed, or whose rendering is blocked, is left
  // behind by that.
  document.UpdateStyleAndLayout(DocumentUpdateReason::kInspector);
  // Layout can dispose of a plugin, whose script may detach the frame. It does
  // nothing while a debugger postpones it, and dirty lines must not be read.
  if (!document.IsActive() ||
      (document.Lifecycle().LifecyclePostponed() &&
       document.Lifecycle().GetState() < DocumentLifecycle::kLayoutClean)) {
    return;
  }
  read(is_walked);
}

void AceGather(Document& document,
               const AceSceneOptions& options,
               AceFacts& facts) {
  SceneBuilder(document, options, facts).Build();
}

}  // namespace blink
