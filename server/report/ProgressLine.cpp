#include "report/ProgressLine.h"

#include "llvm/Support/raw_ostream.h"

#include <algorithm>
#include <utility>

namespace slicewise {

static constexpr std::string_view eraseLine = "\r\033[K";

void ProgressLine::show(double share, const std::string &label) {
  if (Clock::now() < nextUpdate)
    return;
  nextUpdate = Clock::now() + std::chrono::milliseconds(100);
  if (!llvm::errs().is_displayed())
    return;
  constexpr int width = 20;
  int filled = std::clamp(static_cast<int>(share * width), 0, width);
  llvm::errs() << std::string(eraseLine) + "[" + std::string(filled, '#') +
                      std::string(width - filled, ' ') + "] " + label;
  isShown = true;
}

void ProgressLine::clear() {
  if (std::exchange(isShown, false))
    llvm::errs() << eraseLine;
}

} // namespace slicewise
