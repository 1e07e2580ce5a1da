#pragma once

#include "text/passlog/KnownSymbols.h"

namespace slicewise::text {

/// A function of a dump, with the part of the dump that a worker needs to check
/// it.
struct FunctionToCheck {
  DumpedDefinition function;
  PlacedUnit unit;
};

/// A function with a body, before and after a dump that shows it or one of its
/// kernels.
struct FunctionChange {
  bool isFirst() const { return before.parts.empty(); }
  bool hasNewText() const { return before.fingerprint != after.fingerprint; }
  /// A kernel's first dump counts as a change too, since it must be checked.
  bool isChange() const { return hasNewText() || !toCheck.empty(); }

  /// Identifies the function among all of the log.
  std::string key;
  /// The function's name, qualified by its containers if another function has
  /// the same name.
  std::string name;
  std::shared_ptr<const Dump> dump;
  /// The two versions differ only by what this dump shows. `before` is empty
  /// when the function first appears.
  FunctionVersion before;
  FunctionVersion after;
  /// If this is a change, the function and the functions on its devices, as far
  /// as the dump shows them.
  std::vector<FunctionToCheck> toCheck;
  /// Whether the function is private and the dump shows a caller, so that a
  /// pass may have specialized it.
  bool mayBeSpecializedToCallers = false;
  /// If the dump has renamed the function, this is its key until then.
  std::string formerKey;
  /// Whether the two sides may be unrelated, since the rename is a guess.
  bool isTentativeRename = false;
  /// Whether a function that the dump shows may have been mixed up with another
  /// of its name, so that the change may not be the work of this dump's pass.
  bool mayMixUpNamesakes = false;
};

/// Keeps the latest text of each symbol while the dumps of a log are added. A
/// function pass dumps only its function, so the other symbols keep their
/// texts. A kernel cannot run without its launch, so a dump of it is a change
/// of each function that launches it, directly or not.
class History {
public:
  struct DumpChanges {
    std::vector<FunctionChange> changes;
    /// The functions that cannot be told from others of the same name.
    std::vector<std::string> ambiguous;
    /// The name of the dump's only function, if it may be any of several in GPU
    /// modules. A later dump of those modules makes up for it.
    std::string unplaced;
    /// The keys of the public functions that their module no longer has.
    std::vector<std::string> gone;
    /// The keys of the functions in GPU modules that were followed on their
    /// own, and now turn out to be parts of others.
    std::vector<std::string> absorbed;
  };

  /// Records a dump, and returns what it changes. A text without a header only
  /// supplies symbols for later dumps to refer to.
  DumpChanges add(const std::shared_ptr<const Dump> &dump, size_t stage);
  /// Whether an unplaced dump may have changed the function or one of its
  /// parts, and no dump has shown that part since.
  bool mayBeOutdated(llvm::StringRef key) const;
  /// Whether a `gpu.module` has a symbol of this name.
  bool isOnDevice(llvm::StringRef name) const {
    return !symbols.onDevices(name).empty();
  }

private:
  class DumpReader;

  KnownSymbols symbols;
  bool hasUnplacedDump = false;
  llvm::StringMap<size_t> ordinals;
  llvm::StringMap<size_t> greatestDepths;
  /// The last dump, its definitions, and whether it is a module.
  std::shared_ptr<const Dump> previous;
  std::vector<std::shared_ptr<const Definition>> definitions;
  bool isModule = false;
};

} // namespace slicewise::text
