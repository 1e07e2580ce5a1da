#include "execution/compare/Difference.h"

#include "execution/compare/Closeness.h"
#include "execution/runtime/Data.h"
#include "execution/runtime/Layout.h"
#include "execution/translate/Global.h"
#include "support/Limits.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;

namespace slicewise::execution {

Shaped Output::valueIn(const Execution &run, bool isAfter) const {
  Machine &machine = *run.machine;
  uint64_t number = numbers[isAfter];
  auto operandIn = [&](const OpaqueLog &log) {
    return number < log.events.size() &&
                   machine.program.originalOf(log.events[number].opaque->op) ==
                       ops[isAfter]
               ? log.operandsOf(log.events[number])[part]
               : Shaped();
  };
  switch (kind) {
  case Kind::Result:
    return number < run.results.size() ? run.results[number] : Shaped();
  case Kind::Argument:
    return number < run.arguments.size() ? run.arguments[number] : Shaped();
  case Kind::Global:
    return Global::of(ops[isAfter])->bufferIn(machine, 0);
  case Kind::GivenBuffer: {
    const auto &given = machine.opaque.givenBuffers[number];
    return part < given.size() ? given[part].buffer : Shaped();
  }
  case Kind::Printed:
    return number < machine.transcript.printed.size()
               ? machine.transcript.printed[number].value
               : Shaped();
  case Kind::CallOperand:
    return operandIn(machine.transcript.calls);
  case Kind::ForeignOperand:
    return operandIn(machine.transcript.foreignOps);
  }
  llvm_unreachable("there is no other kind");
}

static bool isLive(const Shaped &value) {
  return value.storage && !value.storage->isFreed;
}

namespace {

class MismatchFinder {
public:
  MismatchFinder(const Execution &before, const Execution &after,
                 const FloatRule &rule, bool wantsAll)
      : before(before), after(after), earlier(*before.machine),
        later(*after.machine), rule(rule), wantsAll(wantsAll) {}

  Mismatches run() {
    if (after.fault) {
      found.structuralDifference = {"only the version after has a fault: " +
                                        after.fault->message,
                                    {},
                                    {{after.fault->op, after.fault->message}}};
      llvm::append_range(found.structuralDifference->after, after.fault->notes);
      found.structuralDifference->isFault = true;
    } else {
      compareResults();
      compareArguments();
      compareGlobals();
      compareGivenBuffers();
      comparePrinted();
      compareCalls();
    }
    bool hasSameEffects = after.fault || effectsOf(earlier) == effectsOf(later);
    if (!found.empty() || !hasSameEffects)
      traceToForeignOp(hasSameEffects);
    llvm::sort(found.elements, [](const auto &a, const auto &b) {
      return std::tie(a.output, a.position) < std::tie(b.output, b.position);
    });
    return std::move(found);
  }

private:
  using Kind = Output::Kind;

  bool isDone() const {
    return found.structuralDifference || (!wantsAll && !found.elements.empty());
  }

  /// Returns " of call N" for a value of any call but the first. `number`
  /// counts through the values of all calls, and each call has `count` of them.
  static std::string ofCall(size_t number, size_t count) {
    return number < count
               ? ""
               : llvm::formatv(" of call {0}", number / count + 1).str();
  }

  void compareResults() {
    ArrayRef<Type> types = earlier.program.entryOp().getResultTypes();
    for (auto [number, value] : llvm::enumerate(before.results)) {
      size_t index = number % types.size();
      Output output{Kind::Result,
                    {number, number},
                    0,
                    Element(types[index]),
                    "result " + std::to_string(index) +
                        ofCall(number, types.size())};
      // A scalar does not record which op wrote it, so the note points at the
      // op that defines it.
      if (!isShaped(types[index]) || isa<ComplexType>(types[index]))
        for (auto [op, run] :
             llvm::zip(output.ops, std::array{&before, &after})) {
          op = run->returnOp->getOperand(index).getDefiningOp();
          op = op ? op : run->returnOp;
        }
      compare(std::move(output), value, after.results[number]);
    }
  }

