#include "support/EditableText.h"

namespace slicewise {

void EditableText::apply(Edit edit) {
  auto [begin, end] = edit.span;
  size_t size = view().size();
  if (edit.span.size() == size) {
    storage = std::move(edit.text);
    start = 0;
    return;
  }
  if (begin >= size - end || edit.text.size() == edit.span.size()) {
    storage.replace(start + begin, end - begin, edit.text);
    return;
  }
  if (start + edit.span.size() < edit.text.size()) {
    size_t room = edit.text.size() + size / 1024;
    storage.insert(0, room, ' ');
    start += room;
  }
  size_t newStart = start + edit.span.size() - edit.text.size();
  std::char_traits<char>::move(&storage[newStart], &storage[start], begin);
  edit.text.copy(&storage[newStart + begin], edit.text.size());
  start = newStart;
}

} // namespace slicewise
