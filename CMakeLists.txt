cmake_minimum_required(VERSION 3.21)
project(genbindings LANGUAGES CXX)

include(runtime/cmake/genbindingsConfig.cmake)

if(PROJECT_IS_TOP_LEVEL)
  enable_testing()
  set_target_properties(genbindings_runtime PROPERTIES EXCLUDE_FROM_ALL OFF)
  foreach(folder IN ITEMS samples tests/runtime)
    if(EXISTS "${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt")
      add_subdirectory(${folder})
    endif()
  endforeach()
endif()
