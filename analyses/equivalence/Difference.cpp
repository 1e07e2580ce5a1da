#include "equivalence/Difference.h"

#include "interpreter/Data.h"
#include "interpreter/Layout.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;

namespace slicewise {

using namespace interpreter;

namespace {

/// One thing as each run of a side has it.
using Versions = SmallVector<const Observation *, 3>;
using Channel = std::vector<Observation> Transcript::*;

constexpr Channel channels[] = {&Transcript::printed, &Transcript::calls,
                                &Transcript::foreignOps};

/// Whether no rounding explains the distance.
bool areApart(ArrayRef<Cell> before, ArrayRef<Cell> after, Element element) {
  auto rangeOf = [&](ArrayRef<Cell> cells) {
    double first = element.toDouble(cells[0].bits);
    std::pair range{first, first};
    for (Cell cell : cells.drop_front()) {
      double value = element.toDouble(cell.bits);
      if (std::isnan(value) != std::isnan(first) ||
          std::isinf(value) != std::isinf(first))
        return std::pair(-HUGE_VAL, HUGE_VAL);
      range = {std::min(range.first, value), std::max(range.second, value)};
    }
    return range;
  };
  auto [leastBefore, mostBefore] = rangeOf(before);
  auto [leastAfter, mostAfter] = rangeOf(after);
  if ((std::isinf(leastBefore) && leastBefore != mostBefore) ||
      (std::isinf(leastAfter) && leastAfter != mostAfter))
    return false;
  if (!std::isfinite(leastBefore) || !std::isfinite(leastAfter))
    return leastBefore != leastAfter &&
           !(std::isnan(leastBefore) && std::isnan(leastAfter));
  double noise = 4 * ((mostBefore - leastBefore) + (mostAfter - leastAfter));
  // Functions such as exp may be approximated, and constants folded, in the
  // last third of the digits.
  if (std::trunc(leastBefore) != leastBefore ||
      std::trunc(leastAfter) != leastAfter)
    noise += std::ldexp(
        std::max(std::abs(leastBefore), std::abs(leastAfter)),
        -static_cast<int>(
            2 *
            std::min(APFloat::semanticsPrecision(element.semantics()), 53U) /
            3));
  return std::max(leastAfter - mostBefore, leastBefore - mostAfter) > noise;
}

bool differ(ArrayRef<Cell> before, ArrayRef<Cell> after, Element element) {
  auto isDefined = std::mem_fn(&Cell::isDefined);
  if (!llvm::all_of(before, isDefined))
    return false;
  if (!llvm::all_of(after, isDefined))
    return llvm::none_of(after, isDefined);
  if (element.isFloat())
    return areApart(before, after, element);
  auto isSteady = [](ArrayRef<Cell> cells) {
    return llvm::all_equal(llvm::map_range(
        cells, [](Cell cell) -> uint64_t { return cell.bits; }));
  };
  return isSteady(before) && isSteady(after) && before[0].bits != after[0].bits;
}

class Comparer {
public:
  Comparer(Runs before, Runs after) : before(before), after(after) {}

  std::optional<Difference> run() {
    func::FuncOp function = programOf(before).entryOp();
    for (auto [number, type] : llvm::enumerate(function.getResultTypes()))
      compareEach(
          "result " + std::to_string(number), type,
          [&](const Execution &run) { return run.results[number]; }, number);
    for (BlockArgument argument : function.getArguments())
      compareArgument(argument);
    compareGlobals();
    for (Channel channel : channels)
      compareChannel(channel);
    return found;
  }

private:
  static const Program &programOf(Runs runs) {
    return runs[0]->machine->program;
  }

