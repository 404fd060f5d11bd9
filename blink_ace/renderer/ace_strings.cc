#include "ace/blink_ace/renderer/ace_strings.h"

namespace blink {

AceStrings::AceStrings() = default;
AceStrings::~AceStrings() = default;

}  // namespace blink
