find_package(MLIR REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/mlir)
if(NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(FATAL_ERROR "slicewise needs MLIR 22, but ${MLIR_DIR} holds ${LLVM_VERSION}. "
                      "Set MLIR_DIR to the lib/cmake/mlir folder of an MLIR 22.")
endif()
if(NOT TARGET MLIR OR NOT TARGET LLVM)
  message(FATAL_ERROR "slicewise links the shared libMLIR and libLLVM. "
                      "Build MLIR with -DLLVM_LINK_LLVM_DYLIB=ON.")
endif()
if(NOT LLVM_ENABLE_RTTI)
  message(FATAL_ERROR "slicewise derives from LLVM's classes and uses RTTI. Build MLIR with -DLLVM_ENABLE_RTTI=ON.")
endif()

find_package(nlohmann_json 3.11 REQUIRED)
find_package(cereal 1.3 REQUIRED)
find_package(CLI11 2.1 REQUIRED)
if(SLICEWISE_MIMALLOC)
  find_package(mimalloc 2 REQUIRED)
endif()
find_package(pugixml 1.11 REQUIRED)
set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS context)
# Debian's Z3 has no CMake package.
find_path(Z3_INCLUDE_DIR z3++.h PATH_SUFFIXES z3 REQUIRED)
find_library(Z3_LIBRARY z3 REQUIRED)
add_library(Z3::Z3 UNKNOWN IMPORTED)
set_target_properties(Z3::Z3 PROPERTIES IMPORTED_LOCATION ${Z3_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${Z3_INCLUDE_DIR})
# Debian's CMake package of libzip fails without libzip's tools.
find_path(ZIP_INCLUDE_DIR zip.h REQUIRED)
find_library(ZIP_LIBRARY zip REQUIRED)
add_library(Zip::Zip UNKNOWN IMPORTED)
set_target_properties(Zip::Zip PROPERTIES IMPORTED_LOCATION ${ZIP_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${ZIP_INCLUDE_DIR})
find_path(DTL_INCLUDE_DIR dtl/dtl.hpp REQUIRED)

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # Without this sloppiness ccache refuses files that use a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER
      env CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE_PROGRAM})
  add_compile_options("$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endif()
