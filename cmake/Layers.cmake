# Clang blames our std::stable_sort for a deprecated call inside libstdc++ 12.
add_compile_options(-Wall -Wextra -Wno-deprecated-declarations -Wno-missing-field-initializers
                    $<$<BOOL:${SLICEWISE_WERROR}>:-Werror>)
include_directories(SYSTEM ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS} ${DTL_INCLUDE_DIR})

# slicewise_layer(NAME [IR] [USES LAYER...] [LINKS LIBRARY...]) makes the folder NAME a library.
# It can include only its own headers and those of the layers that it uses, directly or not.
# Layers marked IR share one precompiled header of MLIR.
function(slicewise_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 LAYER "IR" "" "USES;LINKS")
  set(target slicewise-${name})
  list(TRANSFORM LAYER_USES PREPEND slicewise-)
  foreach(used IN LISTS LAYER_USES)
    if(NOT TARGET ${used})
      message(FATAL_ERROR "The layer ${name} uses ${used}, which does not stand above it.")
    endif()
  endforeach()

  # An include folder that shows this one layer, so that the compiler finds no other by accident.
  set(view ${CMAKE_CURRENT_BINARY_DIR}/include-${name})
  file(MAKE_DIRECTORY ${view})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${view}/${name} SYMBOLIC)

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_library(${target} STATIC ${sources})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${view}>)
  target_link_libraries(${target} PUBLIC ${LAYER_USES} ${LAYER_LINKS})
  set_property(GLOBAL APPEND PROPERTY SLICEWISE_LAYERS ${target})
  if(name IN_LIST SLICEWISE_OPTIMIZED)
    target_compile_options(${target} PRIVATE -O1)
  endif()
  if(LAYER_IR)
    target_precompile_headers(${target} REUSE_FROM slicewise-mlir-headers)
  endif()
endfunction()
