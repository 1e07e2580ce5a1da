file(CONFIGURE OUTPUT MlirHeaders.cpp CONTENT "")
add_library(slicewise-mlir-headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/MlirHeaders.cpp)
target_precompile_headers(slicewise-mlir-headers PRIVATE
  <llvm/Support/FormatVariadic.h>
  <llvm/ADT/TypeSwitch.h>
  <mlir/AsmParser/AsmParser.h>
  <mlir/AsmParser/AsmParserState.h>
  <mlir/Dialect/Affine/IR/AffineOps.h>
  <mlir/Dialect/Arith/IR/Arith.h>
  <mlir/Dialect/Func/IR/FuncOps.h>
  <mlir/Dialect/Index/IR/IndexOps.h>
  <mlir/Dialect/Linalg/IR/Linalg.h>
  <mlir/Dialect/MemRef/IR/MemRef.h>
  <mlir/Dialect/SCF/IR/SCF.h>
  <mlir/Dialect/SparseTensor/IR/SparseTensor.h>
  <mlir/Dialect/Tensor/IR/Tensor.h>
  <mlir/Dialect/Vector/IR/VectorOps.h>
  <mlir/IR/Dominance.h>
  <mlir/IR/IRMapping.h>
  <mlir/IR/Matchers.h>
  <mlir/IR/PatternMatch.h>
  <mlir/IR/Verifier.h>)

slicewise_layer(support LINKS LLVM)
slicewise_layer(lit-script FOLDERS text/lit/script USES support)
slicewise_layer(syntax FOLDERS text/syntax USES lit-script)
slicewise_layer(units FOLDERS text/units USES syntax)
slicewise_layer(diagnostics USES syntax)
slicewise_layer(lit-checks FOLDERS text/lit/checks USES diagnostics)
slicewise_layer(passlog FOLDERS text/passlog USES units)
slicewise_layer(reduce FOLDERS text/reduce USES syntax)
slicewise_layer(lit-update FOLDERS text/lit/update USES lit-checks passlog)
slicewise_layer(parse IR FOLDERS parse parse/recovery parse/upgrade USES units lit-checks LINKS MLIR)
slicewise_layer(solver FOLDERS proof/solver USES support LINKS MLIR)
slicewise_layer(prover IR FOLDERS proof/symbolic proof/control proof/memory proof/calls USES parse solver)
slicewise_layer(equivalence IR FOLDERS proof/equivalence USES prover)
slicewise_layer(core IR FOLDERS execution/runtime execution/core USES diagnostics LINKS MLIR Boost::context)
slicewise_layer(backends IR FOLDERS execution/backends USES core)
slicewise_layer(translate IR FOLDERS execution/translate execution/dialects execution/dialects/llvm
                execution/dialects/gpu USES backends parse)
slicewise_layer(smt IR FOLDERS execution/smt USES translate LINKS Z3::Z3)
slicewise_layer(symbolic IR FOLDERS execution/symbolic USES smt)
slicewise_layer(observe IR FOLDERS execution/observe execution/debug USES translate)
slicewise_layer(compare IR FOLDERS execution/inputs execution/compare USES symbolic observe)
slicewise_layer(rewrite IR FOLDERS fixes/rewrite USES equivalence compare)
slicewise_layer(rule-support IR FOLDERS rules/support USES rewrite)
slicewise_layer(rules IR USES rule-support)
slicewise_layer(ide IR USES prover)
slicewise_layer(api IR FOLDERS api fixes/apply USES rules ide passlog)

# Each float op is rounded by itself.
foreach(layer core translate compare)
  target_compile_options(slicewise-${layer} PRIVATE -ffp-contract=off)
endforeach()

# dtl has an ill-formed member that we never call, and that Clang rejects on sight.
set_source_files_properties(support/Diff.cpp PROPERTIES COMPILE_OPTIONS
  "$<$<CXX_COMPILER_ID:Clang>:-fdelayed-template-parsing;-Wno-delayed-template-parsing-in-cxx20>")

# `slicewise explain` prints the pages of docs, so they are compiled in.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md ${PROJECT_SOURCE_DIR}/docs/rules/*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
foreach(page IN LISTS pages)
  cmake_path(GET page STEM name)
  file(READ ${page} markdown)
  string(APPEND entries "{\"${name}\", R\"page(${markdown})page\"},\n")
endforeach()
file(CONFIGURE OUTPUT ManualPages.inc CONTENT "@entries@" @ONLY)
target_include_directories(slicewise-diagnostics PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
