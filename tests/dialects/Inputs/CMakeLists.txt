cmake_minimum_required(VERSION 3.25)
project(toy-lint CXX)

find_package(slicewise REQUIRED CONFIG)
add_executable(toy-lint ToyMain.cpp)
target_link_libraries(toy-lint PRIVATE slicewise::main)
