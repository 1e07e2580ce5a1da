# The header-only libraries are in no installed header.
slicewise_layer(os USES support)
slicewise_layer(workers USES api os LINKS $<BUILD_INTERFACE:cereal::cereal>)
slicewise_layer(document USES workers)
slicewise_layer(verifier USES document)
slicewise_layer(config USES document LINKS $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
slicewise_layer(report USES config LINKS pugixml::pugixml)
slicewise_layer(check FOLDERS commands/check USES report verifier)
slicewise_layer(pass-commands FOLDERS commands/run commands/compare commands/reduce commands/blame USES check reduce
                LINKS Zip::Zip)
slicewise_layer(lit-commands FOLDERS commands/lit USES check lit-update)
slicewise_layer(audit FOLDERS commands/audit USES pass-commands lit-commands)
slicewise_layer(lsp USES config verifier)
slicewise_layer(dap USES lsp pass-commands)
slicewise_layer(cli USES audit dap LINKS $<BUILD_INTERFACE:CLI11::CLI11>)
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
if(SLICEWISE_MIMALLOC)
  # It replaces malloc, so the linker must keep it though nothing names it.
  foreach(program slicewise lsp-program)
    target_link_libraries(${program} PRIVATE -Wl,--push-state,--no-as-needed mimalloc -Wl,--pop-state)
  endforeach()
endif()
