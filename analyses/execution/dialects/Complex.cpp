#include "execution/dialects/Dialects.h"

namespace slicewise::execution {

void addComplex(OpRegistry &) {}

} // namespace slicewise::execution
