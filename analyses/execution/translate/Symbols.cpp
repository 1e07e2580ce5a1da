#include "execution/translate/Symbols.h"

using namespace mlir;

namespace slicewise::execution {

static SymbolRefAttr calleeSymbolOf(Operation *op) {
  auto call = dyn_cast<CallOpInterface>(op);
  return call ? dyn_cast<SymbolRefAttr>(call.getCallableForCallee()) : nullptr;
}

StringRef calleeNameOf(Operation *op) {
  SymbolRefAttr symbol = calleeSymbolOf(op);
  return symbol ? symbol.getLeafReference().getValue() : "";
}

FunctionOpInterface Symbols::calleeOf(Operation *call) const {
  SymbolRefAttr symbol = calleeSymbolOf(call);
  return dyn_cast_if_present<FunctionOpInterface>(symbol ? lookUp(call, symbol)
                                                         : nullptr);
}

} // namespace slicewise::execution