  void compareArguments() {
    auto parameters = earlier.program.entryOp().getArguments();
    for (auto [number, old, now] :
         llvm::enumerate(before.arguments, after.arguments)) {
      if (isDone() || !isLive(old) || !now.storage)
        continue;
      BlockArgument parameter = parameters[number % parameters.size()];
      std::string subject = earlier.program.nameOf(parameter);
      if (subject.empty())
        subject = "argument " + std::to_string(parameter.getArgNumber());
      subject += ofCall(number, parameters.size());
      if (now.storage->isFreed)
        found.structuralDifference = {
            subject + " is freed after, and not before",
            {},
            {{later.program.sites.opAt(now.storage->freedAt),
              "it is freed here", /*onlyPoints=*/true}}};
      compare({Kind::Argument,
               {number, number},
               0,
               Element(parameter.getType()),
               subject},
              old, now);
    }
  }

  void compareGlobals() {
    std::set<std::string> names;
    for (const Machine *machine : {&earlier, &later})
      for (const auto &[name, buffer] : machine->globals)
        if (buffer.storage->kind == Storage::Kind::Global)
          names.insert(name);
    for (const std::string &name : names) {
      std::optional<Global> old = Global::named(name, earlier.program);
      std::optional<Global> now = Global::named(name, later.program);
      if (old && now && old->isLike(*now))
        compareIn({Kind::Global,
                   {},
                   0,
                   Element(old->type),
                   "@" + name,
                   {old->op, now->op}});
    }
  }

  void compareGivenBuffers() {
    for (const auto &[key, buffers] : earlier.opaque.givenBuffers) {
      for (auto [part, given] : llvm::enumerate(buffers)) {
        Output output{Kind::GivenBuffer,
                      {key, key},
                      part,
                      given.element,
                      "the buffer that " + given.opaque->name + " gives"};
        Shaped now = output.valueIn(after, /*isAfter=*/true);
        if (!isLive(given.buffer) || isDone())
          continue;
        size_t count = found.elements.size();
        if (isLive(now))
          compare(output, given.buffer, now);
        // If an op gives several buffers, nothing tells which one corresponds
        // to which, so a mismatch is inconclusive.
        bool isLost =
            isLive(now) ? buffers.size() > 1 && found.elements.size() > count
                        : given.buffer.storage->wasWrittenApartFrom(given.site);
        if (isLost)
          found.structuralDifference = {output.subject +
                                            " is not written in the same way",
                                        {},
                                        {},
                                        /*isInconclusive=*/true};
      }
    }
  }

  void comparePrinted() {
    ArrayRef<Observation> old = earlier.transcript.printed;
    ArrayRef<Observation> now = later.transcript.printed;
    for (size_t index = 0;
         !isDone() && index < std::max(old.size(), now.size()); ++index) {
      const Observation *left = index < old.size() ? &old[index] : nullptr;
      const Observation *right = index < now.size() ? &now[index] : nullptr;
      std::array ops{left ? earlier.program.sites.opAt(left->site) : nullptr,
                     right ? later.program.sites.opAt(right->site) : nullptr};
      if (!left || !right || left->subject != right->subject ||
          !left->value.storage != !right->value.storage)
        reportOtherEvent("printed", describePrinted(left),
                         describePrinted(right), ops);
      else if (left->value.storage &&
               left->element.type() != right->element.type())
        reportOtherTypes();
      else if (left->value.storage)
        compare({Kind::Printed,
                 {index, index},
                 0,
                 left->element,
                 "printed value " + std::to_string(index),
                 ops},
                left->value, right->value);
    }
  }

  static std::string describePrinted(const Observation *entry) {
    if (!entry)
      return "nothing more";
    std::string text;
    llvm::raw_string_ostream(text).write_escaped(
        StringRef(entry->subject).take_front(60));
    return "\"" + text + (entry->value.storage ? "\" and a value" : "\"");
  }

