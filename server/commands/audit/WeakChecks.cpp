#include "commands/audit/WeakChecks.h"

#include "os/QuietErrors.h"
#include "text/lit/update/Matching.h"

namespace slicewise::commands {

using namespace text;

namespace {

/// The outputs of all chunks, as FileCheck gets them, and what it finds there.
struct CheckedOutput {
  CheckedOutput(std::string_view test, const FileCheckCall &call,
                llvm::ArrayRef<ChunkChange> chunks,
                llvm::function_ref<std::string(const ChunkChange &)> outputOf) {
    std::string output;
    for (const ChunkChange &chunk : chunks) {
      if (!starts.empty())
        output += outputMarker;
      starts.push_back(output.size());
      output += outputOf(chunk);
    }
    // FileCheck's library prints each undefined variable itself.
    os::QuietErrors quiet;
    if (llvm::Expected<Matches> result = matchChecks(test, call, output)) {
      matches = std::move(*result);
      passes = matches.failed.empty() && !matches.found.empty();
    } else {
      llvm::consumeError(result.takeError());
    }
  }

  bool anyStartsIn(llvm::ArrayRef<Matches::Match> all, size_t chunk,
                   Span span) const {
    return llvm::any_of(all, [&](const Matches::Match &match) {
      return match.span.begin >= starts[chunk] + span.begin &&
             match.span.begin < starts[chunk] + span.end;
    });
  }

  std::vector<size_t> starts;
  Matches matches;
  bool passes = false;
};

} // namespace

std::map<const ChunkChange::Function *, CheckStrength>
findWeakChecks(std::string_view test, const FileCheckCall &call,
               llvm::ArrayRef<ChunkChange> chunks) {
  CheckedOutput real(test, call, chunks, [](const ChunkChange &chunk) {
    return chunk.output.changed;
  });
  if (!real.passes)
    return {};
  // One run on the output without any pass rules out most functions. A run for
  // each of them would take quadratic time.
  CheckedOutput plain(test, call, chunks, [](const ChunkChange &chunk) {
    return chunk.output.unchanged;
  });
  std::map<const ChunkChange::Function *, CheckStrength> strengths;
  for (size_t index = 0; index < chunks.size(); ++index) {
    const ChunkChange &own = chunks[index];
    for (const auto &function : llvm::make_second_range(own.functions)) {
      if (!function.isChanged || own.hasExpectation ||
          plain.anyStartsIn(plain.matches.failed, index, function.unchanged))
        continue;
      CheckedOutput mixed(test, call, chunks, [&](const ChunkChange &chunk) {
        return &chunk == &own ? own.outputWithout(function)
                              : chunk.output.changed;
      });
      if (mixed.passes)
        strengths[&function] =
            real.anyStartsIn(real.matches.found, index, function.changed)
                ? CheckStrength::Weak
                : CheckStrength::Absent;
    }
  }
  return strengths;
}

} // namespace slicewise::commands
