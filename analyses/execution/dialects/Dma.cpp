#include "execution/dialects/Dialects.h"

namespace slicewise::execution {

void addDma(OpRegistry &) {}

} // namespace slicewise::execution
