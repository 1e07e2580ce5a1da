#include "fixes/rewrite/WindowMemo.h"

using namespace mlir;

namespace slicewise::fixes {

namespace {
/// Hashes all that a window copies of its ops. Values, ops and blocks count by
/// the order in which they first appear.
class WindowHasher {
public:
  void add(Operation *op) {
    members.insert(op);
    mix(op->getName().getAsOpaquePointer(), op->getRawDictionaryAttrs(),
        op->hashProperties(), op->getNumOperands(), op->getNumResults(),
        op->getNumSuccessors(), op->getNumRegions());
    for (Value value : op->getOperands())
      add(value);
    for (Value value : op->getResults())
      add(value);
    for (Block *successor : op->getSuccessors())
      mix(numberOf(successor));
    for (Region &region : op->getRegions()) {
      mix(region.getBlocks().size());
      for (Block &block : region)
        add(block);
    }
  }

  /// A window keeps a result alive if it has other users.
  void addOutsideUses(Operation *producer) {
    for (Value result : producer->getResults())
      mix(llvm::all_of(result.getUsers(), [&](Operation *user) {
        return members.contains(user);
      }));
  }

  llvm::hash_code hash = 0;

private:
  void add(Block &block) {
    mix(numberOf(&block), block.getNumArguments(),
        block.getOperations().size());
    for (Value value : block.getArguments())
      add(value);
    for (Operation &op : block)
      add(&op);
  }
  void add(Value value) {
    mix(numberOf(value.getAsOpaquePointer()), value.getType());
  }
  size_t numberOf(const void *part) {
    return numbers.try_emplace(part, numbers.size()).first->second;
  }
  template <typename... Parts>
  void mix(const Parts &...parts) {
    hash = llvm::hash_combine(hash, parts...);
  }

  llvm::SmallDenseMap<const void *, size_t, 32> numbers;
  llvm::SmallPtrSet<Operation *, 16> members;
};
} // namespace

WindowMemo::Entry &WindowMemo::entryFor(const Scope &scope) {
  WindowHasher hasher;
  for (Operation *member : scope.members())
    hasher.add(member);
  for (Operation *producer : scope.producers)
    hasher.addOutsideUses(producer);
  return entries[hasher.hash];
}

} // namespace slicewise::fixes
