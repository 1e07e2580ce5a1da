#include "text/syntax/SourceText.h"

#include "support/Invariant.h"
#include "text/syntax/LinePrefixes.h"
#include "text/syntax/Logs.h"

namespace slicewise::text {

SourceText::SourceText(std::string initial)
    : content(std::move(initial)), lineIndex(text()),
      expectations(expectationKeyword, text()), runs("RUN:", text()),
      suppressions(suppressionKeyword, text()) {}

static void add(std::optional<Splice> &changes, Splice next) {
  changes = changes ? changes->then(next) : next;
}

const SyntaxTree &SourceText::tree() const {
  std::optional<Splice> change = std::exchange(unparsed, std::nullopt);
  if (syntax && !change)
    return *syntax;
  size_t oldSize =
      change ? text().size() - change->inserted + change->replaced.size() : 0;
  bool fits = text().size() <= Tokens::maxTextSize;
  Splitting splitting = Splitting::of(script());
  Splice whole{{0, oldSize}, text().size()};
  bool canPatch = syntax && fits && oldSize <= Tokens::maxTextSize &&
                  masked.empty() && !splitting.hasParts &&
                  splitting == syntax->tokens.splitting();
  masked.clear();
  Splice changed = canPatch ? syntax->patch(text(), *change) : whole;
  if (!canPatch)
    syntax.emplace(fits ? text() : "", std::move(splitting));
  if (std::optional<std::string> blanked =
          syntax->tokens.isLog() ? withPrefixesMasked(text()) : std::nullopt) {
    masked = std::move(*blanked);
    syntax.emplace(masked);
    changed = whole;
  }
  add(untaken, changed);
  return *syntax;
}

const Script &SourceText::script() const {
  if (!lazyScript)
    lazyScript = runMarks().empty() || onlyQuotesTest(text(), runMarks()[0])
                     ? Script()
                     : Script::read(text());
  return *lazyScript;
}

std::optional<Splice> SourceText::takeChange() {
  tree();
  return std::exchange(untaken, std::nullopt);
}

Splice SourceText::apply(Edit edit) {
  SLICEWISE_INVARIANT(edit.span.begin <= edit.span.end &&
                          edit.span.end <= text().size(),
                      "an edit is in its text");
  // Some clients send the whole text for each keystroke.
  std::string_view was = edit.span.of(text());
  std::string_view is = edit.text;
  size_t prefix = std::ranges::mismatch(was, is).in1 - was.begin();
  was.remove_prefix(prefix);
  is.remove_prefix(prefix);
  size_t suffix =
      std::mismatch(was.rbegin(), was.rend(), is.rbegin(), is.rend()).first -
      was.rbegin();
  Splice change{{edit.span.begin + prefix, edit.span.end - suffix},
                is.size() - suffix};

  content.apply(std::move(edit));
  lazyScript.reset();
  lineIndex.update(text(), change);
  expectations.update(text(), change);
  runs.update(text(), change);
  suppressions.update(text(), change);
  add(unparsed, change);
  return change;
}

} // namespace slicewise::text