  void compareCalls() {
    const OpaqueLog &old = earlier.transcript.calls;
    const OpaqueLog &now = later.transcript.calls;
    for (size_t index = 0;
         !isDone() && index < std::max(old.events.size(), now.events.size());
         ++index) {
      const OpaqueOp *left =
          index < old.events.size() ? old.events[index].opaque : nullptr;
      const OpaqueOp *right =
          index < now.events.size() ? now.events[index].opaque : nullptr;
      if (left && right && left->name == right->name)
        compareOperands(Kind::CallOperand, old, now, {index, index});
      else
        reportOtherEvent(
            "called", left ? left->name : "nothing more",
            right ? right->name : "nothing more",
            {left ? left->op : nullptr, right ? right->op : nullptr});
    }
  }

  void compareOperands(Kind kind, const OpaqueLog &old, const OpaqueLog &now,
                       std::array<uint64_t, 2> numbers) {
    const OpaqueOp &left = *old.events[numbers[0]].opaque;
    const OpaqueOp &right = *now.events[numbers[1]].opaque;
    if (!llvm::equal(left.operandTypes, right.operandTypes, [](Type a, Type b) {
          return Element(a).type() == Element(b).type();
        }))
      return reportOtherTypes();
    for (auto [part, a, b] :
         llvm::enumerate(old.operandsOf(old.events[numbers[0]]),
                         now.operandsOf(now.events[numbers[1]])))
      compare({kind,
               numbers,
               part,
               Element(left.operandTypes[part]),
               "operand " + std::to_string(part) + " of " + left.name,
               {earlier.program.originalOf(left.op),
                later.program.originalOf(right.op)}},
              a, b);
  }

  void reportOtherTypes() {
    found.structuralDifference = {
        "the two versions print or pass on values of different types",
        {},
        {},
        /*isInconclusive=*/true};
  }

  void reportOtherEvent(StringRef verb, StringRef old, StringRef now,
                        std::array<Operation *, 2> ops) {
    found.structuralDifference = {
        llvm::formatv("what is {0} differs: {1} before, {2} after", verb, old,
                      now),
        {{ops[0], "it is shown here", /*onlyPoints=*/true}},
        {{ops[1], "it is shown here", /*onlyPoints=*/true}}};
  }

  /// Hashes the foreign ops that have an effect. Their order counts only where
  /// they share memory, since it is then a part of their digests.
  static uint64_t effectsOf(const Machine &machine) {
    uint64_t sum = 0;
    for (const OpaqueEvent &event : machine.transcript.foreignOps.events)
      sum += event.opaque->hasEffect ? event.digest : 0;
    return sum;
  }

  /// Returns the indices of the events of `log` whose digests `other` lacks.
  static std::vector<size_t> eventsOnlyIn(const OpaqueLog &log,
                                          const OpaqueLog &other) {
    std::vector<uint64_t> digests;
    digests.reserve(other.events.size());
    for (const OpaqueEvent &event : other.events)
      digests.push_back(event.digest);
    llvm::sort(digests);
    std::vector<size_t> numbers;
    for (auto [number, event] : llvm::enumerate(log.events))
      if (!std::ranges::binary_search(digests, event.digest))
        numbers.push_back(number);
    return numbers;
  }

  /// If the two runs executed foreign ops differently, replaces the mismatches
  /// with those in the operands of the first such op. Its results are made up
  /// from its operands, so what differs after it means nothing.
  void traceToForeignOp(bool hasSameEffects) {
    const OpaqueLog &old = earlier.transcript.foreignOps;
    const OpaqueLog &now = later.transcript.foreignOps;
    std::vector<size_t> added = eventsOnlyIn(now, old);
    if (added.empty() && hasSameEffects)
      return;
    found = {};
    leastDistance = 0;
    std::string subject = "the foreign ops with an effect are";
    if (!added.empty()) {
      const OpaqueOp &opaque = *now.events[added[0]].opaque;
      subject = opaque.name + " is";
      std::vector<size_t> lost = eventsOnlyIn(old, now);
      auto partner = llvm::find_if(lost, [&](size_t number) {
        return old.events[number].opaque->signature == opaque.signature;
      });
      if (partner != lost.end() &&
          !arePermuted(old.operandsOf(old.events[*partner]),
                       now.operandsOf(now.events[added[0]])))
        compareOperands(Kind::ForeignOperand, old, now, {*partner, added[0]});
      // The pass may know that the op writes an element without reading it.
      std::erase_if(found.elements, [&](const UnequalElement &element) {
        return isa<BaseMemRefType, TensorType>(
                   opaque.operandTypes[found.outputs[element.output].part]) &&
               !element.after.isPoison() &&
               (!element.after.isDefined() ||
                (opaque.mayWriteBuffer && element.after.site() == 0));
      });
    }
    found.reachesForeignOp = true;
    if (found.empty())
      found.structuralDifference = {subject + " not run in the same way",
                                    {},
                                    {},
                                    /*isInconclusive=*/true};
  }