  /// `result` is its number, if it is one.
  void compareEach(const std::string &subject, Type type,
                   function_ref<Shaped(const Execution &)> valueIn,
                   std::optional<unsigned> result = {}) {
    if (found)
      return;
    SmallVector<Observation, 6> all;
    for (const Execution *run :
         llvm::concat<const Execution *const>(before, after))
      all.push_back({subject, valueIn(*run), Element(type)});
    Versions versions(llvm::make_pointer_range(all));
    compare(ArrayRef(versions).take_front(before.size()),
            ArrayRef(versions).drop_front(before.size()));
    if (!found || !result || isShaped(type))
      return;
    // A scalar does not know its writer.
    for (auto [runs, notes] :
         {std::pair(before, &found->before), std::pair(after, &found->after)}) {
      Operation *writer =
          runs[0]->returnOp->getOperand(*result).getDefiningOp();
      if (runs[0]->results[*result].at({}).isDefined())
        *notes = {{writer ? writer : runs[0]->returnOp, "it comes from here"}};
    }
  }

  void compareArgument(BlockArgument argument) {
    unsigned number = argument.getArgNumber();
    const Shaped &earlier = before[0]->arguments[number];
    const Shaped &later = after[0]->arguments[number];
    if (found || !earlier.storage || !later.storage || earlier.storage->isFreed)
      return;
    std::string name = programOf(before).nameOf(argument);
    std::string subject =
        name.empty() ? "argument " + std::to_string(number) : name;
    if (later.storage->isFreed)
      found = {subject + " is freed after, and not before",
               {},
               {{programOf(after).sites.opAt(later.storage->freedAt),
                 "it is freed here"}}};
    compareEach(subject, argument.getType(),
                [&](const Execution &run) { return run.arguments[number]; });
  }

  void compareGlobals() {
    std::set<std::string> names;
    for (Runs runs : {before, after})
      for (const auto &[name, buffer] : runs[0]->machine->globals)
        if (buffer.storage->kind == Storage::Kind::Global)
          names.insert(name);
    for (const std::string &name : names) {
      auto globalIn = [&](const Program &program) {
        Operation *function = program.entryOp();
        return SymbolTable::lookupNearestSymbolFrom<memref::GlobalOp>(
            function, StringAttr::get(function->getContext(), name));
      };
      memref::GlobalOp earlier = globalIn(programOf(before));
      memref::GlobalOp later = globalIn(programOf(after));
      if (earlier && later && earlier.getType() == later.getType())
        compareEach("@" + name, earlier.getType(), [&](const Execution &run) {
          return bufferOf(globalIn(run.machine->program), 0, *run.machine);
        });
    }
  }

  /// Of each op with its operands, in any order.
  static uint64_t unorderedDigestOf(ArrayRef<Observation> entries) {
    uint64_t sum = 0;
    uint64_t digest = 0;
    for (const Observation &entry : entries) {
      if (!entry.value.storage)
        sum += std::exchange(digest, hashOf(entry.subject));
      else
        forEachAddress(entry.value, [&](int64_t address) {
          digest = mix(digest, entry.value.get(address).bits);
        });
    }
    return sum + digest;
  }

  void compareChannel(Channel channel) {
    ArrayRef<Observation> earlier = before[0]->machine->transcript.*channel;
    ArrayRef<Observation> later = after[0]->machine->transcript.*channel;
    bool isForeign = channel == &Transcript::foreignOps;
    if (found ||
        (isForeign && unorderedDigestOf(earlier) == unorderedDigestOf(later)))
      return;
    for (size_t index = 0;
         !found && index < std::max(earlier.size(), later.size()); ++index) {
      auto versionsIn = [&](Runs runs) {
        return llvm::map_to_vector<3>(
            runs, [&](const Execution *run) -> const Observation * {
              return &(run->machine->transcript.*channel)[index];
            });
      };
      const Observation *left =
          index < earlier.size() ? &earlier[index] : nullptr;
      const Observation *right = index < later.size() ? &later[index] : nullptr;
      if (left && right && left->subject == right->subject &&
          !left->value.storage == !right->value.storage)
        compareEvent(versionsIn(before), versionsIn(after), channel, index);
      else
        reportOtherEvent(left, right, channel);
      if (found && left)
        found->before.push_back(
            {programOf(before).sites.opAt(left->site), "it is shown here"});
      if (found && right)
        found->after.push_back(
            {programOf(after).sites.opAt(right->site), "it is shown here"});
    }
    if (found && isForeign)
      found->isInconclusive = earlier.size() != later.size();
  }

