#include "engine/Document.h"

#include "rules/Rule.h"
#include "text/Expectations.h"

#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

namespace slicewise {

/// Requests to several units, whose responses make one answer.
struct Document::Query {
  size_t unanswered = 0;
  Response sum;
  Callback<Response> done;
};

static std::pair<std::uint64_t, std::uint64_t> hashOf(const Unit &unit) {
  llvm::XXH128_hash_t text =
      llvm::xxh3_128bits(llvm::arrayRefFromStringRef(unit.text));
  llvm::hash_code rest = llvm::hash_combine(text.low64, unit.isExcerpt);
  for (Span span : unit.owned)
    rest = llvm::hash_combine(rest, span.begin, span.end);
  return {text.high64, rest};
}

static void moveToFile(std::vector<Edit> &edits, const OriginMap &origins) {
  for (Edit &edit : edits)
    edit.span = origins.toOrigin(edit.span);
}

static Finding inFile(Finding finding, const OriginMap &origins) {
  finding.span = origins.toOrigin(finding.span);
  finding.statement = origins.toOrigin(finding.statement);
  for (Note &note : finding.notes)
    note.span = origins.toOrigin(note.span);
  for (Fix &fix : finding.fixes)
    moveToFile(fix.edits, origins);
  return finding;
}

Document::~Document() { abandonCallbacks(); }

void Document::abandonCallbacks() {
  for (auto &[depth, done] : std::exchange(waiters, {}))
    done(std::nullopt);
  for (const std::shared_ptr<Query> &query : std::exchange(queries, {}))
    query->done(std::nullopt);
}

void Document::setText(std::string text) {
  abandonCallbacks();
  source = std::move(text);
  placements.clear();
  functions.clear();
  unitsBelow = {};
  auto previous = std::exchange(slotsByHash, {});
  for (const Chunk &chunk : outlineOf(source)) {
    for (const OutlineItem &item : chunk.items)
      if (item.kind == OutlineItem::Kind::Function && item.body)
        functions.push_back(item.span);
    for (PlacedUnit &placed : unitsOf(source, chunk)) {
      auto [entry, isNew] = slotsByHash.try_emplace(hashOf(placed.unit));
      if (isNew) {
        auto kept = previous.find(entry->first);
        entry->second = kept != previous.end()
                            ? kept->second
                            : std::make_shared<Slot>(
                                  Slot{std::move(placed.unit), {}, {}, {}});
        tally(*entry->second, +1);
      }
      placements.push_back(
          {entry->second, std::move(placed.origins), chunk.dump});
    }
  }
}

void Document::tally(const Slot &slot, int sign) {
  for (auto [depth, count] : llvm::enumerate(unitsBelow))
    if (slot.reached < static_cast<Depth>(depth))
      count += sign;
}

void Document::request(const std::shared_ptr<Slot> &slot, Depth depth) {
  slot->requested = depth;
  // A slot lives only while the document holds it, so `this` is good with it.
  std::weak_ptr<Slot> weak = slot;
  auto makeRequest = [this, weak, depth]() -> std::optional<Request> {
    std::shared_ptr<Slot> wanted = weak.lock();
    if (!wanted)
      return std::nullopt;
    return Request{.unit = wanted->unit, .depth = depth, .rules = rules};
  };
  auto finish = [this, weak, depth](Response response) {
    std::shared_ptr<Slot> wanted = weak.lock();
    if (!wanted || wanted->reached >= depth)
      return;
    tally(*wanted, -1);
    wanted->reached = depth;
    wanted->findings = std::move(response.findings);
    wanted->verdicts = std::move(response.verdicts);
    tally(*wanted, +1);
    wanted.reset();
    answerWaiters();
  };
  engine.submit({makeRequest, finish, /*isUrgent=*/depth == Depth::Errors});
}

void Document::analyze(Depth depth, Callback<std::vector<Finding>> done) {
  for (const Placement &placement : placements)
    if (placement.slot->requested < depth)
      request(placement.slot, depth);
  waiters.emplace_back(depth, std::move(done));
  answerWaiters();
}

void Document::answerWaiters() {
  // A callback may add a waiter or change the text, so look afresh each time.
  while (true) {
    auto ready = llvm::find_if(
        waiters, [&](const auto &waiter) { return hasReached(waiter.first); });
    if (ready == waiters.end())
      return;
    Callback<std::vector<Finding>> done = std::move(ready->second);
    waiters.erase(ready);
    done(findings());
  }
}

std::vector<Finding> Document::findings() const {
  std::vector<Finding> all;
  for (const Placement &placement : placements) {
    for (const Finding &finding : placement.slot->findings) {
      all.push_back(inFile(finding, placement.origins));
      if (!placement.dump.empty() && finding.rule != "unknown-dialect")
        all.back().message += " (IR Dump " + placement.dump + ")";
    }
  }
  llvm::stable_sort(all, [](const Finding &a, const Finding &b) {
    return std::tie(a.span.begin, a.severity) <
           std::tie(b.span.begin, b.severity);
  });
  bool hasErrors = llvm::any_of(all, [](const Finding &finding) {
    return finding.severity == Severity::Error;
  });
  Expectations expectations(hasErrors ? source : std::string_view());
  std::set<std::string> dialectNotes;
  std::erase_if(all, [&](const Finding &finding) {
    return finding.rule == "unknown-dialect"
               ? !dialectNotes.insert(finding.message).second
               : expectations.announce(finding);
  });
  return all;
}

std::vector<SliceVerdict> Document::verdicts() const {
  std::vector<SliceVerdict> all;
  for (const Placement &placement : placements)
    for (const SliceVerdict &verdict : placement.slot->verdicts)
      all.emplace_back(verdict).statement =
          placement.origins.toOrigin(verdict.statement);
  return all;
}

void Document::ask(std::vector<std::pair<const Placement *, Request>> requests,
                   Callback<Response> done) {
  if (requests.empty())
    return done(Response());
  // A query lives only as long as the text, and so as its placements.
  std::weak_ptr<Query> weak = queries.emplace_back(
      std::make_shared<Query>(Query{requests.size(), {}, std::move(done)}));
  for (auto &[placement, request] : requests) {
    auto makeRequest = [weak, placement,
                        request =
                            std::move(request)]() -> std::optional<Request> {
      if (weak.expired())
        return std::nullopt;
      Request whole = request;
      if (placement)
        whole.unit = placement->slot->unit;
      return whole;
    };
    auto finish = [this, weak, placement](Response response) {
      std::shared_ptr<Query> query = weak.lock();
      if (!query)
        return;
      for (Finding &finding : response.findings)
        query->sum.findings.push_back(
            inFile(std::move(finding), placement->origins));
      for (Step &step : response.steps) {
        step.span = placement->origins.toOrigin(step.span);
        query->sum.steps.push_back(std::move(step));
      }
      if (placement)
        moveToFile(response.edits, placement->origins);
      llvm::append_range(query->sum.edits, response.edits);
      query->sum.fixCount += response.fixCount;
      query->sum.text += response.text;
      llvm::append_range(query->sum.words, response.words);
      if (--query->unanswered > 0)
        return;
      std::erase(queries, query);
      sortEdits(query->sum.edits);
      query->done(std::move(query->sum));
    };
    engine.submit({makeRequest, finish, /*isUrgent=*/true});
  }
}

void Document::fix(const RuleSet &fixed, bool unsafeFixes,
                   Callback<FixResult> done) {
  auto hasFix = [fixed](const Finding &finding) {
    return !finding.fixes.empty() && fixed.contains(finding.rule);
  };
  analyze(Depth::Rewrites, [=, this,
                            done = std::move(done)](const auto &analyzed) {
    if (!analyzed)
      return done(std::nullopt);
    Expectations expectations(unsafeFixes ? source : std::string_view());
    std::vector<std::pair<const Placement *, Request>> requests;
    for (const Placement &placement : placements) {
      const std::vector<Finding> &found = placement.slot->findings;
      // A test's expected errors are not to be repaired.
      bool repairs =
          unsafeFixes && llvm::none_of(found, [&](const Finding &finding) {
            return expectations.announce(inFile(finding, placement.origins));
          });
      if (llvm::any_of(found, hasFix))
        requests.emplace_back(
            &placement,
            Request{.task = Task::Fix, .rules = fixed, .unsafeFixes = repairs});
    }
    ask(std::move(requests), [done](std::optional<Response> sum) {
      done(sum ? std::optional(FixResult{std::move(sum->edits), sum->fixCount})
               : std::nullopt);
    });
  });
}

/// One for each unit that owns a part of `place`, with that part as its cursor.
std::vector<std::pair<const Document::Placement *, Request>>
Document::requestsAt(Span place, const Request &request) const {
  std::vector<std::pair<const Placement *, Request>> requests;
  for (const Placement &placement : placements) {
    std::optional<Span> cursor;
    for (Span owned : placement.slot->unit.owned) {
      Span origin = placement.origins.toOrigin(owned);
      // A cursor may stand at the very end.
      if (!origin.contains(place.begin) &&
          (place.begin != source.size() || origin.end != source.size()) &&
          !origin.overlaps(place))
        continue;
      auto inUnit = [&](size_t offset) {
        return owned.begin + std::clamp(offset, origin.begin, origin.end) -
               origin.begin;
      };
      cursor = {cursor ? cursor->begin : inUnit(place.begin),
                inUnit(place.end)};
    }
    if (cursor)
      requests.emplace_back(&placement, request).second.cursor = *cursor;
  }
  return requests;
}

void Document::findRefactorings(Span cursor,
                                Callback<std::vector<Finding>> done) {
  RuleSet hints{"canonicalize"};
  for (const Rule &rule : allRules())
    if (rule.level == Severity::Hint && rule.check &&
        !rules.contains(rule.name))
      hints.emplace(rule.name);
  ask(requestsAt(cursor, {.task = Task::Refactor, .rules = hints}),
      [done = std::move(done)](std::optional<Response> sum) {
        done(sum ? std::optional(std::move(sum->findings)) : std::nullopt);
      });
}

void Document::listOps(Span typed, Callback<Response> done) {
  ask({{nullptr,
        {.task = Task::CompleteOp,
         .unit = Unit::whole(std::string(typed.of(source)))}}},
      std::move(done));
}

std::optional<Span> Document::functionAt(size_t offset) const {
  auto found = llvm::partition_point(
      functions, [&](Span function) { return function.end <= offset; });
  return found != functions.end() && found->contains(offset)
             ? std::optional(*found)
             : std::nullopt;
}

void Document::preview(Span place, Callback<Response> done) {
  ask(requestsAt(place, {.task = Task::Preview, .rules = {"not-analyzed"}}),
      [this, done = std::move(done)](std::optional<Response> sum) {
        // Workers finish in any order, and the steps of one function keep
        // theirs.
        if (sum)
          llvm::stable_sort(sum->steps, [&](const Step &a, const Step &b) {
            return functionAt(a.span.begin) < functionAt(b.span.begin);
          });
        done(std::move(sum));
      });
}

} // namespace slicewise
