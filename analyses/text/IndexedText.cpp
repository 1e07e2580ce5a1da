#include "text/IndexedText.h"

namespace slicewise {

IndexedText::IndexedText(std::string text)
    : content(std::move(text)), lineIndex(content),
      expectations(expectationKeyword, content),
      suppressions(suppressionKeyword, content) {}

Splice IndexedText::apply(Edit edit) {
  // Some clients send the whole text for each keystroke.
  std::string_view was = edit.span.of(content);
  std::string_view is = edit.text;
  size_t prefix = std::ranges::mismatch(was, is).in1 - was.begin();
  was.remove_prefix(prefix);
  is.remove_prefix(prefix);
  size_t suffix =
      std::mismatch(was.rbegin(), was.rend(), is.rbegin(), is.rend()).first -
      was.rbegin();
  Splice change{{edit.span.begin + prefix, edit.span.end - suffix},
                is.size() - suffix};

  if (edit.span.size() == content.size())
    content = std::move(edit.text);
  else
    content.replace(edit.span.begin, edit.span.size(), edit.text);
  lineIndex.update(content, change);
  expectations.update(content, change);
  suppressions.update(content, change);
  return change;
}

} // namespace slicewise
