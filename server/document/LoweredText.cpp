#include "document/LoweredText.h"

#include "support/Lines.h"
#include "support/NumberedNames.h"
#include "text/passlog/Definitions.h"
#include "text/passlog/Locations.h"
#include "text/syntax/SourceText.h"

#include "llvm/ADT/StringMap.h"

namespace slicewise::document {

using namespace text;

struct LoweredText::Index {
  Index(const std::string &original, const std::string &lowered)
      : lines(original), syntax(lowered), aliases(syntax) {
    SourceText file{original};
    NumberedNames names;
    for (const auto &definition :
         definitionsIn(file.tree(), UnitPlan(file.tree())))
      if (definition->hasBody)
        functions[names.add(definition->name)] = definition->span;
  }

  LineIndex lines;
  SyntaxTree syntax;
  Aliases aliases;
  llvm::StringMap<Span> functions;
};

const LoweredText::Index &LoweredText::index() const {
  if (!lazyIndex)
    lazyIndex = std::make_shared<const Index>(original, lowered);
  return *lazyIndex;
}

std::string LoweredText::functionAt(size_t offset) const {
  for (const auto &[name, span] : index().functions)
    if (span.touches({offset, offset}))
      return name.str();
  return {};
}

Span LoweredText::headerOf(llvm::StringRef function) const {
  Span span = index().functions.lookup(function);
  return {span.begin, std::min(span.end, endOfLine(original, span.begin))};
}

Note LoweredText::moveBack(Note note, llvm::StringRef function) const {
  std::string place =
      sourceLocationAt(index().syntax, index().aliases, note.span.begin);
  llvm::StringRef rest = place;
  size_t line = 0;
  if (rest.consume_front(path + ":") && !rest.consumeInteger(10, line) &&
      line > 0 && line <= index().lines.lineCount()) {
    Span whole = index().lines.spanOfLine(line - 1);
    note.span = {
        std::min(original.find_first_not_of(" \t", whole.begin), whole.end),
        whole.end};
    return note;
  }
  note.span = headerOf(function);
  if (!place.empty()) {
    note.message += ", at " + place;
    note.onlyPoints = false;
  }
  return note;
}

void LoweredText::moveBack(std::vector<Note> &notes,
                           llvm::StringRef function) const {
  for (Note &note : notes)
    note = moveBack(std::move(note), function);
  // "It was written here" would be wrong at the header.
  std::erase_if(notes, [header = headerOf(function)](const Note &note) {
    return note.onlyPoints && note.span == header;
  });
}

} // namespace slicewise::document
