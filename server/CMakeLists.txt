# The header-only libraries are in no installed header.
slicewise_layer(workers USES service LINKS $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
slicewise_layer(document USES workers)
slicewise_layer(config USES document)
slicewise_layer(report USES config LINKS pugixml::pugixml)
slicewise_layer(lint USES report)
slicewise_layer(blame USES lint stages)
slicewise_layer(pipeline USES blame reduction)
slicewise_layer(testing USES pipeline updating)
slicewise_layer(lsp USES config)
slicewise_layer(cli USES testing lsp LINKS $<BUILD_INTERFACE:CLI11::CLI11>)
target_compile_definitions(slicewise-workers PUBLIC $<BUILD_INTERFACE:SLICEWISE_VERSION="${PROJECT_VERSION}">)
target_compile_features(slicewise-cli INTERFACE cxx_std_17)
target_include_directories(slicewise-cli PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

add_executable(slicewise slicewise.cpp)
target_link_libraries(slicewise PRIVATE slicewise-cli)
# The layer lsp has the target's natural name.
add_executable(lsp-program slicewise-lsp.cpp)
set_target_properties(lsp-program PROPERTIES OUTPUT_NAME slicewise-lsp)
target_link_libraries(lsp-program PRIVATE slicewise-cli)
add_dependencies(slicewise lsp-program)
