# The runtime library, and the Lua that it is built for.

set(GENBINDINGS_LUA lua5.3 CACHE STRING "The Lua to build for: a CMake target or a pkg-config name")

function(_genbindings_add_lua)
  set(lua "${GENBINDINGS_LUA}")
  if(NOT TARGET "${lua}")
    find_package(PkgConfig QUIET)
    if(PKG_CONFIG_FOUND)
      pkg_check_modules(genbindings_${lua} QUIET IMPORTED_TARGET GLOBAL "${lua}")
    endif()
    if(NOT TARGET PkgConfig::genbindings_${lua})
      message(FATAL_ERROR
        "genbindings: GENBINDINGS_LUA is '${lua}', which is neither a target nor known to pkg-config. "
        "Install Lua's development package (on Debian: liblua5.3-dev and pkg-config), "
        "or set GENBINDINGS_LUA to a Lua target that is defined before genbindings is loaded.")
    endif()
    set(lua PkgConfig::genbindings_${lua})
  endif()
  add_library(genbindings_lua INTERFACE)
  add_library(genbindings::lua ALIAS genbindings_lua)
  target_link_libraries(genbindings_lua INTERFACE ${lua})
endfunction()

# What the runtime and generated code need, whatever the engine is compiled with.
function(_genbindings_own_options result)
  get_directory_property(options COMPILE_OPTIONS)
  if(MSVC)
    set(${result} /EHsc /bigobj PARENT_SCOPE)
  elseif(MINGW)
    set(${result} -fexceptions -Wa,-mbig-obj PARENT_SCOPE)
  elseif(EMSCRIPTEN AND "${CMAKE_CXX_FLAGS};${options}" MATCHES "-fwasm-exceptions")
    set(${result} -fwasm-exceptions -fcxx-exceptions PARENT_SCOPE) # the first does not undo -fno-exceptions
  else()
    set(${result} -fexceptions PARENT_SCOPE)
  endif()
endfunction()

function(_genbindings_add_runtime)
  get_filename_component(runtime "${CMAKE_CURRENT_FUNCTION_LIST_DIR}" DIRECTORY)
  find_package(Threads REQUIRED)

  add_library(genbindings_runtime STATIC EXCLUDE_FROM_ALL "${runtime}/src/genbindings.cpp")
  add_library(genbindings::runtime ALIAS genbindings_runtime)
  set_target_properties(genbindings_runtime PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_features(genbindings_runtime PUBLIC cxx_std_17)
  _genbindings_own_options(options)
  target_compile_options(genbindings_runtime PRIVATE ${options})
  if(EMSCRIPTEN)
    target_link_options(genbindings_runtime INTERFACE ${options})
  endif()
  target_link_libraries(genbindings_runtime PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
  target_include_directories(genbindings_runtime PUBLIC "${runtime}/include")
  # Lua's headers without its library: a loadable module must use the copy of Lua that loads it.
  target_include_directories(genbindings_runtime SYSTEM PUBLIC
    "$<TARGET_PROPERTY:genbindings_lua,INTERFACE_INCLUDE_DIRECTORIES>")
  target_compile_definitions(genbindings_runtime PUBLIC
    "$<TARGET_PROPERTY:genbindings_lua,INTERFACE_COMPILE_DEFINITIONS>")
endfunction()

# The tolua++ API, with the headers of the shipped profiles. It is built only for those who link it.
function(_genbindings_add_compat)
  get_filename_component(runtime "${CMAKE_CURRENT_FUNCTION_LIST_DIR}" DIRECTORY)
  get_filename_component(root "${runtime}" DIRECTORY)
  set(profiles "${root}/profiles") # in a wheel
  if(NOT IS_DIRECTORY "${profiles}")
    set(profiles "${root}/config/profiles")
  endif()
  file(GLOB sources "${runtime}/compat/src/*.cpp")
  add_library(genbindings_compat STATIC EXCLUDE_FROM_ALL ${sources})
  add_library(genbindings::compat ALIAS genbindings_compat)
  set_target_properties(genbindings_compat PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_include_directories(genbindings_compat PUBLIC "${runtime}/compat/include" "${profiles}/include")
  _genbindings_own_options(options)
  target_compile_options(genbindings_compat PRIVATE ${options})
  target_link_libraries(genbindings_compat PUBLIC genbindings_runtime)
endfunction()
