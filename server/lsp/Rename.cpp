#include "lsp/Rename.h"

#include "units/RenameUnit.h"

namespace slicewise::lsp {

json::Value renameRangeAt(OpenFile &file, const PlaceParams &params) {
  const Resolver &resolver = file.resolver();
  size_t token = resolver.nameAt(file.offsetOf(params));
  return token == Resolver::none ? nullptr
                                 : file.rangeOf(resolver.spanOf(token));
}

void renameAt(OpenFile &file, const PlaceParams &params, const Answer &answer) {
  const Resolver &resolver = file.resolver();
  size_t definition =
      resolver.definitionOf(resolver.nameAt(file.offsetOf(params)));
  if (definition == Resolver::none)
    return answer(
        refusal("there is no name here whose definition is in this file"));
  llvm::Expected<Rename> rename =
      planRename(resolver, definition, params.newName);
  if (!rename)
    return answer(refusal(llvm::toString(rename.takeError())));
  if (rename->edits.empty())
    return answer(file.workspaceEditOf({}));
  auto [unit, edits] = buildRenameUnit(resolver, *rename);
  file.document().ask(
      RenameRequest{std::move(unit), std::move(edits)},
      converting<std::monostate>(
          answer, [&file, edits = std::move(rename->edits)](std::monostate) {
            return file.workspaceEditOf(edits);
          }));
}

} // namespace slicewise::lsp