  static bool arePermuted(ArrayRef<Shaped> old, ArrayRef<Shaped> now) {
    auto digestOf = [](const Shaped &value) {
      uint64_t digest = 0;
      forEachAddress(value, [&](int64_t address) {
        digest = mix(digest, value.get(address).bits);
      });
      return digest;
    };
    return std::ranges::is_permutation(llvm::map_to_vector(old, digestOf),
                                       llvm::map_to_vector(now, digestOf));
  }

  void compareIn(Output output) {
    Shaped old = output.valueIn(before, /*isAfter=*/false);
    Shaped now = output.valueIn(after, /*isAfter=*/true);
    compare(std::move(output), old, now);
  }

  void compare(Output output, const Shaped &old, const Shaped &now) {
    if (isDone())
      return;
    if (old.sizes != now.sizes) {
      found.structuralDifference = {llvm::formatv(
          "{0} differs in its shape: {1} before, {2} after", output.subject,
          spellShape(old.sizes), spellShape(now.sizes))};
      return;
    }
    output.sizes = old.sizes;
    output.values = {old, now};
    Element element = output.element;
    found.outputs.push_back(std::move(output));
    auto number = static_cast<uint32_t>(found.outputs.size() - 1);
    bool isUsed = false;
    int64_t position = -1;
    forEachAddress(old, now, [&](int64_t left, int64_t right) {
      ++position;
      Cell a = old.get(left);
      Cell b = now.get(right);
      if ((a.bits != b.bits || !b.isDefined()) && !isDone() &&
          !isAllowed(a, b, element, rule))
        isUsed |= keep({number, position, a, b});
    });
    if (!isUsed)
      found.outputs.pop_back();
  }

  double distanceOf(const UnequalElement &unequal) const {
    Element element = found.outputs[unequal.output].element;
    if (!element.isFloat() || !unequal.after.isDefined())
      return HUGE_VAL;
    double old = element.toDouble(unequal.before.bits);
    double now = element.toDouble(unequal.after.bits);
    double distance =
        std::abs(now - old) / std::max(std::abs(old), std::abs(now));
    return std::isnan(distance) ? HUGE_VAL : distance;
  }

  bool keep(const UnequalElement &unequal) {
    if (leastDistance > 0 && distanceOf(unequal) <= leastDistance)
      return false;
    found.elements.push_back(unequal);
    if (found.elements.size() == limits::maxUnequalElements) {
      auto middle = found.elements.begin() + limits::maxUnequalElements / 2;
      std::ranges::nth_element(
          found.elements, middle, std::greater(),
          [&](const auto &any) { return distanceOf(any); });
      leastDistance = distanceOf(*middle);
      found.elements.erase(middle, found.elements.end());
    }
    return true;
  }

