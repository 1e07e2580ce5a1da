# Clang blames our std::stable_sort for a deprecated call inside libstdc++ 12.
add_compile_options(-Wall -Wextra -Wno-deprecated-declarations -Wno-missing-field-initializers
                    $<$<BOOL:${SLICEWISE_WERROR}>:-Werror>)
include_directories(SYSTEM ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS} ${DTL_INCLUDE_DIR})

# slicewise_layer(NAME [IR] DEPENDS ...) makes the folder NAME a library.
# Layers marked IR share one precompiled header of MLIR.
function(slicewise_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 LAYER "IR" "" "DEPENDS")
  set(target slicewise-${name})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_library(${target} STATIC ${sources})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
  target_link_libraries(${target} PUBLIC ${LAYER_DEPENDS})
  set_property(GLOBAL APPEND PROPERTY SLICEWISE_LAYERS ${target})
  if(LAYER_IR)
    target_precompile_headers(${target} REUSE_FROM slicewise-mlir-headers)
  endif()
endfunction()
