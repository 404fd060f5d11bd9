#include "ace/blink_ace/renderer/ace_flags.h"

#include <algorithm>
#include <initializer_list>

#include "third_party/blink/renderer/core/animation/css/css_transition.h"
#include "third_party/blink/renderer/core/animation/element_animations.h"
#include "third_party/blink/renderer/core/dom/element.h"
#include "third_party/blink/renderer/core/editing/editing_utilities.h"
#include "third_party/blink/renderer/core/event_type_names.h"
#include "third_party/blink/renderer/core/html/forms/html_input_element.h"
#include "third_party/blink/renderer/core/html/forms/html_opt_group_element.h"
#include "third_party/blink/renderer/core/html/forms/html_option_element.h"
#include "third_party/blink/renderer/core/html/html_dialog_element.h"
#include "third_party/blink/renderer/core/layout/layout_box.h"
#include "third_party/blink/renderer/core/layout/layout_text.h"
#include "third_party/blink/renderer/core/paint/paint_layer.h"
#include "third_party/blink/renderer/core/style/computed_style.h"

namespace blink {

using ace::Flag;

namespace {

bool ListensTo(const Element& element,
               std::initializer_list<const AtomicString*> types) {
  return std::ranges::any_of(types, [&](const AtomicString* type) {
    return element.HasJSBasedEventListeners(*type);
  });
}

// An element has no style under `display: none`, its own or its parent's.
bool IsHiddenInSelect(const Element& element) {
  const auto has_style = [](const Element* some) {
    return some && ComputedStyle::NullifyEnsured(some->GetComputedStyle());
  };
  return !has_style(&element) && has_style(element.parentElement());
}

// Whether `animation` is running, and can do more than change a colour.
bool IsMoving(const Animation& animation) {
  if (!animation.Playing()) {
    return false;
  }
  const auto* transition = DynamicTo<CSSTransition>(animation);
  return !transition || !(transition->transitionProperty().ends_with("color") ||
                          transition->transitionProperty().ends_with("shadow"));
}

bool IsAnimating(const Element& element) {
  if (ElementAnimations* animations = element.GetElementAnimations()) {
    for (const auto& entry : animations->Animations()) {
      if (IsMoving(*entry.key)) {
        return true;
      }
    }
  }
  return false;
}

bool IsSkewed(const LayoutObject& object) {
  const gfx::Transform* transform =
      object.HasLayer() ? To<LayoutBoxModelObject>(object).Layer()->Transform()
                        : nullptr;
  return transform && !transform->IsPositiveScaleOrTranslation();
}

}  // namespace

void AceFlags::AddText(const LayoutText& text) {
  const ComputedStyle& style = text.StyleRef();
  Set(Flag::Rendered);
  Set(Flag::Invisible, style.Visibility() != EVisibility::kVisible);
  Set(Flag::Struck, EnumHasFlags(style.TextDecorationsInEffect(),
                                 TextDecorationLine::kLineThrough));
  Set(Flag::KeepsSpaces, style.ShouldPreserveWhiteSpaces());
  Set(Flag::KeepsBreaks, style.ShouldPreserveBreaks());
  Set(Flag::Inert, style.IsInert());
}

void AceFlags::AddListeners(const Element& element) {
  if (element.HasEventListeners()) {
    using namespace event_type_names;
    Set(Flag::Listener, ListensTo(element, {&kClick, &kMousedown, &kMouseup,
                                            &kPointerdown, &kPointerup}));
    Set(Flag::WheelListener, ListensTo(element, {&kWheel, &kMousewheel}));
    Set(Flag::DropListener, ListensTo(element, {&kDrop}));
  }
}

void AceFlags::AddAnimation(const Element& element) {
  Set(Flag::Animating, IsAnimating(element));
}

void AceFlags::AddState(Element& element) {
  Set(Flag::Foreign, !element.IsHTMLElement());
  Set(Flag::Disabled, element.IsDisabledFormControl());
  if (const auto* input = DynamicTo<HTMLInputElement>(element)) {
    Set(Flag::Checked, input->Checked());
    Set(Flag::Indeterminate, input->indeterminate());
    Set(Flag::Masked, input->HasBeenPasswordField());
  } else if (const auto* option = DynamicTo<HTMLOptionElement>(element)) {
    Set(Flag::Checked, option->Selected());
    Set(Flag::Invisible, IsHiddenInSelect(element));
  } else if (IsA<HTMLOptGroupElement>(element)) {
    Set(Flag::Invisible, IsHiddenInSelect(element));
  } else if (const auto* dialog = DynamicTo<HTMLDialogElement>(element)) {
    Set(Flag::Modal, dialog->IsModal());
  }
}

void AceFlags::AddStyle(Element& element, const ComputedStyle& style) {
  Set(Flag::Invisible, style.Visibility() != EVisibility::kVisible);
  const ECursor cursor = style.Cursor();
  Set(Flag::Pointer, cursor == ECursor::kPointer);
  Set(Flag::GrabCursor,
      cursor == ECursor::kGrab || cursor == ECursor::kGrabbing ||
          cursor == ECursor::kMove || cursor == ECursor::kAllScroll);
  Set(Flag::CrossCursor, cursor == ECursor::kCrosshair);
  Set(Flag::TextCursor, cursor == ECursor::kText);
  Set(Flag::NoPointer, style.UsedPointerEvents() == EPointerEvents::kNone);
  Set(Flag::Inert, style.IsInert());
  Set(Flag::Editable, style.UsedUserModify() != EUserModify::kReadOnly &&
                          !element.IsPseudoElement());
  Set(Flag::Masked, style.TextSecurity() != ETextSecurity::kNone);
  AddAnimation(element);
  Set(Flag::TopLayer,
      element.IsInTopLayer() || element.GetPseudoId() == kPseudoIdBackdrop);
}

void AceFlags::AddBox(const LayoutObject& object) {
  const ComputedStyle& style = object.StyleRef();
  Set(Flag::Rendered);
  Set(Flag::Block, !object.IsInline());
  Set(Flag::Floating, object.IsFloating());
  Set(Flag::Fixed, object.IsFixedPositioned());
  Set(Flag::Absolute, object.IsAbsolutePositioned());
  Set(Flag::Sticky, object.IsStickyPositioned());
  Set(Flag::ContainsAbsolute, object.CanContainAbsolutePositionObjects());
  Set(Flag::ContainsFixed, object.CanContainFixedPositionObjects());
  if (object.HasLayer() || object.IsSVGChild()) {
    Set(Flag::Veiled,
        object.IsSVGChild() || style.HasOpacity() || style.HasBlendMode() ||
            style.HasFilterInducingProperty() || object.HasMask() ||
            object.HasClipPath() || object.HasTransform());
    Set(Flag::Skewed, IsSkewed(object));
  }
  if (const auto* box = DynamicTo<LayoutBox>(object)) {
    const bool is_item = box->IsFlexItem() || box->IsGridItem();
    const bool is_reversed =
        box->IsFlexibleBox() && (style.ResolvedIsReverseFlexDirection() ||
                                 style.ResolvedIsFlexWrapReverse());
    Set(Flag::Atomic, is_item || box->IsInline());
    Set(Flag::Reordered, is_reversed || (is_item && style.Order() != 0));
    Set(Flag::Rounded, style.HasBorderRadius() || style.HasBorderShape());
  }
}

}  // namespace blink
