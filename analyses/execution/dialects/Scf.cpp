#include "execution/dialects/Loops.h"

using namespace mlir;

namespace slicewise::execution {

static void translate(scf::IfOp op, Translator &in) {
  translateChoiceOfRegion(in, in.defined(op.getCondition(), "the condition"),
                          {&op.getThenRegion(), &op.getElseRegion()});
}

static void translate(scf::IndexSwitchOp op, Translator &in) {
  Reg flag = in.defined(op.getArg(), "the flag");
  Regs conditions;
  SmallVector<Region *> regions;
  for (auto [value, region] : llvm::zip(op.getCases(), op.getCaseRegions())) {
    conditions.push_back(equal(flag, value));
    regions.push_back(&region);
  }
  regions.push_back(&op.getDefaultRegion());
  translateChoiceOfRegion(in, conditions, regions);
}

static void translate(scf::ExecuteRegionOp op, Translator &in) {
  translateChoiceOfRegion(in, {}, &op.getRegion());
}

static void translate(scf::ForOp op, Translator &in) {
  if (Element(op.getStep().getType()).isWide())
    return in.lack("that counts in more than 64 bits");
  auto read = [&](Value value, const char *use) {
    Reg bits = in.defined(value, use);
    return op.getUnsignedCmp() ? resizeUnsigned(bits, 64)
                               : resizeSigned(bits, 64);
  };
  translateCountedLoop(in,
                       {in, read(op.getLowerBound(), "the bound"),
                        read(op.getUpperBound(), "the bound"),
                        read(op.getStep(), "the step"), op.getUnsignedCmp()},
                       op.getInitArgs());
}

static void translate(scf::WhileOp op, Translator &in) {
  Emitter &emit = in.emit;
  Carried before(in, op.getInits().getTypes());
  Carried after(in, op.getResultTypes());
  auto withNumber = [](Regs values, Reg number) {
    values.push_back(number);
    return values;
  };
  Regs first = withNumber(before.pass(op.getInits()), emit.index(0));
  SmallVector<RegType> types = before.regTypes();
  types.push_back(RegType::index());
  Emitter::Label header = emit.makeLabel(types);
  Emitter::Label again = emit.makeLabel();
  Emitter::Label end = emit.makeLabel();
  emit.jump(header, first);
  emit.beginLoop(header);
  Regs forwarded;
  {
    Emitter::Conditional conditional(emit);
    Reg number = header.parameters.back();
    Emitter::Iteration iteration(
        emit, number, [op](const Machine &, IndexSpan number) -> FaultNote {
          std::string brief = "iteration " + std::to_string(number[0]);
          return {.op = op,
                  .message = "in " + brief + ", counted from 0",
                  .brief = brief};
        });
    before.receive(header.parameters, op.getBeforeArguments());
    Value condition = op.getConditionOp().getCondition();
    in.translateRegion(op.getBefore(), [&](Operation *) {
      forwarded = after.pass(op.getConditionOp().getArgs());
    });
    emit.branch(in.defined(condition, "the condition"), again, end);
    emit.begin(again);
    after.receive(forwarded, op.getAfterArguments());
    in.translateRegion(op.getAfter(), [&](Operation *yield) {
      emit.jump(header,
                withNumber(before.pass(yield->getOperands()), number + 1));
    });
  }
  emit.endLoop();
  emit.begin(end);
  after.receive(forwarded, op.getResults());
}

static SmallVector<LoopRange> rangesOf(LoopLikeOpInterface loop,
                                       Translator &in) {
  SmallVector<LoopRange> ranges;
  for (auto [lower, upper, step] :
       llvm::zip(SmallVector(*loop.getLoopLowerBounds()),
                 SmallVector(*loop.getLoopUpperBounds()),
                 SmallVector(*loop.getLoopSteps())))
    ranges.push_back({in, in.index(lower), in.index(upper), in.index(step)});
  return ranges;
}

static bool isOnlyInsertedInto(BlockArgument output) {
  return llvm::all_of(output.getUses(), [](OpOperand &use) {
    auto insert = dyn_cast<tensor::ParallelInsertSliceOp>(use.getOwner());
    return insert && &use == &insert.getDestMutable();
  });
}

/// The inserts go to the results, and the body reads the initial values.
static void translate(scf::ForallOp op, Translator &in) {
  SmallVector<LoopRange> ranges = rangesOf(op, in);
  auto outputs = llvm::zip(op.getRegionOutArgs(), op.getOutputs());
  for (auto [shared, initial] : outputs) {
    View result = ownCopyOf(in, isOnlyInsertedInto(shared) ? in.take(initial)
                                                           : in.view(initial));
    result.source = shared;
    in.sharedOutputs[shared] = result;
  }
  translateParallelLoop(
      in, ranges, {},
      [&] {
        for (auto [shared, initial] : outputs)
          if (!isOnlyInsertedInto(shared))
            in.define(shared, in.view(initial));
      },
      [&](Operation *inserts, RegSpan) {
        in.translateRegion(inserts->getRegion(0), [](Operation *) {});
        return Regs();
      });
  for (auto [result, shared] :
       llvm::zip(op.getResults(), op.getRegionOutArgs()))
    in.define(result, in.sharedOutputs.at(shared));
}

static void translate(scf::ParallelOp op, Translator &in) {
  SmallVector<LoopRange> ranges = rangesOf(op, in);
  Carried sums(in, op.getResultTypes());
  auto reduce = [&](Operation *terminator, RegSpan values) {
    sums.receive(values, llvm::map_to_vector(
                             terminator->getRegions(), [](Region &region) {
                               return Value(region.getArgument(0));
                             }));
    SmallVector<Value> next;
    for (auto [region, term] :
         llvm::zip(terminator->getRegions(), terminator->getOperands())) {
      in.define(region.getArgument(1), in.view(term));
      in.translateRegion(region, [&](Operation *yield) {
        next.push_back(yield->getOperand(0));
      });
    }
    return sums.pass(next);
  };
  sums.receive(translateParallelLoop(
                   in, ranges, sums.pass(op.getInitVals()), [] {}, reduce),
               op.getResults());
}

void addScf(OpRegistry &registry) {
  registry.add<scf::IfOp, scf::IndexSwitchOp, scf::ExecuteRegionOp, scf::ForOp,
               scf::WhileOp, scf::ForallOp, scf::ParallelOp>();
}

} // namespace slicewise::execution
