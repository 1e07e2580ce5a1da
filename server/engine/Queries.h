#pragma once

#include "engine/Engine.h"

namespace slicewise {

/// Takes a result, or nothing if that is no longer to be had.
template <typename Result>
using Callback = std::function<void(std::optional<Result>)>;

/// A request to one unit, and the way back from it to the file.
struct Question {
  Request request;
  OriginMap origins;
  /// See Job.
  std::uint64_t subject = 0;
};

/// The questions about one text that are under way.
class Queries {
public:
  explicit Queries(Engine &engine) : engine(engine) {}
  Queries(const Queries &) = delete;
  Queries &operator=(const Queries &) = delete;
  ~Queries() { abandon(); }

  /// The responses make one, with offsets of the file.
  void ask(std::vector<Question> questions, Callback<Response> done);
  /// Gives each callback nothing, and stops the work.
  void abandon();

private:
  struct Query;

  Engine &engine;
  std::vector<std::shared_ptr<Query>> queries;
};

} // namespace slicewise
