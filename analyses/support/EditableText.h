#pragma once

#include "support/Edit.h"

namespace slicewise {

/// A text with room at both ends, so that an edit moves only its shorter side.
class EditableText {
public:
  explicit EditableText(std::string text) : storage(std::move(text)) {}

  /// The view is valid until the next edit.
  std::string_view view() const {
    return std::string_view(storage).substr(start);
  }
  void apply(Edit edit);

private:
  std::string storage;
  size_t start = 0;
};

} // namespace slicewise
