#include "interpreter/ops/RowSweep.h"

using namespace mlir;

namespace slicewise::interpreter {

std::optional<RowSweep> RowSweep::of(Block &body, ArrayRef<Register> indices,
                                     Translator &in) {
  RowSweep sweep;
  DenseMap<Value, size_t> numbers;
  for (BlockArgument argument : body.getArguments())
    numbers[argument] = argument.getArgNumber();
  sweep.laneCount = body.getNumArguments() + indices.size();
  auto numberOf = [&](Value value) {
    auto [entry, isNew] = numbers.try_emplace(value, sweep.laneCount);
    if (isNew)
      sweep.invariants.emplace_back(sweep.laneCount++, in(value));
    return entry->second;
  };
  for (Operation &op : body.without_terminator()) {
    if (llvm::any_of(op.getResultTypes(), isShaped))
      return std::nullopt;
    if (auto index = dyn_cast<linalg::IndexOp>(op)) {
      numbers[index] = body.getNumArguments() + index.getDim();
      sweep.usedLoops.push_back(index.getDim());
    } else if (!isa<arith::ConstantOp>(op)) {
      SmallVector<KernelRef, 1> kernels = kernelsOf(&op, in);
      if (kernels.empty())
        return std::nullopt;
      auto operands = llvm::map_to_vector<3>(op.getOperands(), numberOf);
      for (auto [kernel, result] : llvm::zip(kernels, op.getResults())) {
        sweep.stages.push_back(
            {kernel, operands, numbers[result] = sweep.laneCount++});
        sweep.cost += kernel->cost;
      }
    }
  }
  sweep.yielded =
      llvm::map_to_vector(body.getTerminator()->getOperands(), numberOf);
  // An argument's lanes are those in memory, which another output may
  // overwrite.
  if (sweep.yielded.size() > 1 &&
      llvm::any_of(sweep.yielded, [&](size_t number) {
        return number < body.getNumArguments();
      }))
    return std::nullopt;
  return sweep;
}

void RowSweep::run(ArrayRef<Shaped> views, size_t inner, Site site,
                   Frame &frame, function_ref<void(IndexSpan)> runPoint) const {
  Indices outer = views[0].sizes;
  const int64_t length = std::exchange(outer[inner], 1);
  // The results of a chunk stay in the cache.
  const int64_t chunk = std::min<int64_t>(length, 128);
  Budget::foresee(productOf({views[0].count(), cost}) / 4);
  std::vector<Cell> scratch(laneCount * chunk);
  std::vector<Lanes> lanes(laneCount);
  for (size_t number = 0; number < laneCount; ++number)
    lanes[number] = {&scratch[number * chunk], 1};
  for (auto [number, invariant] : invariants)
    lanes[number] = {&frame.cell(invariant), 0};
  ArrayRef<Shaped> outputs = views.take_back(yielded.size());

  auto sweep = [&](IndexSpan start, int64_t count) {
    Budget::spend((count + 16) * cost / 4);
    for (auto [view, operand] : llvm::zip(views, lanes))
      operand = {&view.storage->cells[view.addressOf(start)],
                 view.strides[inner]};
    for (size_t loop : usedLoops)
      for (int64_t lane = 0; lane < count; ++lane)
        scratch[(views.size() + loop) * chunk + lane] =
            Cell::ofIndex(start[loop] + (loop == inner ? lane : 0));
    try {
      for (const Stage &stage : stages) {
        Lanes operands[3];
        for (auto [operand, number] : llvm::zip(operands, stage.operands))
          operand = lanes[number];
        stage.kernel->sweep(&scratch[stage.result * chunk], operands, count);
      }
    } catch (const Fault &) {
      Indices point(start);
      for (; point[inner] < start[inner] + count; ++point[inner])
        runPoint(point);
      throw;
    }
    for (auto [output, number] : llvm::zip(outputs, yielded)) {
      Cell *target = &output.storage->cells[output.addressOf(start)];
      const int64_t stride = output.strides[inner];
      const Lanes results = lanes[number];
      for (int64_t lane = 0; lane < count; ++lane)
        target[lane * stride] = results[lane].writtenAt(site);
    }
  };
  Indices start;
  forEachIndex(outer, [&](IndexSpan row) {
    for (start.assign(row); start[inner] < length; start[inner] += chunk)
      sweep(start, std::min(chunk, length - start[inner]));
  });
}

} // namespace slicewise::interpreter
