#include "api/SavedArrays.h"

#include "execution/inputs/Npy.h"
#include "execution/translate/Program.h"

using namespace mlir;

namespace slicewise::api {

using namespace execution;

void saveArray(const std::string &name, const Shaped &value, Element element,
               bool widens, SavedArrays &saved) {
  llvm::Expected<std::string> npy = writeNpy(value, element, widens);
  if (!npy) {
    saved.error = name + " cannot be saved: " + llvm::toString(npy.takeError());
    return;
  }
  saved.arrays.push_back({name, SharedBytes::owning(std::move(*npy))});
  int64_t parts = element.isComplexPart() ? 2 : 1;
  IndexSpan shape = IndexSpan(value.sizes).drop_back(parts - 1);
  StorageRef mask;
  int64_t position = 0;
  forEachAddress(value, [&](int64_t address) {
    if (Cell cell = value.get(address); !cell.isDefined()) {
      if (!mask)
        mask = Storage::makeReadOnly(productOf(shape), 1, 0);
      mask->setBits(position / parts, cell.isPoison() ? 2 : 1);
    }
    ++position;
  });
  if (mask)
    saveArray(NamedArray::maskOf(name), Shaped::over(mask, shape),
              Element(IntegerType::get(element.type().getContext(), 8)), widens,
              saved);
}

void saveInput(const Input &input, const Program &program, bool widens,
               SavedArrays &saved) {
  Memory memory(program.sites);
  ArrayRef<Type> types = program.entryOp().getArgumentTypes();
  for (auto [number, value] : llvm::enumerate(makeArguments(
           input, types, llvm::SmallBitVector(types.size(), true), memory)))
    saveArray("arg" + std::to_string(number), value, Element(types[number]),
              widens, saved);
}

} // namespace slicewise::api
