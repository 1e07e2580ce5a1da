#include "execution/backends/Jit.h"

#include "support/Limits.h"

#include "llvm/ExecutionEngine/Orc/CompileUtils.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/thread.h"

#include <map>

namespace slicewise::execution {
namespace {

namespace orc = llvm::orc;

/// The emitter has already folded, unrolled and vectorized, so a few passes do.
constexpr llvm::StringLiteral kernelPasses =
    "function(sroa,early-cse<memssa>,simplifycfg,"
    "instcombine<no-verify-fixpoint>,loop-mssa(loop-rotate,licm),simplifycfg)";

class Jit {
public:
  static llvm::Expected<std::unique_ptr<Jit>> create() {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
    auto host = orc::JITTargetMachineBuilder::detectHost();
    if (!host)
      return host.takeError();
    host->setCodeGenOptLevel(llvm::CodeGenOptLevel::Less);
    host->setRelocationModel(llvm::Reloc::PIC_);
    host->setCodeModel(llvm::CodeModel::Small);
    auto jit = std::make_unique<Jit>();
    if (llvm::Error error = host->createTargetMachine().moveInto(jit->target))
      return error;
    const std::vector<std::string> &features =
        host->getFeatures().getFeatures();
    jit->hasFloatExtensions = host->getTargetTriple().isAArch64() ||
                              (llvm::is_contained(features, "+fma") &&
                               llvm::is_contained(features, "+f16c"));
    if (llvm::Error error = orc::LLJITBuilder()
                                .setJITTargetMachineBuilder(std::move(*host))
                                .setLinkProcessSymbolsByDefault(false)
                                .setPlatformSetUp(orc::setUpInactivePlatform)
                                .create()
                                .moveInto(jit->linker))
      return error;
    return jit;
  }

  llvm::Expected<std::shared_ptr<const MachineCode>>
  compile(ModuleGenerator generate) {
    llvm::LLVMContext context;
    context.setDiscardValueNames(true);
    llvm::Module module("", context);
    module.setDataLayout(target->createDataLayout());
    module.setTargetTriple(target->getTargetTriple());
    generate(module, hasFloatExtensions);
    std::string text;
    llvm::raw_string_ostream out(text);
    out << module;
    auto key = llvm::BLAKE3::hash(llvm::arrayRefFromStringRef(text));
    if (auto known = cache.find(key); known != cache.end())
      return known->second;
    text.clear();
    if (llvm::verifyModule(module, &out))
      return llvm::createStringError(text);
    optimize(module);
    llvm::Expected<std::shared_ptr<const MachineCode>> code = link(module);
    if (cache.size() == limits::maxCachedKernels)
      cache.clear();
    if (code)
      cache[key] = *code;
    return code;
  }

private:
  void optimize(llvm::Module &module) {
    llvm::LoopAnalysisManager loops;
    llvm::FunctionAnalysisManager functions;
    llvm::CGSCCAnalysisManager components;
    llvm::ModuleAnalysisManager modules;
    llvm::PassBuilder builder(target.get());
    builder.registerModuleAnalyses(modules);
    builder.registerCGSCCAnalyses(components);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, components, modules);
    llvm::ModulePassManager passes;
    llvm::cantFail(builder.parsePassPipeline(passes, kernelPasses));
    passes.run(module, modules);
  }

  llvm::Expected<std::shared_ptr<const MachineCode>>
  link(llvm::Module &module) {
    std::string name = "kernel" + std::to_string(kernelCount++);
    module.begin()->setName(name);
    auto object = orc::SimpleCompiler(*target)(module);
    if (!object)
      return object.takeError();
    orc::ResourceTrackerSP tracker =
        linker->getMainJITDylib().createResourceTracker();
    std::shared_ptr<MachineCode> code(new MachineCode,
                                      [tracker](MachineCode *unused) {
                                        llvm::consumeError(tracker->remove());
                                        delete unused;
                                      });
    if (llvm::Error error = linker->addObjectFile(tracker, std::move(*object)))
      return error;
    llvm::Expected<orc::ExecutorAddr> address = linker->lookup(name);
    if (!address)
      return address.takeError();
    code->address = address->toPtr<void *>();
    return code;
  }

  std::unique_ptr<llvm::TargetMachine> target;
  std::unique_ptr<orc::LLJIT> linker;
  bool hasFloatExtensions = false;
  size_t kernelCount = 0;
  std::map<llvm::BLAKE3Result<>, std::shared_ptr<const MachineCode>> cache;
};

} // namespace

llvm::Expected<std::shared_ptr<const MachineCode>>
compileModule(ModuleGenerator generate) {
  // It is never destroyed, since code may be in use until the process ends.
  static Jit *jit = nullptr;
  if (!jit) {
    llvm::Expected<std::unique_ptr<Jit>> created = Jit::create();
    if (!created)
      return created.takeError();
    jit = created->release();
  }
  // The caller may be a GPU's thread, whose stack is small.
  std::optional<llvm::Expected<std::shared_ptr<const MachineCode>>> code;
  llvm::thread(std::optional(limits::compilerStackBytes), [&] {
    code.emplace(jit->compile(generate));
  }).join();
  return std::move(*code);
}

} // namespace slicewise::execution
