#ifndef ACE_BLINK_ACE_RENDERER_ACE_STEPS_H_
#define ACE_BLINK_ACE_RENDERER_ACE_STEPS_H_

#include "third_party/blink/renderer/platform/wtf/text/wtf_string.h"
#include "ui/gfx/geometry/point_f.h"

namespace blink {

class AceWatch;
class Document;

// Carries out the watch's plan through Blink's own input and editing code, so
// that every event is trusted. `point` is where `AceAim` found the target.
// Returns the refusal of the step that failed, if one did.
String AcePerformSteps(Document& document,
                       const AceWatch& watch,
                       const gfx::PointF& point);

}  // namespace blink

#endif  // ACE_BLINK_ACE_RENDERER_ACE_STEPS_H_
