#include "api/Expectations.h"

#include "execution/compare/WrongElements.h"
#include "execution/inputs/Npy.h"
#include "execution/runtime/Data.h"
#include "support/Plural.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "llvm/Support/Format.h"

using namespace mlir;

namespace slicewise::api {

using namespace execution;

namespace {

class ExpectationChecker {
public:
  ExpectationChecker(ArrayRef<RunOutput> outputs, const FloatRule &rule,
                     rules::Progress &progress, RunResult &result)
      : outputs(outputs), rule(rule), progress(progress), result(result) {}

  llvm::Error checkNext(const ExpectedFile &file) {
    auto isListed = [](const RunOutput &output) {
      return output.isChanged && !output.key.empty();
    };
    const RunOutput *output =
        std::find_if(outputs.begin() + next, outputs.end(), isListed);
    if (output == outputs.end())
      return llvm::createStringError(
          "there is nothing left to hold against " + file.path +
          ": the function has " +
          countOf(llvm::count_if(outputs, isListed), "output"));
    next = output - outputs.begin() + 1;
    return check(*output, file.path, file.arrays.front(), nullptr);
  }

  llvm::Error checkAll(const ExpectedFile &file) {
    std::map<std::string, const NamedArray *> arrays;
    for (const NamedArray &array : file.arrays) {
      // NumPy gives these names to arrays that were saved without one.
      StringRef name = array.name;
      arrays[name.consume_front("arr_") ? "result" + name.str() : array.name] =
          &array;
    }
    auto take = [&](const std::string &key) {
      auto node = arrays.extract(key);
      return node ? node.mapped() : nullptr;
    };
    std::string names = llvm::join(
        llvm::map_range(file.arrays, std::mem_fn(&NamedArray::name)), ", ");
    size_t earlierCount = result.expectedCount;
    for (const RunOutput &output : outputs) {
      if (output.key.empty())
        continue;
      const NamedArray *array = take(output.key);
      if (!array && output.isResult)
        return llvm::createStringError(file.path + " has no " + output.key +
                                       "; it has " + names);
      if (!array && output.isChanged)
        result.remarks.push_back(output.name + " was not checked, since " +
                                 file.path + " has no " + output.key);
      if (array)
        if (llvm::Error error =
                check(output, array->name + " of " + file.path, *array,
                      take(NamedArray::maskOf(output.key))))
          return error;
    }
    // One file may hold the input too.
    for (const auto &[key, array] : arrays)
      if (!StringRef(key).starts_with("arg"))
        return llvm::createStringError(file.path + " has " + array->name +
                                       ", and the function has no such output");
    if (result.expectedCount == earlierCount)
      return llvm::createStringError(file.path +
                                     " has no output of the function");
    return llvm::Error::success();
  }

private:
  static llvm::Expected<Shaped> read(const NamedArray &array, Type element,
                                     const std::string &source,
                                     const std::string &owner) {
    llvm::Expected<DenseResourceElementsAttr> elements =
        readNpy(array.npy.view, element, owner);
    if (!elements)
      return llvm::createStringError("cannot use " + source + ": " +
                                     llvm::toString(elements.takeError()));
    return valueOf(*elements, 0);
  }

  llvm::Error check(const RunOutput &output, const std::string &source,
                    const NamedArray &array, const NamedArray *mask) {
    ++progress.steps;
    Element element(output.type);
    int64_t parts = element.isComplexPart() ? 2 : 1;
    Shaped expected;
    if (llvm::Error error =
            read(array,
                 parts == 2 ? ComplexType::get(element.type()) : element.type(),
                 source, output.name)
                .moveInto(expected))
      return error;
    ++result.expectedCount;
    auto shapeOf = [&](const Shaped &value) {
      return IndexSpan(value.sizes).drop_back(parts - 1);
    };
    if (expected.sizes != output.value.sizes) {
      result.unexpected.push_back(
          {llvm::formatv("{0} has the shape {1}, and {2} has {3}", output.name,
                         spellShape(shapeOf(output.value)), source,
                         spellShape(shapeOf(expected)))});
      return llvm::Error::success();
    }
    Shaped isWrong = findWrongElements({.element = element,
                                        .sizes = expected.sizes,
                                        .values = {expected, output.value}},
                                       rule);
    if (mask) {
      Shaped isOpen;
      if (llvm::Error error =
              read(*mask, IntegerType::get(element.type().getContext(), 8),
                   mask->name, "a mask")
                  .moveInto(isOpen))
        return error;
      if (isOpen.sizes != isWrong.sizes)
        return llvm::createStringError(mask->name +
                                       " does not have the shape of " + source);
      for (int64_t position = 0; position < isWrong.storage->size; ++position)
        if (isOpen.storage->bitsAt(position))
          isWrong.storage->setBits(position, 0);
    }
    describe(output, source, expected, isWrong);
    return llvm::Error::success();
  }

  void describe(const RunOutput &output, const std::string &source,
                const Shaped &expected, const Shaped &isWrong) {
    ArrayRef<std::byte> marks = isWrong.storage->bytes();
    const std::byte *first = llvm::find(marks, std::byte{1});
    if (first == marks.end())
      return;
    Element element(output.type);
    SmallVector<int64_t> at =
        delinearize(first - marks.begin(), isWrong.strides);
    auto spell = [&](const Shaped &whole) {
      std::vector<std::string> parts;
      forEachAddress(whole.part(at), [&](int64_t address) {
        Cell cell = whole.get(address);
        parts.push_back(cell.isDefined()  ? element.spell(cell.bits)
                        : cell.isPoison() ? "poison"
                                          : "unwritten");
      });
      return parts.size() == 1 ? parts[0] : "(" + llvm::join(parts, ", ") + ")";
    };
    std::string message = llvm::formatv(
        "{0} differs from {1}{2}: it is {3}, and {4} is expected", output.name,
        source, at.empty() ? "" : " at " + spellIndices(at),
        spell(output.value), spell(expected));
    double distance = 0;
    if (element.isFloat())
      forEachAddress(expected, output.value, [&](int64_t left, int64_t right) {
        if (Cell cell = output.value.get(right); cell.isDefined())
          distance = std::fmax(
              distance, std::abs(element.toDouble(cell.bits) -
                                 element.toDouble(expected.get(left).bits)));
      });
    if (distance > 0)
      message += llvm::formatv("; the greatest distance is {0}",
                               llvm::format("%g", distance));
    result.unexpected.push_back({message, describeWrongElements(isWrong)});
  }

  ArrayRef<RunOutput> outputs;
  const FloatRule &rule;
  rules::Progress &progress;
  RunResult &result;
  size_t next = 0;
};

} // namespace

llvm::Error checkExpectations(ArrayRef<RunOutput> outputs,
                              const RunRequest &request,
                              rules::Progress &progress, RunResult &result) {
  ExpectationChecker checker(outputs, request.settings.floats, progress,
                             result);
  for (const ExpectedFile &file : request.expected)
    if (llvm::Error error =
            file.arrays.size() == 1 && file.arrays.front().name.empty()
                ? checker.checkNext(file)
                : checker.checkAll(file))
      return error;
  return llvm::Error::success();
}

} // namespace slicewise::api
