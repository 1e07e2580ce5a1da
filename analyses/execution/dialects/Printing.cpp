#include "execution/dialects/Dialects.h"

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
                       Translator &in) {
  Element element = source ? Element(source.getType()) : Element();
  if (source && (element.isForeign() || element.isComplexPart()))
    return in.lack("of this type");
  Views views;
  if (source)
    views.push_back(in.view(source));
  callHost(in, views, {}, {},
           [source, element, trailer = trailer.str(), isUnsigned,
            site = in.site()](HostCall &call) {
             Transcript &transcript = call.machine.transcript;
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

static void printMemRef(Value source, bool isRanked, bool hasData,
                        Translator &in) {
  callHost(in, in.view(source), {}, {},
           [source, element = Element(source.getType()), isRanked, hasData,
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

/// As in the names of the library's functions.
static std::string suffixOf(Element element) {
  Type type = element.type();
  if (element.isComplexPart())
    return "C" + std::to_string(element.width());
  if (type.isIndex())
    return "Ind";
  if (type.isInteger())
    return "I" + std::to_string(element.width());
  return StringRef(llvm::formatv("{0}", type).str()).upper();
}

bool translateLibraryCall(func::CallOp call, Translator &in) {
  StringRef name = call.getCallee();
  auto callee = dyn_cast_if_present<func::FuncOp>(
      in.program.lookUp(call, call.getCalleeAttr()));
  if ((callee && !callee.isExternal()) || !name.consume_front("print") ||
      call.getNumResults() > 0 || call.getNumOperands() > 1)
    return false;
  if (call.getNumOperands() == 0) {
    std::optional<StringRef> text = punctuationOf(name);
    if (text)
      printValue({}, *text, false, in);
    return text.has_value();
  }
  Value source = call.getOperand(0);
  Type type = source.getType();
  std::string suffix = suffixOf(Element(type));
  if (!isShaped(type)) {
    bool isKnown = name == suffix ||
                   (Element(type).isInteger() && Element(type).width() == 64 &&
                    (name == "I64" || name == "U64"));
    if (isKnown)
      printValue(source, "", name == "U64", in);
    return isKnown;
  }
  if (!name.consume_front("Memref") || !name.consume_back(suffix) ||
      isa<VectorType>(getElementTypeOrSelf(type)) ||
      !llvm::Regex("^(Shape|[0-9]d)?$").match(name))
    return false;
  printMemRef(source, name.ends_with("d"), name != "Shape", in);
  return true;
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
