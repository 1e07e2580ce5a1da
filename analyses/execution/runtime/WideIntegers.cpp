#include "execution/runtime/WideIntegers.h"

#include "execution/runtime/Budget.h"

#include "llvm/ADT/DenseMap.h"

#include <utility>

namespace slicewise::execution {

static constexpr uint64_t internedBit = uint64_t{1} << 63;

namespace {
struct WideIntegerTable {
  std::vector<llvm::APInt> values;
  llvm::DenseMap<llvm::APInt, uint64_t> numbers;
  /// The budget that has last paid for each value.
  std::vector<uint64_t> payers;
};
} // namespace

static WideIntegerTable &wideIntegerTable() {
  static WideIntegerTable table;
  return table;
}

llvm::APInt lookUpWideInteger(uint64_t number, unsigned width) {
  return number & internedBit ? wideIntegerTable().values[number & ~internedBit]
                              : llvm::APInt(width, number);
}

uint64_t internWideInteger(const llvm::APInt &value) {
  // An entry is so dear that the table cannot outgrow the memory within a
  // budget.
  constexpr int64_t stepsPerEntry = 8000;
  Budget::spend(int64_t{100} * value.getNumWords());
  if (value.isIntN(63))
    return value.getZExtValue();
  WideIntegerTable &table = wideIntegerTable();
  auto [entry, isNew] = table.numbers.try_emplace(value, table.values.size());
  uint64_t number = entry->second;
  if (isNew) {
    table.values.push_back(value);
    table.payers.push_back(UINT64_MAX);
  }
  // Each run pays, so that its steps do not depend on the runs before it.
  if (std::exchange(table.payers[number], Budget::serialNumber()) !=
      Budget::serialNumber())
    Budget::spend(stepsPerEntry);
  return internedBit | number;
}

void forgetWideIntegers() { wideIntegerTable() = WideIntegerTable(); }

} // namespace slicewise::execution
