#include "lsp/CodeActions.h"

#include "text/Expectations.h"
#include "text/Suppressions.h"

#include "llvm/ADT/STLExtras.h"

namespace slicewise::lsp {
namespace {

/// Calls back when the last source of actions has finished.
struct Gathering {
  void finishSource(bool isCurrent) {
    isStale |= !isCurrent;
    if (--sources > 0)
      return;
    // A refactoring is often what a hint has already offered.
    for (json::Value &action : others)
      if (llvm::none_of(quickFixes, [&](const json::Value &fix) {
            return fix.getAsObject()->getString("kind") == quickFixKind &&
                   action.getAsObject()->getString("kind") == refactorKind &&
                   *fix.getAsObject()->get("edit") ==
                       *action.getAsObject()->get("edit");
          }))
        quickFixes.push_back(std::move(action));
    for (json::Value &action : ignores)
      quickFixes.push_back(std::move(action));
    done(isStale ? std::nullopt
                 : std::optional<json::Value>(std::move(quickFixes)));
  }

  Answer done;
  json::Array quickFixes;
  json::Array others;
  /// They come last, since they mend nothing.
  json::Array ignores;
  int sources = 1;
  bool isStale = false;
};

bool asksFor(const CodeActionParams &params, llvm::StringRef kind) {
  return llvm::any_of(params.only, [&](const std::string &wanted) {
    return kind == wanted || kind.starts_with(wanted + ".");
  });
}

json::Object actionOf(const OpenFile &file, const Fix &fix,
                      llvm::StringRef kind) {
  return json::Object{{"title", fix.title},
                      {"kind", kind},
                      {"edit", file.workspaceEditOf(fix.edits)}};
}

/// With the comment that makes a lit test expect the error, as upstream offers
/// it.
std::vector<Fix> fixesInEditor(const Finding &finding, std::string_view text) {
  std::vector<Fix> fixes = finding.fixes;
  if (std::vector<Edit> edits = editsToExpect(finding, text); !edits.empty())
    fixes.push_back(
        {"Add expected-* diagnostic checks", /*safe=*/false, std::move(edits)});
  return fixes;
}

void addQuickFixes(OpenFile &file, const std::vector<Finding> &findings,
                   Span cursor, Gathering &gathering) {
  std::vector<const Finding *> here;
  for (const Finding &finding : findings)
    if (finding.statement.touches(cursor) || finding.span.touches(cursor))
      here.push_back(&finding);
  Suppressions suppressions(file.document().indexedText());
  for (const Finding *finding : here) {
    auto add = [&](json::Array &actions, const Fix &fix) {
      json::Object action = actionOf(file, fix, quickFixKind);
      action["diagnostics"] = json::Array{file.diagnosticOf(*finding)};
      if (file.client.supportsPreferredActions)
        action["isPreferred"] = fix.safe;
      actions.push_back(std::move(action));
    };
    for (const Fix &fix : fixesInEditor(*finding, file.document().text()))
      add(gathering.quickFixes, fix);
    std::string which = here.size() > 1 ? " (" + finding->rule + ")" : "";
    if (finding->rule != "unused-ignore")
      add(gathering.ignores, {"Ignore this finding" + which,
                              /*safe=*/false,
                              {suppressions.editToIgnore(*finding)}});
  }
}

std::string titleOfCanonicalizing(const std::vector<Step> &steps) {
  return std::ranges::count(steps, Step::Outcome::Undecided, &Step::outcome) > 0
             ? "Canonicalize function (not checked)"
             : "Canonicalize function";
}

/// For a client that takes no actions with edits in them.
Answer asCommands(const OpenFile &file, Answer done) {
  return [uri = file.uri, version = file.currentVersion(),
          done = std::move(done)](std::optional<json::Value> actions) {
    if (!actions)
      return done(std::nullopt);
    json::Array commands;
    for (json::Value &action : *actions->getAsArray()) {
      json::Object &fields = *action.getAsObject();
      commands.push_back(json::Object{
          {"title", fields["title"]},
          {"command", applyEditCommand},
          {"arguments",
           json::Array{json::Object{{"uri", uri}, {"version", version}},
                       fields["edit"]}}});
    }
    done(std::move(commands));
  };
}

} // namespace

void findCodeActions(OpenFile &file, const CodeActionParams &params,
                     Workspace &workspace, Answer done) {
  if (!file.client.supportsActionLiterals && !file.client.supportsApplyEdit)
    return done(json::Array());
  auto gathering = std::make_shared<Gathering>();
  gathering->done = file.client.supportsActionLiterals
                        ? std::move(done)
                        : asCommands(file, std::move(done));
  auto gather = [&]<typename Result>(std::function<void(const Result &)> add) {
    ++gathering->sources;
    return
        [gathering, add = std::move(add)](const std::optional<Result> &result) {
          if (result)
            add(*result);
          gathering->finishSource(result.has_value());
        };
  };
  using Findings = std::vector<Finding>;
  Document &document = file.document();
  Span cursor = file.spanOf(params.range);

  if (params.only.empty() || asksFor(params, quickFixKind))
    document.analyze(
        Depth::Rewrites,
        gather.operator()<Findings>([=, &file](const Findings &findings) {
          addQuickFixes(file, findings, cursor, *gathering);
        }));
  if (params.only.empty() || asksFor(params, refactorKind))
    document.findRefactorings(
        cursor,
        gather.operator()<Findings>([=, &file](const Findings &findings) {
          for (const Finding &finding : findings)
            for (const Fix &fix : finding.fixes)
              gathering->others.push_back(actionOf(file, fix, refactorKind));
        }));
  // It takes too long to work out at every move of the cursor.
  const OutlineItem *function = document.functionAt(cursor.begin);
  bool isOnHeader =
      function && params.only.empty() &&
      cursor.begin <= endOfLine(document.text(), function->span.begin);
  if (function && (isOnHeader || asksFor(params, canonicalizeKind)))
    document.preview(
        function->span,
        gather.operator()<Response>([=, &file](const Response &result) {
          if (!result.edits.empty())
            gathering->others.push_back(actionOf(
                file,
                {titleOfCanonicalizing(result.steps), false, result.edits},
                canonicalizeKind));
        }));
  auto offerFixing = [&](llvm::StringRef kind, const char *title,
                         RuleSet rules) {
    document.fix(
        std::move(rules), /*unsafeFixes=*/kind == upgradeKind,
        gather.operator()<FixResult>([=, &file,
                                      &workspace](const FixResult &result) {
          for (const Note &harm : result.withheld)
            workspace.show(
                Severity::Warning,
                "the fixes of the chunk around line " +
                    std::to_string(file.positionOf(harm.span.begin).line + 1) +
                    " were withheld, as they would cause this error: " +
                    harm.message);
          if (!result.edits.empty())
            gathering->others.push_back(
                actionOf(file, {title, true, result.edits}, kind));
        }));
  };
  if (asksFor(params, fixAllKind))
    offerFixing(fixAllKind, "Apply all safe fixes",
                workspace.overrides().fixedIn(document.text(),
                                              document.reportedRules()));
  if (asksFor(params, upgradeKind))
    offerFixing(upgradeKind, "Upgrade to MLIR 22 syntax", {"legacy-syntax"});
  gathering->finishSource(/*isCurrent=*/true);
}

} // namespace slicewise::lsp
