#include "ace/blink_ace/renderer/ace_paint.h"

#include <algorithm>

#include "base/numerics/safe_conversions.h"
#include "third_party/blink/renderer/core/css/properties/longhands.h"
#include "third_party/blink/renderer/core/frame/local_frame.h"
#include "third_party/blink/renderer/core/frame/local_frame_view.h"
#include "third_party/blink/renderer/core/layout/layout_text.h"
#include "third_party/blink/renderer/core/layout/layout_view.h"
#include "third_party/blink/renderer/core/style/computed_style.h"
#include "third_party/blink/renderer/core/style/filter_operation.h"
#include "third_party/blink/renderer/core/style/shadow_list.h"

namespace blink {

namespace {

using ace::Flag;

// A border this wide has room for a word.
constexpr int kThickBorder = 8;
// The core's `FAINT`.
constexpr double kFaint = 0.03;

void Set(ace::Record& record, Flag flag, bool on) {
  record.flags |= on ? static_cast<uint64_t>(flag) : 0;
}

ace::Color ToCore(const Color& color) {
  if (color.IsFullyTransparent()) {
    return {};
  }
  const RGBA32 bits = color.Rgb();
  return {static_cast<uint8_t>(bits >> 16), static_cast<uint8_t>(bits >> 8),
          static_cast<uint8_t>(bits), static_cast<uint8_t>(bits >> 24)};
}

// Gradient text is a background that shows through the glyphs.
bool IsCutOut(const LayoutText& text) {
  for (const LayoutObject* above = text.Parent(); above;
       above = above->Parent()) {
    if (above->StyleRef().BackgroundClip() == EFillBox::kText) {
      return true;
    }
  }
  return false;
}

bool IsPictured(const ComputedStyle& style) {
  const ShadowList* shadows = style.BoxShadow();
  const auto is_inset = [](const ShadowData& shadow) {
    return shadow.Style() == ShadowStyle::kInset;
  };
  return style.HasBackgroundImage() || style.BorderImageSource() ||
         (shadows && std::ranges::any_of(shadows->Shadows(), is_inset)) ||
         std::max<int>({style.BorderLeftWidth(), style.BorderTopWidth(),
                        style.BorderRightWidth(), style.BorderBottomWidth()}) >=
             kThickBorder;
}

bool IsFilteredOut(const ComputedStyle& style) {
  return std::ranges::any_of(style.Filter().Operations(), [](const auto& step) {
    return step->GetType() == FilterOperation::OperationType::kOpacity &&
           To<BasicComponentTransferFilterOperation>(*step).Amount() <= kFaint;
  });
}

}  // namespace

void AceAddInk(const LayoutText& text, ace::Record& record) {
  const ComputedStyle& style = text.StyleRef();
  record.font_size = base::ClampCeil<uint8_t>(style.SpecifiedFontSize());
  if (text.IsSVGChild()) {
    // A drawing's text lies on shapes, so its colour matters only if it has
    // none.
    Set(record, Flag::PlainInk,
        (!style.HasFill() || style.FillOpacity() <= kFaint) &&
            !style.HasStroke() && !style.TextShadow());
    return;
  }
  record.ink = ToCore(text.ResolveColor(GetCSSPropertyWebkitTextFillColor()));
  Set(record, Flag::PlainInk,
      !style.TextShadow() && style.TextStrokeWidth() <= 0 &&
          (record.ink.alpha == 255 || !IsCutOut(text)));
}

void AceAddGround(const LayoutObject& box, ace::Record& record) {
  const ComputedStyle& style = box.StyleRef();
  if (style.HasOpacity() && !style.HasCurrentOpacityAnimation()) {
    record.dimming = base::ClampRound<uint8_t>((1 - style.Opacity()) * 255);
  }
  Set(record, Flag::FilteredOut, style.HasFilter() && IsFilteredOut(style));
  if (box.HasBoxDecorationBackground()) {
    record.ground = ToCore(box.ResolveColor(GetCSSPropertyBackgroundColor()));
    Set(record, Flag::Pictured, IsPictured(style));
  }
}

void AceAddPageGround(const LayoutView& view, ace::Record& record) {
  // An inner frame shows its parent through.
  if (view.GetFrame()->IsOutermostMainFrame()) {
    record.ground = ToCore(view.GetFrameView()->BaseBackgroundColor());
  }
}

}  // namespace blink