  const Execution &before;
  const Execution &after;
  const Machine &earlier;
  const Machine &later;
  const FloatRule &rule;
  bool wantsAll;
  Mismatches found;
  /// Once there are too many unequal elements, a new one is kept only if its
  /// relative distance exceeds this.
  double leastDistance = 0;
};

} // namespace

Mismatches findMismatches(const Execution &before, const Execution &after,
                          const FloatRule &rule, bool wantsAll) {
  return MismatchFinder(before, after, rule, wantsAll).run();
}

/// Returns the opaque op that made up the value of a cell, or null.
static const OpaqueOp *opaqueSourceOf(Cell cell, const Program &program) {
  auto source = llvm::find_if(program.opaqueOps, [&](const OpaqueOp *opaque) {
    return opaque->kind != OpaqueOp::Kind::UnknownData &&
           opaque->op == program.sites.opAt(cell.site());
  });
  return source == program.opaqueOps.end() ? nullptr : *source;
}

Difference Mismatches::describe(const UnequalElement &element,
                                const Program &before,
                                const Program &after) const {
  const Output &output = outputs[element.output];
  auto spell = [&](Cell cell, const Program &program) {
    if (!cell.isDefined())
      return program.sites.describe(cell);
    if (const OpaqueOp *source = opaqueSourceOf(cell, program))
      return "a value that depends on " + source->name;
    return output.element.spell(cell.bits);
  };
  auto notesOf = [&](Cell cell, const Program &program, Operation *op) {
    std::vector<FaultNote> notes;
    if (!cell.isDefined())
      notes.push_back(program.sites.explain(cell));
    else if (output.kind == Output::Kind::Result && op)
      notes.push_back({op, "it comes from here", /*onlyPoints=*/true});
    else if (cell.site() != 0)
      notes.push_back({program.sites.opAt(cell.site()), "it was written here",
                       /*onlyPoints=*/true});
    else if (!op || !output.sizes.empty())
      notes.push_back({program.entryOp(),
                       "the function did not write it, so "
                       "it has its value from the input",
                       /*onlyPoints=*/true});
    if (output.kind >= Output::Kind::Printed)
      notes.push_back({op, "it is shown here", /*onlyPoints=*/true});
    return notes;
  };
  SmallVector<int64_t> at =
      delinearize(element.position, rowMajorStrides(output.sizes));
  std::string part;
  if (output.element.isComplexPart())
    part = at.pop_back_val() ? "the imaginary part of " : "the real part of ";
  std::string message = part + output.subject + " differs" +
                        (at.empty() ? "" : " at " + spellIndices(at));
  std::string old = spell(element.before, before);
  std::string now = spell(element.after, after);
  if (old != now)
    message += ": " + old + " before, " + now + " after";
  return {.message = message,
          .before = notesOf(element.before, before, output.ops[0]),
          .after = notesOf(element.after, after, output.ops[1]),
          .output = std::make_shared<const Output>(output)};
}

void OutputSummary::add(const Execution &run) {
  const Machine &machine = *run.machine;
  auto addValue = [&](const Shaped &value, Element element,
                      std::optional<Site> untouched) {
    if (!isLive(value))
      return;
    forEachAddress(value, [&](int64_t address) {
      Cell cell = value.get(address);
      if (hasNumber)
        return;
      if (!cell.isDefined())
        hasUndefined = true;
      else if (cell.site() == untouched)
        hasUntouched = true;
      else if (element.isFloat() && std::isnan(element.toDouble(cell.bits)))
        hasNaN = true;
      else
        hasNumber = true;
    });
  };
  const Transcript &transcript = machine.transcript;
  hasNumber |=
      !transcript.printed.empty() || !transcript.calls.events.empty() ||
      llvm::any_of(transcript.foreignOps.events, [](const OpaqueEvent &event) {
        return event.opaque->hasEffect;
      });
  func::FuncOp function = machine.program.entryOp();
  for (auto [value, type] : llvm::zip(run.results, function.getResultTypes()))
    addValue(value, Element(type), std::nullopt);
  for (auto [value, type] :
       llvm::zip(run.arguments, function.getArgumentTypes()))
    addValue(value, Element(type), 0);
  for (const auto &[name, buffer] : machine.globals)
    if (buffer.storage->kind == Storage::Kind::Global)
      addValue(buffer, Element(IndexType::get(function.getContext())), 0);
  for (const auto &[key, buffers] : machine.opaque.givenBuffers)
    for (const OpaqueState::GivenBuffer &given : buffers)
      addValue(given.buffer, given.element, given.site);
}

} // namespace slicewise::execution
