#pragma once

#include "text/lit/update/CheckLines.h"
#include "text/lit/update/Listing.h"

#include "llvm/ADT/StringSet.h"

#include <memory>

namespace slicewise::text {

/// A test whose directives are being removed and inserted. Each change
/// invalidates the references that it has returned, but functions keep their
/// indices.
class Draft {
public:
  explicit Draft(std::string_view file) : checkLines(file) { read(); }

  const Listing &listing() const { return *code; }
  const LitTest &test() const { return *comments; }
  std::string_view text() const { return code->source.text(); }
  std::string file() const { return checkLines.file(); }
  size_t lineOf(const Directive &directive) const {
    return code->source.lines().lineOf(directive.keyword.begin);
  }
  const CheckLines::Line &operator[](size_t line) const {
    return checkLines.lines[line];
  }

  void remove(const std::set<size_t> &lines);
  void insert(const std::multimap<size_t, std::string> &lines);

  /// Returns the text with the directives relaxed that depend on a removed one.
  /// A NEXT or SAME after a removed line becomes a plain check, and a variable
  /// that lost its definition becomes a wildcard.
  std::string loosenedFor(const FileCheckCall &call) const;

private:
  void read();

  CheckLines checkLines;
  std::unique_ptr<Listing> code;
  std::unique_ptr<LitTest> comments;
  llvm::StringSet<> removedVariables;
};

} // namespace slicewise::text
