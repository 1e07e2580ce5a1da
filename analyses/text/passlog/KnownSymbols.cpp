#include "text/passlog/KnownSymbols.h"

#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringSet.h"

namespace slicewise::text {

void KnownSymbols::findDuplicateNames(
    llvm::ArrayRef<std::shared_ptr<const Definition>> definitions) {
  llvm::StringSet<> names;
  llvm::StringSet<> paths;
  for (const std::shared_ptr<const Definition> &definition : definitions) {
    if (definition->isOnDevice())
      continue;
    bool hasOwnPath =
        paths.insert(definition->qualifier + definition->name).second;
    if (!names.insert(definition->name).second)
      duplicateNames.try_emplace(definition->name, true).first->second &=
          hasOwnPath;
  }
}

std::optional<std::string> KnownSymbols::keyOf(const std::string &qualifier,
                                               const std::string &name) const {
  auto namesake = duplicateNames.find(name);
  if (namesake == duplicateNames.end())
    return name;
  return namesake->second ? std::optional(qualifier + name) : std::nullopt;
}

KnownSymbol *KnownSymbols::find(llvm::StringRef key) const {
  auto found = symbols.find(key);
  return found == symbols.end() ? nullptr : found->second.get();
}

/// Whether what is known of a symbol is nothing to compare a dump with.
static bool isUnseen(const KnownSymbol &symbol) {
  if (!symbol.latest.definition || symbol.isPresumed)
    return true;
  // The tool's input is spelled differently from its dumps.
  if (symbol.latest.dump->header.title.empty())
    return symbol.followedAt || symbol.module ||
           symbol.definition().holdsKernels();
  return symbol.isGone && !symbol.followedAt;
}

KnownSymbol &KnownSymbols::show(const std::string &key, KnownSymbol *module,
                                DumpedDefinition sighting) {
  const Definition &definition = *sighting.definition;
  std::unique_ptr<KnownSymbol> &entry = symbols[key];
  if (!entry) {
    entry = std::make_unique<KnownSymbol>(
        KnownSymbol{.key = key, .module = module});
    if (module) {
      module->members.push_back(entry.get());
      deviceSymbolsByName[definition.name].push_back(entry.get());
    }
  }
  KnownSymbol &symbol = *entry;
  bool isNew = isUnseen(symbol);
  sighting.previousStage = isNew ? sighting.stage : symbol.latest.stage;
  sighting.hasChanged = !isNew && symbol.definition().hash != definition.hash;
  sighting.containerStage =
      definition.isInContainer ? sighting.stage : symbol.latest.containerStage;
  if (isNew || sighting.hasChanged)
    for (const SymbolUse &use : definition.uses)
      mentioners[use.name].insert(&symbol);
  earlier.symbols[&symbol] = {isNew ? sighting : symbol.latest,
                              symbol.layout.value_or(definition.layout)};
  if (definition.isInContainer) {
    symbol.layout = definition.layout;
    symbol.loneDumps.clear();
  }
  symbol.latest = std::move(sighting);
  symbol.isGone = symbol.isPresumed = false;
  return symbol;
}

void KnownSymbols::show(const std::shared_ptr<const Resource> &resource) {
  std::shared_ptr<const Resource> &known = resources[resource->name];
  earlier.resources.try_emplace(resource->name, known ? known : resource);
  known = resource;
}

void KnownSymbols::remove(KnownSymbol &symbol) {
  earlier.symbols[&symbol] = {symbol.latest, symbol.layout.value_or(nullptr)};
  symbol.isGone = true;
}

std::vector<KnownSymbol *> KnownSymbols::onDevices(llvm::StringRef name) const {
  std::vector<KnownSymbol *> found = deviceSymbolsByName.lookup(name);
  std::erase_if(found, std::mem_fn(&KnownSymbol::isGone));
  return found;
}

std::set<std::string>
KnownSymbols::modulesExpectedToHave(llvm::StringRef name) const {
  std::set<std::string> modules;
  for (const KnownSymbol *user : mentioners.lookup(name))
    for (const SymbolUse &use : user->definition().uses)
      if (!user->isGone && use.name == name && !use.outer.empty())
        modules.insert(use.outer);
  return modules;
}

KnownSymbol *KnownSymbols::resolve(const KnownSymbol &user,
                                   const SymbolUse &use) const {
  const std::string &qualifier =
      (user.module ? *user.module : user).definition().qualifier;
  auto onHost = [&](const std::string &name) {
    return find(keyOf(qualifier, name).value_or(""));
  };
  const KnownSymbol *module =
      use.outer.empty() ? user.module : onHost(use.outer);
  return module && module->definition().holdsKernels()
             ? find(module->key + "::" + use.name)
             : onHost(use.name);
}

std::vector<KnownSymbol *>
KnownSymbols::directUsersOf(const KnownSymbol &symbol) const {
  const std::string &name = symbol.definition().name;
  std::vector<KnownSymbol *> users;
  auto candidates = mentioners.find(name);
  if (candidates == mentioners.end())
    return users;
  for (KnownSymbol *user : candidates->second)
    if (!user->isGone &&
        llvm::any_of(user->definition().uses, [&](const SymbolUse &use) {
          return use.name == name && resolve(*user, use) == &symbol;
        }))
      users.push_back(user);
  return users;
}

llvm::SetVector<KnownSymbol *>
KnownSymbols::usersOf(KnownSymbol &symbol) const {
  llvm::SetVector<KnownSymbol *> users;
  users.insert(&symbol);
  for (size_t next = 0; next < users.size(); ++next)
    users.insert_range(directUsersOf(*users[next]));
  users.remove(&symbol);
  return users;
}

bool KnownSymbols::isReached(KnownSymbol &function) const {
  // Functions that only call one another are a part of nothing else.
  return function.module &&
         llvm::any_of(usersOf(function), [&](const KnownSymbol *user) {
           return user->definition().hasBody &&
                  (!user->module || directUsersOf(*user).empty());
         });
}

const DumpedDefinition &KnownSymbols::sightingOf(const KnownSymbol &symbol,
                                                 Moment moment) const {
  auto replaced = earlier.symbols.find(&symbol);
  return moment == Moment::BeforeDump && replaced != earlier.symbols.end()
             ? replaced->second.sighting
             : symbol.latest;
}

FunctionVersion KnownSymbols::versionOf(const KnownSymbol &function,
                                        Moment moment) const {
  size_t containerStage = sightingOf(function, moment).containerStage;
  auto exists = [&](const KnownSymbol *symbol) {
    if (symbol && symbol->module)
      return !symbol->isGone ||
             (moment == Moment::BeforeDump && earlier.symbols.contains(symbol));
    // A symbol that was missing when the function's container was last dumped
    // no longer exists.
    return symbol && sightingOf(*symbol, moment).stage >= containerStage;
  };
  FunctionVersion version;
  llvm::SmallSetVector<const KnownSymbol *, 8> reached;
  reached.insert(&function);
  for (size_t next = 0; next < reached.size(); ++next) {
    const KnownSymbol &user = *reached[next];
    version.parts.push_back(sightingOf(user, moment));
    if (user.module)
      reached.insert(user.module);
    for (const SymbolUse &use : version.parts.back().definition->uses) {
      if (const KnownSymbol *used = resolve(user, use); exists(used)) {
        reached.insert(used);
      } else if (!use.outer.empty()) {
        const KnownSymbol *module = resolve(user, {"", use.outer});
        version.lacksNestedSymbol |= !module || module->isPresumed;
      }
    }
  }
  completeVersion(function, moment, version);
  return version;
}

/// Adds the layout, the resources and the fingerprint.
void KnownSymbols::completeVersion(const KnownSymbol &function, Moment moment,
                                   FunctionVersion &version) const {
  bool isBefore = moment == Moment::BeforeDump;
  const KnownSymbol &outermost = function.module ? *function.module : function;
  auto replaced = earlier.symbols.find(&outermost);
  version.layout = isBefore && replaced != earlier.symbols.end()
                       ? replaced->second.layout
                       : outermost.layout.value_or(nullptr);
  llvm::hash_code hash = llvm::hash_value(
      llvm::StringRef(version.layout ? version.layout->attributes : ""));
  llvm::StringSet<> seen;
  for (const DumpedDefinition &part : version.parts) {
    hash = llvm::hash_combine(hash, part.definition->hash);
    for (const std::string &name : part.definition->resources) {
      std::shared_ptr<const Resource> resource =
          (isBefore && earlier.resources.contains(name) ? earlier.resources
                                                        : resources)
              .lookup(name);
      if (resource && seen.insert(name).second) {
        hash = llvm::hash_combine(hash, resource->hash);
        version.resources.push_back(std::move(resource));
      }
    }
  }
  version.fingerprint = hash;
}

} // namespace slicewise::text
