#include "api/RunnableCalls.h"

#include "parse/OpNames.h"
#include "support/Limits.h"

using namespace mlir;

namespace slicewise::api {

using namespace parse;

RunnableCalls::RunnableCalls(const RunnableText &text) {
  DenseMap<Operation *, const Function *> byOp;
  for (const Function &function : text.functions)
    byOp[function.op] = &function;
  execution::Symbols symbols;
  for (const Function &caller : text.functions) {
    Node &node = nodes[&caller];
    caller.op->walk([&](Operation *op) {
      if (const Function *callee = byOp.lookup(symbols.calleeOf(op))) {
        node.callees.push_back(callee);
        nodes[callee].callers.push_back(&caller);
      } else if (isa<CallOpInterface, memref::GetGlobalOp, vector::PrintOp>(
                     op) ||
                 !isCoreDialect(op->getName().getDialectNamespace())) {
        node.actsOnlyByCalls = false;
      }
    });
  }
  findHeights();
}

void RunnableCalls::findHeights() {
  DenseMap<const Function *, size_t> doneCallees;
  std::vector<const Function *> done;
  for (const auto &[function, node] : nodes)
    if (node.callees.empty())
      done.push_back(function);
  for (size_t next = 0; next < done.size(); ++next) {
    Node &node = nodes[done[next]];
    for (const Function *callee : node.callees)
      node.height = std::max(node.height, nodes[callee].height + 1);
    for (const Function *caller : node.callers)
      if (++doneCallees[caller] == nodes[caller].callees.size())
        done.push_back(caller);
  }
}

bool RunnableCalls::isInLongChain(const Function &function) const {
  const Node &node = nodes.at(&function);
  return !node.callers.empty() && node.height > limits::maxShortCallChain;
}

std::vector<const RunnableText::Function *>
RunnableCalls::publicCallersOf(const Function &function) const {
  llvm::SetVector<const Function *> reached;
  reached.insert(&function);
  std::vector<const Function *> found;
  for (size_t next = 0; next < reached.size(); ++next)
    if (reached[next]->isPublic())
      found.push_back(reached[next]);
    else
      reached.insert_range(nodes.at(reached[next]).callers);
  return found;
}

} // namespace slicewise::api
