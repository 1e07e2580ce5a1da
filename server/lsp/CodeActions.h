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

/// Gathers the actions for the file's current text. For a client that resolves
/// them, those that take a dry run come without their edits.
void findCodeActions(OpenFile &file, const CodeActionParams &params,
                     Workspace &workspace, Answer done);

/// Adds its edit to such an action.
void resolveCodeAction(OpenFile &file, const ResolveParams &params,
                       const Answer &done);

} // namespace slicewise::lsp
