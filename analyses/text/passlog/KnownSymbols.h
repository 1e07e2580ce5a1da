#pragma once

#include "text/passlog/FunctionVersion.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringMap.h"

#include <set>

namespace slicewise::text {

/// What is known of one symbol of a log.
struct KnownSymbol {
  const Definition &definition() const { return *latest.definition; }

  /// This is the symbol's name, qualified by its `gpu.module`, or else by its
  /// containers if another symbol has the same name.
  std::string key;
  DumpedDefinition latest;
  /// The `gpu.module` that it is in, or null.
  KnownSymbol *module = nullptr;
  /// For a `gpu.module`, the symbols that it has ever had.
  std::vector<KnownSymbol *> members;
  /// Whether it is a `gpu.module` that no dump has shown, made up for a kernel
  /// that was dumped alone.
  bool isPresumed = false;
  /// Whether the last dump of its container lacks it.
  bool isGone = false;
  /// The layout of its module. It is unset until a dump shows that module.
  std::optional<std::shared_ptr<const DataLayout>> layout;
  /// How many dumps of each title have shown it alone since its container was
  /// dumped. They are counted only if it may have a namesake.
  llvm::StringMap<unsigned> loneDumps;

  /// For a function that is followed, the stage of its last version.
  std::optional<size_t> followedAt;
  /// See `FunctionVersion::typed`.
  std::shared_ptr<const FunctionVersion> typed;
};

/// Holds the latest text of each symbol, and resolves the references between
/// them. Until `endDump`, it also has the state from before the current dump.
class KnownSymbols {
public:
  enum class Moment : std::uint8_t { BeforeDump, AfterDump };

  /// Records each name that several symbols of the host share, and whether the
  /// names of their containers tell them apart.
  void findDuplicateNames(
      llvm::ArrayRef<std::shared_ptr<const Definition>> definitions);
  bool isDuplicate(llvm::StringRef name) const {
    return duplicateNames.contains(name);
  }
  /// Returns the key of a symbol outside a `gpu.module`, or nothing if it
  /// cannot be told from another.
  std::optional<std::string> keyOf(const std::string &qualifier,
                                   const std::string &name) const;

  /// Records that the current dump shows a symbol, which is in `module` if that
  /// is not null. A new symbol is taken to have existed before the dump too, so
  /// that a callee's first appearance is no change of its callers.
  KnownSymbol &show(const std::string &key, KnownSymbol *module,
                    DumpedDefinition sighting);
  /// Records that the current dump lacks a symbol.
  void remove(KnownSymbol &symbol);
  void endDump() { earlier = Replaced(); }

  KnownSymbol *find(llvm::StringRef key) const;
  auto all() { return llvm::make_second_range(symbols); }
  /// Returns the symbols of this name in GPU modules, unless they are gone.
  std::vector<KnownSymbol *> onDevices(llvm::StringRef name) const;
  /// Returns the names of the modules in which references look for this name.
  std::set<std::string> modulesExpectedToHave(llvm::StringRef name) const;
  /// Returns the symbols that refer to this one, directly or not.
  llvm::SetVector<KnownSymbol *> usersOf(KnownSymbol &symbol) const;
  /// Whether a function in a `gpu.module` is a part of another's versions.
  bool isReached(KnownSymbol &function) const;

  const DumpedDefinition &sightingOf(const KnownSymbol &symbol,
                                     Moment moment) const;
  FunctionVersion versionOf(const KnownSymbol &function, Moment moment) const;

  /// Records the data of a resource that the current dump has.
  void show(const std::shared_ptr<const Resource> &resource);

private:
  struct EarlierState {
    DumpedDefinition sighting;
    std::shared_ptr<const DataLayout> layout;
  };
  /// What the current dump has replaced.
  struct Replaced {
    llvm::DenseMap<const KnownSymbol *, EarlierState> symbols;
    llvm::StringMap<std::shared_ptr<const Resource>> resources;
  };

  KnownSymbol *resolve(const KnownSymbol &user, const SymbolUse &use) const;
  std::vector<KnownSymbol *> directUsersOf(const KnownSymbol &symbol) const;
  void completeVersion(const KnownSymbol &function, Moment moment,
                       FunctionVersion &version) const;

  llvm::StringMap<std::unique_ptr<KnownSymbol>> symbols;
  llvm::StringMap<bool> duplicateNames;
  llvm::StringMap<std::vector<KnownSymbol *>> deviceSymbolsByName;
  /// For each name, the symbols that have ever mentioned it.
  llvm::StringMap<llvm::SetVector<KnownSymbol *>> mentioners;
  llvm::StringMap<std::shared_ptr<const Resource>> resources;
  Replaced earlier;
};

} // namespace slicewise::text
