#include "execution/dialects/Dialects.h"
#include "execution/runtime/GpuLaunch.h"
#include "execution/translate/Conventions.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/Regex.h"

using namespace mlir;

// What `vector.print` and MLIR's runner library print, to the byte.

namespace slicewise::execution {

static std::string digitsOf(Element element, uint64_t bits, bool isUnsigned) {
  if (element.isFloat())
    return llvm::formatv("{0}", llvm::format("%g", element.toDouble(bits)));
  return llvm::toString(element.toInt(bits), 10, !isUnsigned);
}

static bool isPrintedUnsigned(Element element) {
  Type type = element.type();
  return type.isIndex() || type.isInteger(1) || type.isUnsignedInteger();
}

static void checkIsDefined(const Shaped &value, Value holder,
                           const Program &program) {
  forEachIndex(value.sizes, [&](IndexSpan at) {
    if (Cell cell = value.at(at); !cell.isDefined())
      program.sites.failAtUse(cell,
                              at.empty() ? "the printed value"
                                         : "the printed element " +
                                               spellIndices(at) + " of",
                              program.nameOf(holder));
  });
}

static void printVector(const Shaped &value, Element element, bool isUnsigned,
                        Site site, Transcript &out) {
  // The lowering widens each integer, and a comparison must not see that.
  if (value.rank() == 0 && element.isInteger() && !element.isWide() &&
      !element.type().isSignlessInteger(64)) {
    Cell cell = value.at({});
    APInt number = element.toInt(cell.bits);
    cell.bits = (isUnsigned ? number.zext(64) : number.sext(64)).getZExtValue();
    return printVector(
        Shaped::splat({}, sizeof(int64_t), cell),
        Element(IntegerType::get(element.type().getContext(), 64)), isUnsigned,
        site, out);
  }
  if (value.rank() == 0)
    return out.print(value, element, site, [&] {
      return digitsOf(element, value.at({}).bits, isUnsigned);
    });
  out.print("( ");
  for (int64_t index = 0; index < value.sizes[0]; ++index) {
    if (index > 0)
      out.print(", ");
    printVector(value.part(index), element, isUnsigned, site, out);
  }
  out.print(" )");
}

static void printValue(Value source, StringRef trailer, bool isUnsigned,
                       Translator &in, Type shownAs = {}) {
  Element element =
      source ? Element(shownAs ? shownAs : source.getType()) : Element();
  if (source && (element.isForeign() || element.isComplexPart()))
    return in.lack("of this type");
  Views views;
  if (source)
    views.push_back(in.view(source));
  if (in.program.isForProof)
    return (void)callForProof(
        in, ModelKind::Output,
        llvm::formatv(
            "print {0} {1} {2} {3}", source && isShaped(source.getType()),
            source ? element.type() : NoneType::get(in.emit.op->getContext()),
            isUnsigned, trailer),
        views);
  callHost(in, views, {}, {},
           [source, element, trailer = trailer.str(), isUnsigned,
            site = in.site()](HostCall &call) {
             Transcript &transcript = call.machine.transcript;
             if (call.machine.launch)
               call.machine.launch->notePrinting();
             for (const Shaped &value : call.views) {
               checkIsDefined(value, source, call.machine.program);
               bool isOneLane = isShaped(source.getType()) && value.rank() == 0;
               printVector(isOneLane ? value.reshaped(1) : value, element,
                           isUnsigned, site, transcript);
             }
             transcript.print(trailer);
           });
}

static std::optional<StringRef> punctuationOf(StringRef name) {
  return StringSwitch<std::optional<StringRef>>(name.lower())
      .Case("newline", "\n")
      .Case("comma", ", ")
      .Case("open", "( ")
      .Case("close", " )")
      .Default(std::nullopt);
}

static void writeRows(const Shaped &value, size_t depth, Element element,
                      std::string &out) {
  size_t rank = value.rank() - (element.isComplexPart() ? 1 : 0);
  if (rank == 0 && element.isComplexPart()) {
    out += "(" + digitsOf(element, value.at(int64_t{0}).bits, false) + "," +
           digitsOf(element, value.at(1).bits, false) + ")";
    return;
  }
  if (value.rank() == 0) {
    uint64_t bits = value.at({}).bits;
    out += element.type().isInteger(8)
               ? std::string(1, static_cast<char>(bits))
               : digitsOf(element, bits, element.type().isIndex());
    return;
  }
  out += '[';
  for (int64_t index = 0; index < value.sizes[0]; ++index) {
    if (index > 0)
      out += (rank > 1 ? ", \n" : ", ") + std::string(depth + 1, ' ');
    Budget::spend(2000);
    writeRows(value.part(index), depth + 1, element, out);
  }
  out += ']';
}

/// Counts in elements, where a view of complex numbers counts in parts.
static Shaped inWholeElements(Shaped value, Element element) {
  if (!element.isComplexPart())
    return value;
  value.sizes.pop_back();
  value.strides.pop_back();
  value.offset /= 2;
  for (int64_t &stride : value.strides)
    stride /= 2;
  return value;
}

static std::string headerOf(const Shaped &value) {
  // Any address that is aligned, and differs between buffers.
  constexpr uint64_t firstAddress = 0x10000000;
  bool isSplat = !value.isBuffer() && llvm::is_contained(value.strides, 0);
  return llvm::formatv(
      "Memref base@ = {0:x} rank = {1} offset = {2} sizes = {3} strides = {4}",
      firstAddress * (value.storage->number + 1), value.rank(),
      isSplat ? 0 : value.offset, spellIndices(value.sizes),
      spellIndices(isSplat ? rowMajorStrides(value.sizes) : value.strides));
}

static void printMemRef(const View &view, bool isRanked, bool hasData,
                        Translator &in) {
  callHost(in, view, {}, {},
           [source = view.source, element = view.element, isRanked, hasData,
            site = in.site()](HostCall &call) {
             const Shaped &value = call.views[0];
             if (hasData) {
               call.memory.willRead(value, site);
               checkIsDefined(value, source, call.machine.program);
             }
             call.machine.transcript.print(
                 hasData ? value : Shaped::splat(value.sizes, 1, {}), element,
                 site, [&] {
                   Shaped whole = inWholeElements(value, element);
                   std::string text =
                       (isRanked ? "" : "Unranked ") + headerOf(whole);
                   if (hasData) {
                     text += " data = \n";
                     text += whole.rank() ? "" : "[";
                     writeRows(value, 0, element, text);
                     text += whole.rank() ? "" : "]";
                   }
                   return text + "\n";
                 });
           });
}

/// Takes the end of the name of one of the library's functions off it, and
/// gives the type that this stands for, or null.
static Type consumeTypeSuffix(StringRef &name, MLIRContext *context) {
  Builder types(context);
  const std::pair<StringRef, Type> suffixes[] = {
      {"BF16", types.getBF16Type()},
      {"F16", types.getF16Type()},
      {"F32", types.getF32Type()},
      {"F64", types.getF64Type()},
      {"I8", types.getI8Type()},
      {"I16", types.getI16Type()},
      {"I32", types.getI32Type()},
      {"I64", types.getI64Type()},
      {"U64", types.getIntegerType(64, /*isSigned=*/false)},
      {"Ind", types.getIndexType()},
      {"C32", ComplexType::get(types.getF32Type())},
      {"C64", ComplexType::get(types.getF64Type())}};
  for (auto [suffix, type] : suffixes)
    if (name.consume_back(suffix))
      return type;
  return {};
}

/// `form` is what the function's name has between "Memref" and the type.
static bool translateMemRefPrint(Operation *call, StringRef form, Type element,
                                 Translator &in) {
  if (!llvm::Regex("^(Shape|[0-9]d)?$").match(form))
    return false;
  bool isRanked = form.ends_with("d");
  auto print = [&](ArrayRef<Field> arguments) {
    printMemRef(arguments[0].view(), isRanked, form != "Shape", in);
    return Fields();
  };
  if (auto given = dyn_cast<ShapedType>(call->getOperand(0).getType())) {
    Type own = given.getElementType();
    bool fits =
        call->getNumOperands() == 1 &&
        (own == element ||
         (own.isInteger() && element.isInteger(own.getIntOrFloatBitWidth())));
    if (fits)
      print(in.fields(call->getOperands()));
    return fits;
  }
  Type type = UnrankedMemRefType::get(element, Attribute());
  if (isRanked) {
    SmallVector<int64_t> open(form[0] - '0', ShapedType::kDynamic);
    type = MemRefType::get(
        open, element,
        StridedLayoutAttr::get(type.getContext(), ShapedType::kDynamic, open));
  }
  FunctionOpInterface callee = in.program.calleeOf(call);
  std::optional<Convention> convention =
      callee ? Convention::match(FunctionType::get(type.getContext(), type, {}),
                                 callee, in.program)
             : std::nullopt;
  if (convention)
    answerThrough(in, *convention, in.fields(call->getOperands()), print);
  return convention.has_value();
}

bool translatePrintCall(Operation *call, Translator &in) {
  StringRef name = calleeNameOf(call);
  name.consume_front(cInterfacePrefix);
  if (!name.consume_front("print") || call->getNumResults() > 0)
    return false;
  if (call->getNumOperands() == 0) {
    std::optional<StringRef> text = punctuationOf(name);
    if (text)
      printValue({}, *text, false, in);
    return text.has_value();
  }
  Type shown = consumeTypeSuffix(name, call->getContext());
  if (shown && name.consume_front("Memref"))
    return translateMemRefPrint(call, name, shown, in);
  Value source = call->getOperand(0);
  // A float of 16 bits may come as an integer.
  bool isKnown =
      shown && name.empty() && call->getNumOperands() == 1 &&
      source.getType().isIntOrIndexOrFloat() && shown.isIntOrIndexOrFloat() &&
      regTypeOf(Element(source.getType())) == regTypeOf(Element(shown));
  if (isKnown)
    printValue(source, "", shown.isUnsignedInteger(), in, shown);
  return isKnown;
}

static void translate(vector::PrintOp op, Translator &in) {
  std::optional<StringRef> trailer = op.getStringLiteral();
  if (!trailer)
    trailer =
        punctuationOf(vector::stringifyPrintPunctuation(op.getPunctuation()));
  Value source = op.getSource();
  printValue(source, trailer.value_or(""),
             source && isPrintedUnsigned(Element(source.getType())), in);
}

void addPrinting(OpRegistry &registry) { registry.add<vector::PrintOp>(); }

} // namespace slicewise::execution
