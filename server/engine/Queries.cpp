#include "engine/Queries.h"

#include "engine/UnitResults.h"

#include "llvm/ADT/STLExtras.h"

namespace slicewise {

struct Queries::Query {
  void add(Response response, const OriginMap &origins) {
    for (Finding &finding : response.findings)
      sum.findings.push_back(inFile(std::move(finding), origins));
    for (Step &step : response.steps) {
      step.span = origins.toOrigin(step.span);
      sum.steps.push_back(std::move(step));
    }
    for (Edit &edit : response.edits)
      sum.edits.push_back({origins.toOrigin(edit.span), std::move(edit.text)});
    sum.fixCount += response.fixCount;
    sum.text += response.text;
    llvm::append_range(sum.words, response.words);
  }

  std::vector<Question> questions;
  Callback<Response> done;
  size_t answered = 0;
  Response sum;
};

void Queries::ask(std::vector<Question> questions, Callback<Response> done) {
  if (questions.empty())
    return done(Response());
  std::shared_ptr<Query> owner = queries.emplace_back(
      std::make_shared<Query>(Query{std::move(questions), std::move(done)}));
  for (const Question &question : owner->questions) {
    auto finish = [this, &query = *owner, &question](Response response) {
      query.add(std::move(response), question.origins);
      if (++query.answered < query.questions.size())
        return;
      Response sum = std::move(query.sum);
      sortEdits(sum.edits);
      Callback<Response> done = std::move(query.done);
      std::erase_if(queries,
                    [&](const auto &each) { return each.get() == &query; });
      done(std::move(sum));
    };
    engine.submit({.makeRequest = [&question] { return question.request; },
                   .finish = finish,
                   .isUrgent = true,
                   .owner = owner,
                   .subject = question.subject});
  }
}

void Queries::abandon() {
  for (const std::shared_ptr<Query> &query : std::exchange(queries, {}))
    query->done(std::nullopt);
}

} // namespace slicewise
