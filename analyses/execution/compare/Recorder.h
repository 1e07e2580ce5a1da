#pragma once

#include "execution/observe/Datum.h"

namespace slicewise::execution {

/// Keeps the values that the statements of a run have had, within limits. The
/// loops that come after a limit are compiled, and so are hardly slowed.
class Recorder : public Observer {
public:
  /// The values that one result, argument or written buffer has had, in order.
  struct History {
    struct Instance {
      IndexSpan shape() const {
        return value ? IndexSpan(value->sizes) : IndexSpan();
      }
      Cell at(std::int64_t position) const {
        return value ? value->atPosition(position) : cell;
      }

      /// A scalar has only `cell`.
      Cell cell;
      std::unique_ptr<Shaped> value;
      /// This grows through the run.
      std::int64_t time;
    };

    std::vector<Instance> instances;
    /// Whether there are more instances than these.
    bool isCut = false;
  };
  /// A value, and for a written buffer also the op that has written it.
  using Key = std::pair<mlir::Value, mlir::Operation *>;

  static Key keyOf(mlir::Value value, mlir::Operation *writer = nullptr) {
    return {value, value.getDefiningOp() == writer ? nullptr : writer};
  }
  /// Gives null for a value that was not seen.
  const History *historyOf(Key key) const;
  /// Whether the history is known to have each instance.
  bool isComplete(Key key) const;

  void reach(std::uint32_t number, const CallState &call) override;
  std::uint32_t steppedLevel(const CallState &) const override {
    return hasRoom() ? allLevels : 0;
  }
  bool wantsBodyOf(mlir::Operation *op, std::int64_t points,
                   const CallState &call) const override;

  llvm::MapVector<Key, History> histories;

private:
  bool hasRoom(std::int64_t more = 0) const;
  bool isInCutOp(Key key) const;
  void record(Key key, const CallState &call);

  std::int64_t time = 0;
  std::int64_t timeAtStatement = 0;
  std::int64_t bytes = 0;
  /// The statement of the entry that is running.
  mlir::Operation *statement = nullptr;
  /// The ops in which some iterations were not recorded.
  mutable llvm::DenseSet<mlir::Operation *> cutOps;
  bool hasCutAny = false;
};

} // namespace slicewise::execution
