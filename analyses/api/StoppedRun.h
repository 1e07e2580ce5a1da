#pragma once

#include "api/Debugger.h"
#include "api/RunnableText.h"
#include "execution/debug/Controller.h"

namespace slicewise::api {

/// The frames and the variables of a run at one stop.
class StoppedRun : public DebugInspector {
public:
  /// The ids and the references that it gives are counted with `lastId`, so
  /// that none of an earlier stop is taken for one of this.
  StoppedRun(const RunnableText::Function &function,
             const execution::Controller &controller, std::int64_t &lastId);

  std::vector<DebugFrame> frames() const override;
  llvm::Expected<std::vector<DebugVariable>>
  scopes(std::int64_t frame) override;
  llvm::Expected<std::vector<DebugVariable>>
  children(std::int64_t reference, ChildRange range) override;
  llvm::Expected<DebugVariable> evaluate(llvm::StringRef expression,
                                         std::int64_t frame) override;
  llvm::Expected<SavedArrays> save(std::int64_t reference,
                                   bool widens) override;

private:
  struct Frame {
    DebugFrame shown;
    const execution::CallState *call;
    mlir::Operation *statement;
    bool isInThread;
  };
  /// A name that has not been read yet. Anything but a value is read as an
  /// expression.
  struct Member {
    std::string name;
    mlir::Value value;
  };
  struct Group {
    const Frame *frame;
    std::vector<Member> members;
  };
  /// Some indices of the first dimension of a value.
  struct Array {
    execution::Datum datum;
    std::string expression;
    bool isWhole = false;
    std::int64_t begin = 0;
    std::int64_t end = 0;
  };

  llvm::Expected<const Frame *> frameOf(std::int64_t id) const;
  llvm::Expected<execution::Datum> read(llvm::StringRef expression,
                                        const Frame &frame) const;
  DebugVariable
  variableOf(std::string name, std::string expression, execution::Datum datum,
             bool isWhole,
             std::int64_t mostScanned = limits::maxQuicklyScannedElements);
  std::vector<DebugVariable> namedChildrenOf(const Array &array);
  std::vector<DebugVariable> indexedChildrenOf(const Array &array,
                                               ChildRange range);

  const RunnableText::Function &function;
  const execution::Machine &machine;
  std::int64_t &lastId;
  std::vector<Frame> stack;
  std::map<std::int64_t, std::variant<Group, Array>> handles;
};

/// The place at which a debugger shows an op. That of an implicit terminator is
/// the brace that closes its region.
Span placeOfStatement(mlir::Operation *op,
                      const RunnableText::Function &function);

} // namespace slicewise::api
