#include "lit/RunLines.h"

#include "support/Lines.h"

namespace slicewise {

bool isLitTest(std::string_view text) {
  for (size_t at = text.find("RUN:"); at != std::string_view::npos;
       at = text.find("RUN:", at + 1))
    if (Span{startOfLine(text, at), at}.of(text).find("//") !=
        std::string_view::npos)
      return true;
  return false;
}

} // namespace slicewise
