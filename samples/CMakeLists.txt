# Each sample is a program that takes a script: build/samples/pets samples/pets/pets.lua

add_library(script_host STATIC host/script_host.cpp)
target_include_directories(script_host PUBLIC .)
target_link_libraries(script_host PUBLIC genbindings::runtime genbindings::lua)

set(config "${PROJECT_SOURCE_DIR}/config")

add_executable(duel duel/duel_main.cpp duel/duel.cpp)
genbindings_add_bindings(duel CONFIG "${config}/duel.ini" SECTION duel LINK script_host PARTS 1)

add_executable(arena duel/arena_main.cpp duel/duel.cpp)
genbindings_add_bindings(arena CONFIG "${config}/duel.ini" SECTION arena LINK script_host PARTS 1)

add_executable(cutscene cutscene/main.cpp cutscene/keyboard.cpp cutscene/stage.cpp)
genbindings_add_bindings(cutscene CONFIG "${config}/cutscene.ini" LINK script_host PARTS 1)

add_executable(patrol patrol/main.cpp)
target_include_directories(patrol PRIVATE patrol)
genbindings_add_bindings(patrol CONFIG patrol/patrol.ini LINK genbindings::runtime genbindings::lua PARTS 1)

find_package(PkgConfig REQUIRED)
pkg_check_modules(jsoncpp IMPORTED_TARGET jsoncpp)
if(jsoncpp_FOUND)
  add_executable(pets
    pets/main.cpp pets/guide_manager.cpp pets/json_converter.cpp pets/network_manager.cpp pets/pet_model.cpp)
  genbindings_add_bindings(pets CONFIG "${config}/pets.ini" LINK script_host PkgConfig::jsoncpp PARTS 1)
else()
  message(STATUS "The pets sample is left out: it needs jsoncpp")
endif()

find_library(BOX2D_LIBRARY box2d)
if(BOX2D_LIBRARY)
  add_executable(box2d box2d/main.cpp)
  genbindings_add_bindings(box2d CONFIG "${config}/libraries/box2d_sample.ini" LINK script_host "${BOX2D_LIBRARY}")
else()
  message(STATUS "The box2d sample is left out: it needs Box2D")
endif()
