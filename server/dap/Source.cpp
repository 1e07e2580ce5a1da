#include "dap/Source.h"

#include "lsp/Protocol.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/LSP/Protocol.h"
#include "llvm/Support/Path.h"

namespace slicewise::dap {

Source::Source(std::string name, std::string content, bool isGenerated,
               Conventions conventions)
    : text(std::move(content)), name(std::move(name)), isGenerated(isGenerated),
      conventions(conventions), lines(text) {}

bool Source::is(const json::Object &source) const {
  if (isGenerated)
    return source.getInteger("sourceReference") == generatedReference;
  std::string path = source.getString("path").value_or("").str();
  return path == name ||
         llvm::sys::fs::equivalent(lsp::pathOf(path).value_or(path), name);
}

json::Object Source::describe() const {
  std::string shown = lsp::validText(
      llvm::sys::path::filename(llvm::StringRef(name).split('?').first));
  if (isGenerated)
    return json::Object{{"name", shown + " (as it is run).mlir"},
                        {"sourceReference", generatedReference}};
  std::optional<llvm::lsp::URIForFile> uri;
  if (conventions.usesUris && name.starts_with('/'))
    uri = llvm::expectedToOptional(llvm::lsp::URIForFile::fromFile(name));
  return json::Object{{"name", shown},
                      {"path", lsp::validText(uri ? uri->uri() : name)}};
}

void Source::addPosition(Span span, json::Object &object) const {
  Position start = lines.positionOf(span.begin, ColumnUnit::Utf16);
  object["line"] = start.line + (conventions.linesStartAt1 ? 1 : 0);
  object["column"] = start.column + (conventions.columnsStartAt1 ? 1 : 0);
}

std::optional<Span> Source::restOfLine(int64_t line,
                                       std::optional<int64_t> column) const {
  size_t index =
      static_cast<size_t>(line) - (conventions.linesStartAt1 ? 1 : 0);
  if (index >= lines.lineCount())
    return std::nullopt;
  size_t skipped =
      column > 0 ? *column - (conventions.columnsStartAt1 ? 1 : 0) : 0;
  return Span{lines.offsetOf({index, skipped}, ColumnUnit::Utf16),
              lines.spanOfLine(index).end};
}

} // namespace slicewise::dap
