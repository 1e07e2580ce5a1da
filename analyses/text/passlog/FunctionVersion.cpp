#include "text/passlog/FunctionVersion.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace slicewise::text {
namespace {

/// A stretch of a version's text. `part` is null if it is not a definition's.
struct TextPiece {
  const DumpedDefinition *part;
  std::string_view text;
};

} // namespace

/// Puts the host's symbols first, so that the name of a function means that
/// function, and not a kernel of the same name.
static std::vector<TextPiece>
arrange(llvm::ArrayRef<const DumpedDefinition *> parts) {
  std::vector<TextPiece> pieces;
  llvm::StringMap<std::vector<TextPiece>> members;
  for (const DumpedDefinition *part : parts) {
    const Definition &definition = *part->definition;
    if (definition.isOnDevice())
      members[definition.gpuModule].push_back({part, definition.text});
    else if (!definition.holdsKernels())
      pieces.push_back({part, definition.text});
  }
  for (const DumpedDefinition *part : parts) {
    const Definition &module = *part->definition;
    if (!module.holdsKernels())
      continue;
    pieces.push_back({part, module.text});
    llvm::append_range(pieces, members[module.name]);
    pieces.push_back({nullptr, module.footer});
  }
  return pieces;
}

static std::string joinPieces(llvm::ArrayRef<TextPiece> pieces) {
  std::string text;
  for (const TextPiece &piece : pieces)
    text += piece.text;
  return text;
}

std::string joinDefinitions(llvm::ArrayRef<const DumpedDefinition *> parts) {
  return joinPieces(arrange(parts));
}

static void
writeAliases(const std::vector<std::shared_ptr<const LongAlias>> &aliases,
             llvm::StringSet<> &written, std::string &text) {
  for (const std::shared_ptr<const LongAlias> &alias : aliases) {
    if (written.insert(llvm::StringRef(alias->statement).split(' ').first)
            .second) {
      writeAliases(alias->needs, written, text);
      text += alias->statement;
    }
  }
}

/// Returns all pieces of a version's text. The first refers to `preamble`.
static std::vector<TextPiece> piecesOf(const FunctionVersion &version,
                                       std::string &preamble) {
  // The dump header makes it no error that the function lacks its module.
  preamble = "// -----// IR Dump Of A Function //----- //\n";
  llvm::StringSet<> written;
  for (const DumpedDefinition &part : version.parts)
    writeAliases(part.definition->aliases, written, preamble);
  std::vector<std::string> attributes;
  if (version.layout) {
    writeAliases(version.layout->aliases, written, preamble);
    attributes.push_back(version.layout->attributes);
  }
  if (version.hasKernels())
    attributes.emplace_back("gpu.container_module");
  std::vector<TextPiece> pieces = arrange(
      llvm::to_vector(llvm::make_pointer_range(llvm::reverse(version.parts))));
  // Inside a module, a missing symbol would be an error.
  if (!attributes.empty() && !version.lacksNestedSymbol) {
    preamble += "module attributes {" + llvm::join(attributes, ", ") + "} {\n";
    pieces.push_back({nullptr, "}\n"});
  }
  pieces.insert(pieces.begin(), {nullptr, preamble});
  return pieces;
}

std::string FunctionVersion::text() const {
  std::string preamble;
  return joinPieces(piecesOf(*this, preamble));
}

std::string FunctionVersion::textToRun() const {
  std::string all = text();
  for (const std::shared_ptr<const Resource> &resource : resources)
    all += resource->statement;
  return all;
}

std::pair<const DumpedDefinition *, size_t>
FunctionVersion::locate(size_t offset) const {
  std::string preamble;
  for (auto [part, text] : piecesOf(*this, preamble)) {
    if (part && offset < text.size())
      return {part, std::ranges::count(text.substr(0, offset), '\n')};
    offset -= std::min(offset, text.size());
  }
  return {&function(), 0};
}

size_t FunctionVersion::offsetOf(const DumpedDefinition &part) const {
  std::string preamble;
  size_t offset = 0;
  for (const TextPiece &piece : piecesOf(*this, preamble)) {
    if (piece.part == &part)
      break;
    offset += piece.text.size();
  }
  return offset;
}

const DumpedDefinition *
FunctionVersion::counterpartOf(const Definition &definition) const {
  auto found = llvm::find_if(parts, [&](const DumpedDefinition &part) {
    return part.definition->name == definition.name &&
           part.definition->gpuModule == definition.gpuModule;
  });
  return found == parts.end() ? nullptr : &*found;
}

bool FunctionVersion::hasKernels() const {
  return llvm::any_of(parts, [](const DumpedDefinition &part) {
    return part.definition->holdsKernels();
  });
}

} // namespace slicewise::text
