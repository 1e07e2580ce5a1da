#include "execution/inputs/InputSearch.h"

#include "execution/runtime/Data.h"
#include "execution/runtime/Layout.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

using namespace mlir;

namespace slicewise::execution {

/// First some that no tile divides, and some that many do.
static constexpr int64_t extents[] = {5, 8,  13, 16, 3,  1,  4,
                                      7, 32, 2,  0,  12, 19, 64};
static constexpr int64_t integers[] = {0, 0, 1, 1, 2,  2,  3,  3, 4,
                                       5, 6, 7, 9, -1, -1, -2, -3};
static constexpr int64_t largestNumber = 1 << 20;
/// Sizes and bounds at which a narrow type ends.
static constexpr int64_t largeSizes[] = {1 << 7, 1 << 8, 1 << 15, 1 << 16};
static constexpr unsigned mostOverruns = 3;

/// An unranked argument gets the type that it is cast to, or else two
/// dimensions.
static Type rankedTypeOf(Type type, Value argument) {
  if (!isUnranked(type))
    return type;
  for (Operation *user : argument.getUsers())
    if (isa<tensor::CastOp, memref::CastOp>(user) &&
        cast<ShapedType>(user->getResult(0).getType()).hasRank())
      return user->getResult(0).getType();
  return RankedTensorType::get({ShapedType::kDynamic, ShapedType::kDynamic},
                               getElementTypeOrSelf(type));
}

InputSearch::InputSearch(const Program &program, ArrayRef<Type> parameters,
                         Input known, const InputHints *hints)
    : given(std::move(known)), hints(hints), random(given.seed) {
  if (hints && hints->writesGlobal)
    given.callCount = 2;
  given.arguments.resize(parameters.size());
  for (auto [argument, parameter] : llvm::enumerate(parameters)) {
    Type type = types.emplace_back(
        rankedTypeOf(parameter, program.entryOp().getArgument(argument)));
    if (given.arguments[argument])
      continue;
    if (type.isIntOrIndex())
      knobs.push_back({argument, std::nullopt});
    for (auto [dim, size] : llvm::enumerate(sizesOf(type)))
      if (ShapedType::isDynamic(size))
        knobs.push_back({argument, dim});
  }
  std::set<int64_t> found{1};
  program.sourceOp().walk<WalkOrder::PreOrder>([&](Operation *op) {
    positions.try_emplace(op, positions.size());
    if (APInt value;
        matchPattern(op, m_ConstantInt(&value)) && value.isSignedIntN(12))
      found.insert(value.getSExtValue());
  });
  constants.assign(found.begin(), found.end());
}

int64_t InputSearch::anyValue(const Knob &knob, const Setting &setting) {
  if (knob.dim)
    return pick(extents);
  int64_t nudge = pick(std::array{-1, 0, 0, 1});
  if (hints && overrunCount < mostOverruns && random() % 16 == 0)
    return pick(largeSizes) + nudge;
  switch (random() % 6) {
  case 0:
    return pick(constants) + nudge;
  case 1:
    return pick(setting.numbers) + nudge;
  default:
    return pick(integers);
  }
}

uint64_t InputSearch::seedOf(uint64_t number) const {
  if (!hints)
    return given.seed + number / plainKindCount * dataKindCount +
           number % plainKindCount;
  // A slow function gets only the first few, so the most telling kinds lead.
  static constexpr uint64_t kinds[] = {8,  15, 0,  11, 12, 13, 9, 14,
                                       10, 1,  15, 13, 2,  12, 3, 15,
                                       4,  13, 5,  14, 6,  8,  7, 15};
  uint64_t round = number < 9 ? 0 : number;
  return given.seed + round * dataKindCount + kinds[number % std::size(kinds)];
}

/// Each knob is made large in its turn, and then all of them.
InputSearch::Setting InputSearch::pastTwoTiles(Setting setting) {
  size_t turn = longCount++ % (knobs.size() + 1);
  int64_t size = 2 * hints->largestTile + pick(std::array{1, 2, 3, 5});
  for (auto [number, knob, value] : llvm::enumerate(knobs, setting.numbers))
    if (number == turn || (turn == knobs.size() && knob.dim))
      value = size;
    else
      value = knob.dim ? 3 : defined.front().numbers[number];
  // A tensor's sizes often have to be those of another one.
  if (turn < knobs.size() && knobs[turn].dim && random() % 2)
    for (auto [knob, value] : llvm::zip(knobs, setting.numbers))
      if (knob.dim == knobs[turn].dim)
        value = size;
  repairsLeft = 8 + 4 * knobs.size();
  return setting;
}

InputSearch::Setting InputSearch::fresh() {
  uint64_t number = freshCount++;
  Setting setting{Indices(knobs.size()), seedOf(number)};
  setting.seedsIntegers = hints && !isPlainSeed(setting.seed) && number > 0;
  if (knobs.empty())
    return setting;
  if (hints && hints->largestTile > 4 && !defined.empty() && number % 3 == 2 &&
      longCount < 3 * (knobs.size() + 1) && overrunCount < mostOverruns)
    return pastTwoTiles(setting);
  // Near an input that works there are others.
  if (!defined.empty() && number % 2 == 1) {
    setting.numbers = pick(defined).numbers;
    do {
      size_t knob = random() % knobs.size();
      setting.numbers[knob] = anyValue(knobs[knob], setting);
    } while (random() % 2);
    return setting;
  }
  int64_t extent = extents[number / 2 % std::size(extents)];
  bool areSizesEqual = number < 8 || random() % 2;
  // An integer is often a size, an offset or a stride.
  int64_t common = std::array<int64_t, 4>{extent, 1, 0, 2}[number % 4];
  bool areIntegersEqual = number < 4 || random() % 4 == 0;
  llvm::fill(setting.numbers, extent);
  for (auto [knob, value] : llvm::zip(knobs, setting.numbers))
    if (knob.dim ? !areSizesEqual : !areIntegersEqual)
      value = anyValue(knob, setting);
    else if (!knob.dim)
      value = common;
  return setting;
}

InputSearch::Setting InputSearch::repaired(const Failure &failed) {
  Setting setting = failed.setting;
  // The data may be at fault. Plain data serves best as indices and divisors.
  auto withOtherData = [&] {
    setting.seed =
        given.seed + random() % 8 * dataKindCount + random() % plainKindCount;
    setting.seedsIntegers = false;
    return setting;
  };
  auto knobsWhere = [&](auto holds) {
    SmallVector<int64_t *> found;
    for (auto [knob, value] : llvm::zip(knobs, setting.numbers))
      if (holds(knob, value))
        found.push_back(&value);
    return found;
  };
  // Sets one of the knobs, or all.
  auto turn = [&](ArrayRef<int64_t *> some, auto change) {
    if (!some.empty() && random() % 2)
      some = some.slice(random() % some.size(), 1);
    for (int64_t *value : some)
      *value = change(*value);
  };
  Demand demand = failed.demand.value_or(Demand{0, 0});
  int64_t actual = std::clamp(demand.actual, -largestNumber, largestNumber);
  int64_t needed = std::clamp(demand.needed, -largestNumber, largestNumber);
  int64_t ample =
      demand.isMinimum ? needed * pick(std::array{1, 2, 8}) : needed;
  auto isAny = [](const Knob &, int64_t) { return true; };
  auto isInteger = [](const Knob &knob, int64_t) { return !knob.dim; };
  for (int tries = 0; tries < 16 && setting.numbers == failed.setting.numbers;
       ++tries) {
    switch (random() % 10) {
    case 0:
    case 1:
    case 2:
      turn(knobsWhere([&](const Knob &knob, int64_t value) {
             return value == actual &&
                    (knob.dim || !demand.isMinimum || actual <= 0);
           }),
           [&](int64_t) { return ample; });
      break;
    case 3:
    case 4:
      turn(knobsWhere(
               [&](const Knob &, int64_t value) { return value == needed; }),
           [&](int64_t) { return actual; });
      break;
    case 5:
      if (int64_t sign = pick(std::array{1, -1}); !knobs.empty())
        *pick(knobsWhere(isAny)) += sign * (needed - actual);
      break;
    case 6:
      // Behind a pointer, only the product of a buffer's sizes counts.
      if (demand.isMinimum && demand.isOfAllocation) {
        turn(knobsWhere([](const Knob &knob, int64_t) { return knob.dim; }),
             [](int64_t size) { return 2 * size + 1; });
        break;
      }
      if (random() % 2)
        std::swap(actual, needed);
      if (!knobs.empty() && actual != 0) {
        int64_t *value = pick(knobsWhere(isAny));
        *value = *value * needed / actual;
      }
      break;
    case 7:
    case 8:
      turn(knobsWhere(isInteger),
           [&](int64_t) { return pick(std::array{0, 1}); });
      break;
    default:
      return withOtherData();
    }
  }
  for (auto [knob, value] : llvm::zip(knobs, setting.numbers))
    value = std::clamp(value, knob.dim ? 0 : -largestNumber, largestNumber);
  return setting;
}

/// A replay has to list them, so one input takes only some.
Numbers InputSearch::numbersFor(uint64_t seed) const {
  constexpr size_t mostNumbers = 16;
  if (!hints || isPlainSeed(seed) || !given.numbers.empty())
    return given.numbers;
  // An input that does not depend on the versions' constants is the same for
  // all stages of a pipeline, so their runs can be kept.
  if (!usesNumbers(seed, llvm::any_of(types, [](Type type) {
                     return Element(type).isInteger();
                   })))
    return {};
  ArrayRef<Number> all = hints->numbers.getArrayRef();
  Numbers some;
  for (size_t index = 0; index < std::min(all.size(), mostNumbers); ++index)
    some.push_back(all[(mix(seed, 0) % all.size() + index) % all.size()]);
  return some;
}

Input InputSearch::inputOf(const Setting &setting) const {
  Input input = given;
  input.seed = setting.seed;
  input.numbers = numbersFor(setting.seed);
  // Now and then all scalars of one type are equal.
  bool areEqual = hints && mix(setting.seed, 1) % 16 == 0;
  auto seededScalar = [&](Type type, size_t number) {
    return attributeOf(seededValue(Element(type), {}, setting.seed,
                                   areEqual ? 0 : number + 1, input.numbers),
                       type);
  };
  ArrayRef<int64_t> numbers = setting.numbers;
  for (auto [number, argument, type] :
       llvm::enumerate(input.arguments, types)) {
    if (argument)
      continue;
    Element element(type);
    if (type.isIntOrIndex()) {
      int64_t knob = numbers.consume_front();
      argument =
          setting.seedsIntegers && !hints->sizeParameters.contains(number)
              ? seededScalar(type, number)
              : element.toAttribute(element.fromSigned(knob));
    } else if (isa<FloatType>(type)) {
      argument = seededScalar(type, number);
    } else if (isa<TensorType, BaseMemRefType>(type)) {
      auto shaped = cast<ShapedType>(type);
      SmallVector<int64_t> shape(shaped.getShape());
      for (int64_t &size : shape)
        if (ShapedType::isDynamic(size))
          size = numbers.consume_front();
      argument =
          TypeAttr::get(RankedTensorType::get(shape, shaped.getElementType()));
    } else {
      argument = TypeAttr::get(type);
    }
  }
  return input;
}

Input InputSearch::next() {
  if (failure && repairsLeft > 0) {
    --repairsLeft;
    current = repaired(*failure);
  } else {
    failure.reset();
    // Until one input works, it pays to persist.
    repairsLeft = knobs.empty()     ? 0
                  : defined.empty() ? 8 + 8 * knobs.size()
                                    : knobs.size();
    current = fresh();
  }
  return inputOf(current);
}

size_t InputSearch::learn(const Execution &run) {
  if (!run.fault)
    defined.push_back(current);
  // Not every function that writes a global may be called again.
  if (run.fault && run.finishedCalls > 0 && hints && defined.empty())
    given.callCount = 1;
  if (run.fault && !run.fault->isProgramsFault() && !defined.empty())
    ++overrunCount;
  if (!run.fault || !run.fault->isProgramsFault()) {
    failure.reset();
    return positions.size();
  }
  const Program &program = run.machine->program;
  size_t position = positions.lookup(program.originalOf(run.fault->op));
  // The fault may be in a callee.
  for (const FaultNote &note : run.fault->notes)
    if (Operation *call = program.originalOf(note.op);
        isa_and_present<CallOpInterface, gpu::LaunchFuncOp>(call))
      position = positions.lookup(call);
  if (!failure || position >= failure->position)
    failure = {current, run.fault->demand, position};
  return position;
}

} // namespace slicewise::execution
