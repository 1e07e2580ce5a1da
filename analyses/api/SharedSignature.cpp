#include "api/SharedSignature.h"

#include "execution/compare/RunComparison.h"
#include "execution/translate/Conventions.h"
#include "execution/translate/Signatures.h"

using namespace mlir;

namespace slicewise::api {

using namespace execution;

/// Gives what `Typing::entry` must be for a call with the type, or nothing if
/// no such call is possible.
static std::optional<FunctionType> entryTypeFor(FunctionType type,
                                                FunctionOpInterface function) {
  if (!needsCaller(function) &&
      areCompatible(type, cast<FunctionType>(function.getFunctionType())))
    return FunctionType();
  std::optional<Convention> convention =
      Convention::match(type, function, Symbols());
  return convention ? std::optional(convention->type) : std::nullopt;
}

SharedSignature::SharedSignature(const Function &before, const Function &after,
                                 const Function *typed, const Function *first,
                                 const RunSettings &settings) {
  auto suitsBoth = [&](FunctionType candidate) {
    return candidate && entryTypeFor(candidate, before.op) &&
           entryTypeFor(candidate, after.op);
  };
  auto ownTypeOf = [](const Function *version) {
    return version && !needsCaller(version->op)
               ? cast<FunctionType>(version->op.getFunctionType())
               : nullptr;
  };
  for (const Function *version : {typed, &before, &after})
    if (!type && suitsBoth(ownTypeOf(version)))
      type = ownTypeOf(version);
  if (first && (!type || !entryTypeFor(type, first->op)) &&
      suitsBoth(ownTypeOf(first)))
    type = ownTypeOf(first);
  if (!type && !ownTypeOf(&after))
    if (FunctionType inferred = before.signatureFor(settings);
        suitsBoth(inferred))
      type = inferred;
  if (isa<func::FuncOp>(*before.op) && isa<func::FuncOp>(*after.op))
    return;
  for (const Function *version : {typed, &before, &after})
    if (version)
      for (func::FuncOp declared :
           version->op->getBlock()->getOps<func::FuncOp>())
        if (declared.isExternal())
          externals.try_emplace(declared.getName().str(),
                                declared.getFunctionType(),
                                readOnlyParametersOf(declared));
}

Typing SharedSignature::typingOf(const Function &version) const {
  Typing typing;
  if (type)
    typing.entry = entryTypeFor(type, version.op).value_or(nullptr);
  if (!isa<func::FuncOp>(*version.op))
    typing.externals = externals;
  return typing;
}

} // namespace slicewise::api
