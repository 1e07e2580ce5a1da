#pragma once

#include "lsp/Workspace.h"

namespace slicewise::lsp {

inline constexpr llvm::StringLiteral quickFixKind = "quickfix";
inline constexpr llvm::StringLiteral refactorKind = "refactor.rewrite";
inline constexpr llvm::StringLiteral canonicalizeKind =
    "refactor.rewrite.canonicalize";
inline constexpr llvm::StringLiteral fixAllKind = "source.fixAll.slicewise";
inline constexpr llvm::StringLiteral upgradeKind = "source.upgrade.slicewise";
/// What stands for an action where the client takes only commands.
inline constexpr llvm::StringLiteral applyEditCommand = "slicewise.applyEdit";

/// Gathers the actions for the file's current text. `done` gets nothing if the
/// text changes first.
void findCodeActions(OpenFile &file, const CodeActionParams &params,
                     Workspace &workspace, Answer done);

} // namespace slicewise::lsp
