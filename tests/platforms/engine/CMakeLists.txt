cmake_minimum_required(VERSION 3.21)
project(engine CXX)
set(CMAKE_CXX_STANDARD 17)
add_compile_options(-fno-rtti -Wall -Wextra -Werror)

if(LUA_ARCHIVE)
  add_library(lua STATIC IMPORTED)
  set_target_properties(lua PROPERTIES IMPORTED_LOCATION "${LUA_ARCHIVE}" INTERFACE_INCLUDE_DIRECTORIES "${LUA_INCLUDE}")
  set(GENBINDINGS_LUA lua CACHE STRING "")
endif()
find_package(genbindings REQUIRED)

add_library(engine STATIC engine.cpp)
target_include_directories(engine PUBLIC .)
target_compile_options(engine PUBLIC -fno-exceptions)

add_executable(host host.cpp)
target_precompile_headers(host PRIVATE <cstdio>)
genbindings_add_bindings(host CONFIG api.ini PARTS 1 LINK engine)