  void compareEvent(const Versions &earlier, const Versions &later,
                    Channel channel, size_t index) {
    if (!earlier[0]->value.storage)
      return;
    if (earlier[0]->element.type() != later[0]->element.type())
      found = {"the two show values of different types",
               {},
               {},
               /*isInconclusive=*/true};
    else
      compare(earlier, later,
              channel == &Transcript::printed
                  ? "printed value " + std::to_string(index)
                  : "");
  }

  void reportOtherEvent(const Observation *earlier, const Observation *later,
                        Channel channel) {
    bool isPrinted = channel == &Transcript::printed;
    auto describe = [&](const Observation *entry) -> std::string {
      if (!entry)
        return "nothing more";
      if (!isPrinted)
        return entry->subject;
      std::string text;
      llvm::raw_string_ostream(text).write_escaped(
          StringRef(entry->subject).take_front(60));
      return "\"" + text + (entry->value.storage ? "\" and a value" : "\"");
    };
    found = {llvm::formatv("what is {0} differs: {1} before, {2} after",
                           isPrinted ? "printed" : "called", describe(earlier),
                           describe(later))};
  }

  static std::vector<FaultNote> originOf(Cell cell, const Program &program) {
    if (!cell.isDefined())
      return {program.sites.explain(cell)};
    if (cell.site() == 0)
      return {{program.entryOp(), "it is as the input had it"}};
    return {{program.sites.opAt(cell.site()), "it was written here"}};
  }

  void compare(ArrayRef<const Observation *> earlier,
               ArrayRef<const Observation *> later, std::string subject = "") {
    if (subject.empty())
      subject = earlier[0]->subject;
    const Shaped &left = earlier[0]->value;
    const Shaped &right = later[0]->value;
    if (left.sizes != right.sizes) {
      found = {llvm::formatv("{0} differs in its shape: {1} before, {2} after",
                             subject, spellShape(left.sizes),
                             spellShape(right.sizes))};
      return;
    }
    Element element = earlier[0]->element;
    int64_t number = -1;
    forEachAddress(left, right, [&](int64_t leftAddress, int64_t rightAddress) {
      ++number;
      Cell old = left.get(leftAddress);
      Cell now = right.get(rightAddress);
      if (found || (old.bits == now.bits && now.isDefined()) ||
          !differ(old, now, element))
        return;
      SmallVector<int64_t> at =
          delinearize(number, rowMajorStrides(left.sizes));
      auto cellsIn = [&](ArrayRef<const Observation *> versions) {
        return llvm::map_to_vector<3>(
            versions,
            [&](const Observation *version) { return version->value.at(at); });
      };
      if (!differ(cellsIn(earlier), cellsIn(later), element))
        return;
      found = {
          llvm::formatv("{0} differs{1}: {2} before, {3} after", subject,
                        at.empty() ? "" : " at " + spellIndices(at),
                        element.spell(old.bits),
                        now.isDefined() ? element.spell(now.bits)
                                        : programOf(after).sites.describe(now)),
          originOf(old, programOf(before)), originOf(now, programOf(after))};
    });
  }

  Runs before;
  Runs after;
  std::optional<Difference> found;
};

} // namespace

std::optional<Difference> findDifference(Runs before, Runs after) {
  return Comparer(before, after).run();
}

bool haveOneForm(Runs runs) {
  auto isLike = [](const Shaped &a, const Shaped &b) {
    return a.sizes == b.sizes && (a.storage && !a.storage->isFreed) ==
                                     (b.storage && !b.storage->isFreed);
  };
  const Transcript &first = runs[0]->machine->transcript;
  return llvm::all_of(runs.drop_front(), [&](const Execution *run) {
    const Transcript &other = run->machine->transcript;
    return other.opaqueDigest == first.opaqueDigest &&
           std::ranges::equal(run->results, runs[0]->results, isLike) &&
           std::ranges::equal(run->arguments, runs[0]->arguments, isLike) &&
           llvm::all_of(channels, [&](Channel channel) {
             return std::ranges::equal(
                 other.*channel, first.*channel,
                 [&](const Observation &a, const Observation &b) {
                   return a.subject == b.subject && isLike(a.value, b.value);
                 });
           });
  });
}

} // namespace slicewise
