foreach(suite grammar neovim vscode)
  add_test(NAME editors/${suite} COMMAND ${CMAKE_CURRENT_LIST_DIR}/run ${suite} ${PROJECT_BINARY_DIR})
  set_tests_properties(editors/${suite} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900
    ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${LLVM_TOOLS_BINARY_DIR})
endforeach()
# A browser and VS Code need the cores to themselves, and the npm packages must not be installed twice at once.
# It goes first, while the other checks of .ci/run can still fill the time that it waits.
set_tests_properties(editors/vscode PROPERTIES RUN_SERIAL ON COST 1000)
