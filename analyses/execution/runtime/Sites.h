#pragma once

#include "execution/runtime/Cell.h"
#include "execution/runtime/Fault.h"

#include "mlir/Dialect/UB/IR/UBOps.h"

namespace slicewise::execution {

/// What the sites of a program stand for.
class Sites {
public:
  Site add(mlir::Operation *op, std::string_view whyUndefined = {},
           FaultKind kindOfUse = FaultKind::PoisonUse) {
    entries.push_back({op, whyUndefined, kindOfUse});
    return static_cast<Site>(entries.size() - 1);
  }

  /// Makes a site for the load and the store of an atomic update.
  Site addAtomic(mlir::Operation *op) {
    Site site = add(op);
    entries.back().isAtomic = true;
    return site;
  }

  bool isAtomic(Site site) const { return entries[site].isAtomic; }
  mlir::Operation *opAt(Site site) const { return entries[site].op; }
  /// Where an undefined cell comes from.
  FaultNote explain(Cell cell) const {
    const Entry &entry = entries[cell.site()];
    return {entry.op, std::string(entry.whyUndefined),
            /*onlyPoints=*/llvm::isa_and_present<mlir::ub::PoisonOp>(entry.op)};
  }
  /// "unwritten" or "poison"
  std::string describe(Cell cell) const {
    return entries[cell.site()].kindOfUse == FaultKind::PoisonUse ? "poison"
                                                                  : "unwritten";
  }
  /// `use` is like "the condition", and `name` is "%c" or empty.
  [[noreturn]] void failAtUse(Cell cell, const std::string &use,
                              const std::string &name) const {
    throw Fault{entries[cell.site()].kindOfUse,
                use + (name.empty() ? "" : " ") + name + " is " +
                    describe(cell),
                std::nullopt,
                {explain(cell)}};
  }

private:
  struct Entry {
    mlir::Operation *op;
    std::string_view whyUndefined;
    FaultKind kindOfUse;
    bool isAtomic = false;
  };

  std::vector<Entry> entries{{nullptr, "", FaultKind::UninitializedRead}};
};

} // namespace slicewise::execution
