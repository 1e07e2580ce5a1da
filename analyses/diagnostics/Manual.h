#pragma once

// The pages of docs/ and docs/rules/, which are compiled in. A page's name is
// that of its file, without `.md`.

#include <string>

namespace slicewise {

/// Empty if there is no such page.
std::string_view markdownOf(std::string_view page);

/// For a reader who has the program and not its source: each link to another
/// page is replaced by the command that prints it.
std::string standaloneMarkdownOf(std::string_view page);

} // namespace slicewise
