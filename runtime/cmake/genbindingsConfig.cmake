# Defines the targets genbindings::runtime, genbindings::compat and genbindings::lua,
# and the functions genbindings_add_bindings and genbindings_add_module.

if(CMAKE_VERSION VERSION_LESS 3.21)
  message(FATAL_ERROR "genbindings needs CMake 3.21 or newer")
endif()
if(TARGET genbindings_runtime)
  return()
endif()

cmake_policy(PUSH)
cmake_policy(VERSION 3.21)
include("${CMAKE_CURRENT_LIST_DIR}/generator.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/runtime.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/target_flags.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/source_list.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/bindings.cmake")
_genbindings_add_lua()
_genbindings_add_runtime()
_genbindings_add_compat()
cmake_policy(POP)
