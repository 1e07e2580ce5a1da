cmake_minimum_required(VERSION 3.25)
project(slicewise VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Language server and linter for MLIR's slice operations")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# CMake also forgets a preset's choice when it finds the compiler under another path.
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

option(SLICEWISE_WERROR "Treat compiler warnings as errors" OFF)
option(SLICEWISE_FUZZERS "Link the fuzzers with libFuzzer" OFF)
option(SLICEWISE_MIMALLOC "Link the programs with mimalloc, which makes them about 8% faster" ON)
option(SLICEWISE_UNITY "Compile the sources of each folder together, so that their headers are parsed once" ON)
option(SLICEWISE_TESTS "Define the test targets" ${PROJECT_IS_TOP_LEVEL})
set(SLICEWISE_OPTIMIZED "" CACHE STRING "Layers to compile with -O1 in a build that is otherwise not optimized")

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)

add_subdirectory(analyses)
add_subdirectory(server)
include(cmake/Install.cmake)
if(SLICEWISE_TESTS)
  enable_testing()
  add_subdirectory(tests EXCLUDE_FROM_ALL)
endif()
