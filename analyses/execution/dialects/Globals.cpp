// The ops that name a global.

#include "execution/dialects/Dialects.h"
#include "execution/runtime/Data.h"
#include "execution/translate/Global.h"
#include "execution/translate/Pointers.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;

namespace slicewise::execution {

static View bufferForProof(const Global &global, Translator &in) {
  if (global.isInWorkgroupMemory || !Layout(global.type).isIdentity ||
      (global.isConstant && global.content != Global::Content::Attribute))
    in.lack("of this kind of global");
  else if (global.isConstant)
    return hasData(global.initial)
               ? dataForProof(
                     in, global.type,
                     valueOf(global.initial, 0).reshaped(sizesOf(global.type)))
               : missingDataForProof(in, global.type,
                                     keyOfMissingData(global.initial));
  in.program.variableGlobals[global.name] = global.op;
  return viewOfStorage(in,
                       callModel(in, {ModelKind::FindGlobal, global.name}, {},
                                 RegType::storage())[0],
                       Element(global.type),
                       in.emit.indices(sizesOf(global.type)),
                       /*isBuffer=*/true);
}

static View bufferOf(const Global &global, Translator &in) {
  using enum Global::Content;
  if (global.content == External ||
      (global.content == Attribute && !hasData(global.initial)))
    noteUnknownData(global.type, global.initial, "the data of @" + global.name,
                    in);
  Site site = in.program.sites.add(global.op, "nothing has written this global",
                                   FaultKind::UninitializedRead);
  // Dynamic workgroup memory has another size than its type.
  bool isDynamic = in.isInKernel && global.isInWorkgroupMemory &&
                   global.type.getNumElements() == 0;
  Type type = global.type;
  if (isDynamic && isa<LLVM::GlobalOp>(global.op))
    type = MemRefType::get(ShapedType::kDynamic,
                           IntegerType::get(type.getContext(), 8));
  else if (isDynamic)
    in.lack("of dynamic workgroup memory");
  return callHost(in, {}, {}, type, [global, site](HostCall &call) {
    call.results.push_back(global.bufferIn(call.machine, site));
  })[0];
}

static void translate(memref::GetGlobalOp op, Translator &in) {
  std::optional<Global> global =
      Global::of(in.program.lookUp(op, op.getNameAttr()));
  if (!global || global->type != op.getType())
    return in.lack("of a global that is not there");
  in.define(op, in.program.isForProof ? bufferForProof(*global, in)
                                      : bufferOf(*global, in));
}

/// Gives whether the run has yet to make the global.
static Reg isFirstUse(const Global &global, Translator &in) {
  return in.emit.callRuntime(
      {[name = global.name](Frame &frame, const uint64_t *, uint64_t *result) {
         *result = !frame.machine.globals.contains(name);
       },
       100},
      {}, RegType::boolean())[0];
}

static void initialize(const Global &global, const Field &pointer,
                       Translator &in) {
  Type type = cast<LLVM::GlobalOp>(global.op).getType();
  SmallVector<RegType> words = callWordsOf(type);
  words.push_back(RegType::tag());
  Fields fields;
  for (auto [field, view] :
       llvm::zip(fieldTypesOf(type),
                 receiveViewsFromCall(
                     in,
                     in.emit.call(
                         in.program.functionOf(global.op, /*isInKernel=*/false),
                         {}, words),
                     type)))
    fields.push_back(in.fieldOf(field, view));
  storeFields(in, pointer.pointer, type, fields);
  if (global.isConstant)
    in.emit.callRuntime({[](Frame &, const uint64_t *storage, uint64_t *) {
                          storageOf(*storage)->kind = Storage::Kind::Constant;
                          storageOf(*storage)->updateLimits();
                        }},
                        pointer.pointer.storage);
  else
    in.program.remarks.insert("the content of @" + global.name +
                              " is not compared");
}

static void translate(LLVM::AddressOfOp op, Translator &in) {
  Operation *symbol = in.program.lookUp(op, op.getGlobalNameAttr());
  if (isa_and_present<FunctionOpInterface>(symbol)) {
    Reg number = functionValueOf(symbol, in);
    return number.isNull() ? in.lack("of an external function")
                           : in.define(op, number);
  }
  std::optional<Global> global = Global::of(symbol);
  if (!global || global->content == Global::Content::Unsupported)
    return in.lack("of this kind of symbol");
  Reg isFirst = global->content == Global::Content::Computed
                    ? isFirstUse(*global, in)
                    : in.emit.truth(false);
  Field pointer = pointerTo(in, op.getType(), bufferOf(*global, in).storage);
  in.emit.ifThen(isFirst, [&] {
    in.withOwnTemporaries([&] { initialize(*global, pointer, in); });
  });
  in.defineFields(op.getResult(), pointer);
}

void addGlobals(OpRegistry &registry) {
  registry.add<memref::GetGlobalOp, LLVM::AddressOfOp>();
}

} // namespace slicewise::execution
