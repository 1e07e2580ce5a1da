#include "lsp/CodeActions.h"

#include "diagnostics/Suppressions.h"
#include "lsp/NothingFixed.h"
#include "text/lit/checks/Announcements.h"

#include "llvm/ADT/STLExtras.h"

namespace slicewise::lsp {

using namespace api;
using namespace document;
using namespace text;

namespace {

using Findings = std::vector<Finding>;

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

/// Returns the code action for a fix. If the fix has no edits yet, the action
/// carries the data that `resolveCodeAction` needs to find it again.
json::Object actionOf(const OpenFile &file, const Finding &finding,
                      const Fix &fix, llvm::StringRef kind) {
  if (!fix.edits.empty())
    return actionOf(file, fix, kind);
  return json::Object{
      {"title", fix.title},
      {"kind", kind},
      {"data", json::Object{{"uri", file.uri},
                            {"version", file.currentVersion()},
                            {"rule", nameOf(finding.rule)},
                            {"range", file.rangeOf(finding.span)},
                            {"isRefactoring", kind == refactorKind}}}};
}

/// Converts actions to commands, for a client without code action literals.
json::Array asCommands(const OpenFile &file, json::Array actions) {
  json::Array commands;
  for (json::Value &action : actions) {
    json::Object &fields = *action.getAsObject();
    commands.push_back(json::Object{
        {"title", fields["title"]},
        {"command", applyEditCommand},
        {"arguments",
         json::Array{json::Object{{"uri", file.uri},
                                  {"version", file.currentVersion()}},
                     fields["edit"]}}});
  }
  return commands;
}

/// Collects code actions from several asynchronous sources, and answers when
/// the last has finished. The file is not accessed after a source has failed,
/// since it may have been closed.
class CodeActionCollector
    : public std::enable_shared_from_this<CodeActionCollector> {
public:
  CodeActionCollector(OpenFile &file, Answer done)
      : file(file), done(std::move(done)) {}

  template <typename Result, typename Take>
  Callback<Result> source(const Take &take) {
    ++sources;
    return [self = shared_from_this(), take](Outcome<Result> outcome) {
      if (outcome)
        take(*self, std::move(*outcome));
      else
        self->error = outcome.error();
      self->finishSource();
    };
  }

  void finishSource() {
    if (--sources > 0)
      return;
    if (error)
      return done(*error);
    json::Array actions;
    addQuickFixes(actions);
    addRefactorings(actions);
    llvm::move(wholeActions, std::back_inserter(actions));
    addIgnores(actions);
    done(json::Value(file.client.supportsActionLiterals
                         ? std::move(actions)
                         : asCommands(file, std::move(actions))));
  }

  OpenFile &file;
  /// The findings at the cursor.
  Findings findings;
  Findings refactorings;
  /// The actions that apply to a whole function or file.
  json::Array wholeActions;

private:
  void addQuickFix(json::Array &actions, const Finding &finding,
                   const Fix &fix) const {
    json::Object action = actionOf(file, finding, fix, quickFixKind);
    action["diagnostics"] = json::Array{file.diagnosticOf(finding)};
    if (file.client.supportsPreferredActions)
      action["isPreferred"] = fix.safe;
    actions.push_back(std::move(action));
  }

  void addQuickFixes(json::Array &actions) const {
    for (const Finding &finding : findings) {
      for (const Fix &fix : finding.fixes)
        addQuickFix(actions, finding, fix);
      if (std::vector<Edit> edits =
              editsToExpect(finding, file.document().text());
          !edits.empty() && file.keepsComments())
        addQuickFix(actions, finding,
                    {"Add expected-* diagnostic checks", /*safe=*/false,
                     std::move(edits)});
    }
  }

  /// Adds the refactorings, except those that a quick fix already offers.
  void addRefactorings(json::Array &actions) const {
    std::multimap<std::string_view, std::pair<Span, const Fix *>> offered;
    for (const Finding &finding : findings)
      for (const Fix &fix : finding.fixes)
        offered.insert({fix.effect, {finding.span, &fix}});
    auto isOffered = [&](const Finding &finding, const Fix &fix) {
      auto [first, last] = offered.equal_range(fix.effect);
      return std::any_of(first, last, [&](const auto &entry) {
        auto [span, other] = entry.second;
        return fix.edits.empty() ? span == finding.span
                                 : other->edits == fix.edits;
      });
    };
    for (const Finding &finding : refactorings)
      for (const Fix &fix : finding.fixes)
        if (!isOffered(finding, fix))
          actions.push_back(actionOf(file, finding, fix, refactorKind));
  }

  /// Adds the actions that suppress a finding. They come last, since they fix
  /// nothing.
  void addIgnores(json::Array &actions) const {
    if (findings.empty() || !file.keepsComments())
      return;
    Suppressions suppressions(file.document().sourceText());
    for (const Finding &finding : findings) {
      std::string which =
          findings.size() > 1 ? " (" + nameOf(finding.rule) + ")" : "";
      if (finding.rule != RuleId::UnusedIgnore)
        addQuickFix(actions, finding,
                    {"Ignore this finding" + which,
                     /*safe=*/false,
                     {suppressions.editToIgnore(finding)}});
    }
  }

  Answer done;
  int sources = 1;
  std::optional<RequestError> error;
};

/// Passes the findings at the cursor to `done`. The edits of their fixes are
/// built if `wantsEdits`, or if one of them may yet be proved.
void findFindingsAt(Document &document, Span cursor, bool wantsEdits,
                    const Callback<Findings> &done) {
  document.analyze(Depth::Rewrites, [=, &document](Outcome<Findings> all) {
    if (all)
      std::erase_if(*all, [&](const Finding &finding) {
        return !finding.statement.touches(cursor) &&
               !finding.span.touches(cursor);
      });
    // Only then does the solver see a fix, and its title says if it is safe.
    auto mayBeProved = [](const Finding &finding) {
      return finding.severity == Severity::Hint &&
             !llvm::all_of(finding.fixes, std::mem_fn(&Fix::safe));
    };
    if (all && (wantsEdits || llvm::any_of(*all, mayBeProved)))
      document.buildEdits(std::move(*all), done);
    else
      done(std::move(all));
  });
}

void addCanonicalizing(CodeActionCollector &gathering,
                       const PreviewResult &result) {
  if (result.edits.empty())
    return;
  bool isProved =
      std::ranges::count(result.steps, PreviewStep::Outcome::Undecided,
                         &PreviewStep::outcome) == 0;
  gathering.wholeActions.push_back(
      actionOf(gathering.file,
               {isProved ? "Canonicalize function"
                         : "Canonicalize function (not checked)",
                isProved, result.edits},
               canonicalizeKind));
}

/// Adds a disabled whole-file action, whose reason comes from `explain`.
void addDisabled(CodeActionCollector &gathering, llvm::StringRef kind,
                 const char *title,
                 std::function<std::string(const Findings &)> explain) {
  auto add = [=, explain = std::move(explain)](CodeActionCollector &self,
                                               const Findings &findings) {
    json::Object disabled{{"reason", validText(explain(findings))}};
    self.wholeActions.push_back(json::Object{
        {"title", title}, {"kind", kind}, {"disabled", std::move(disabled)}});
  };
  gathering.file.document().analyze(Depth::Rewrites,
                                    gathering.source<Findings>(add));
}

} // namespace

void findCodeActions(OpenFile &file, const CodeActionParams &params,
                     Workspace &workspace, Answer done) {
  if (!file.client.supportsActionLiterals && !file.client.supportsApplyEdit)
    return done(json::Value(json::Array()));
  auto gathering = std::make_shared<CodeActionCollector>(file, std::move(done));
  Document &document = file.document();
  Span cursor = file.spanOf(params.range);
  bool wantsEdits = !file.client.resolvesActionEdits;

  if (params.only.empty() || asksFor(params, quickFixKind))
    findFindingsAt(document, cursor, wantsEdits,
                   gathering->source<Findings>(
                       [](CodeActionCollector &self, Findings found) {
                         self.findings = std::move(found);
                       }));
  if (params.only.empty() || asksFor(params, refactorKind))
    document.findRefactorings(
        cursor, wantsEdits,
        gathering->source<Findings>(
            [](CodeActionCollector &self, Findings found) {
              self.refactorings = std::move(found);
            }));
  // Canonicalizing a function is too slow for every move of the cursor, so it
  // is offered only on the function's first line or on request.
  const OutlineItem *function = document.functionAt(cursor.begin);
  bool isOnHeader =
      function && params.only.empty() &&
      cursor.begin <= endOfLine(document.text(), function->span.begin);
  if (function && (isOnHeader || asksFor(params, canonicalizeKind)))
    document.preview(function->span,
                     gathering->source<PreviewResult>(addCanonicalizing));

  auto offerFixing = [&](llvm::StringRef kind, const char *title, RuleSet rules,
                         auto whyNothing) {
    // A client that asks for all source actions, as on saving, should not get
    // disabled ones.
    bool wantsReason = file.client.supportsDisabledActions &&
                       llvm::is_contained(params.only, kind);
    auto offer = [=, &workspace](CodeActionCollector &self,
                                 const FixResult &result) {
      for (const Note &reason : result.withheld)
        workspace.show(
            Severity::Warning,
            "line " +
                std::to_string(self.file.positionOf(reason.span.begin).line +
                               1) +
                ": " + reason.message);
      if (!result.edits.empty())
        self.wholeActions.push_back(
            actionOf(self.file, {title, true, result.edits}, kind));
      else if (wantsReason)
        addDisabled(self, kind, title,
                    std::bind_front(whyNothing, std::ref(self.file), result));
    };
    document.fix(std::move(rules), /*unsafeFixes=*/kind == upgradeKind,
                 gathering->source<FixResult>(offer));
  };
  if (asksFor(params, fixAllKind))
    offerFixing(fixAllKind, "Apply all safe fixes",
                workspace.overrides().fixedIn(isLitTest(document.text()),
                                              document.reportedRules()),
                whyNothingWasFixed);
  if (asksFor(params, upgradeKind))
    offerFixing(upgradeKind, "Upgrade to MLIR 22 syntax",
                {RuleId::LegacySyntax}, whyNothingWasUpgraded);
  gathering->finishSource();
}

void resolveCodeAction(OpenFile &file, const ResolveParams &params,
                       const Answer &done) {
  if (params.textDocument.version != file.currentVersion())
    return done(outdated());
  Span span = file.spanOf(params.range);
  auto finish = [=, &file](const Outcome<Findings> &findings) {
    if (!findings)
      return done(findings.error());
    json::Object action = params.action;
    for (const Finding &finding : *findings) {
      for (const Fix &fix : finding.fixes) {
        // The title says whether it is safe, so that cannot have changed.
        if (finding.span != span || nameOf(finding.rule) != params.rule ||
            action.getString("title") != fix.title)
          continue;
        action["edit"] = file.workspaceEditOf(fix.edits);
        return done(json::Value(std::move(action)));
      }
    }
    done(refusal("this change cannot be written into the text with certainty"));
  };
  if (params.isRefactoring)
    file.document().findRefactorings(span, /*wantsEdits=*/true, finish);
  else
    findFindingsAt(file.document(), span, /*wantsEdits=*/true, finish);
}

} // namespace slicewise::lsp
