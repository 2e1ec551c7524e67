cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES CXX)

if(CHECKOUT)
  include(FetchContent)
  FetchContent_Declare(genbindings SOURCE_DIR "${CHECKOUT}")
  FetchContent_MakeAvailable(genbindings)
else()
  find_package(genbindings REQUIRED)
endif()

# The header can be parsed only with the include folder, definition and standard that this target passes on.
add_library(zoo INTERFACE)
target_include_directories(zoo INTERFACE include)
target_compile_definitions(zoo INTERFACE "ZOO_MOTTO=\"eat, sleep\"" "$<$<COMPILE_LANGUAGE:CXX>:ZOO_LEGS=4>")
target_compile_features(zoo INTERFACE cxx_std_20)

add_executable(host host.cpp)
genbindings_add_bindings(host CONFIG config/zoo.ini PARTS 2)
target_link_libraries(host zoo)

genbindings_add_module(zoo_module CONFIG config/zoo.ini LINK zoo PARTS 2)

# Defined after the calls. Its sources parse only with what it keeps private.
add_subdirectory(care)
target_link_libraries(zoo INTERFACE "$<BUILD_INTERFACE:zoo::care>")
