slicewise_layer(engine DEPENDS slicewise-rules nlohmann_json::nlohmann_json)
slicewise_layer(lint DEPENDS slicewise-engine)
slicewise_layer(lsp DEPENDS slicewise-engine)
slicewise_layer(cli DEPENDS slicewise-lint slicewise-lsp CLI11::CLI11)
target_compile_definitions(slicewise-engine PUBLIC SLICEWISE_VERSION="${PROJECT_VERSION}")

add_executable(slicewise slicewise.cpp)
target_link_libraries(slicewise PRIVATE slicewise-cli)
