#pragma once

#include "support/EditableText.h"
#include "support/Lines.h"
#include "support/Occurrences.h"
#include "text/syntax/SyntaxTree.h"

namespace slicewise::text {

inline constexpr std::string_view expectationKeyword = "expected-";
inline constexpr std::string_view suppressionKeyword = "slicewise-ignore";

/// A text with its line index, its syntax tree, and the positions of its RUN
/// lines, expectations and suppressions. These are updated incrementally after
/// an edit.
class SourceText {
public:
  explicit SourceText(std::string text = {});
  SourceText(const SourceText &) = delete;
  SourceText &operator=(const SourceText &) = delete;

  /// Applies the edit, and returns the part of it that really changed the text.
  Splice apply(Edit edit);
  /// Returns a splice that covers all changes of the text and the tree since
  /// the last call, or nothing if there were none.
  std::optional<Splice> takeChange();

  std::string_view text() const { return content.view(); }
  const LineIndex &lines() const { return lineIndex; }
  /// Returns the syntax tree. It is patched lazily, so a burst of edits costs
  /// one patch. It is empty if the text exceeds `Tokens::maxTextSize`.
  const SyntaxTree &tree() const;
  /// Whether this is a log with prefixes or colour codes on its lines. The
  /// tree's text then has those masked, at the same offsets, and must not be
  /// written to the file.
  bool isMasked() const { return tree().tokens.text().data() == masked.data(); }
  /// Returns the RUN lines, of which a log that only quotes a test has none.
  /// The reference is valid until the next edit.
  const Script &script() const;
  const std::vector<size_t> &expectationMarks() const {
    return expectations.offsets();
  }
  const std::vector<size_t> &runMarks() const { return runs.offsets(); }
  const std::vector<size_t> &suppressionMarks() const {
    return suppressions.offsets();
  }

private:
  EditableText content;
  LineIndex lineIndex;
  Occurrences expectations;
  Occurrences runs;
  Occurrences suppressions;
  mutable std::optional<Script> lazyScript;
  mutable std::string masked;
  mutable std::optional<SyntaxTree> syntax;
  /// The change that has not been applied to the tree yet, if any.
  mutable std::optional<Splice> unparsed;
  mutable std::optional<Splice> untaken;
};

} // namespace slicewise::text
