# genbindings_add_bindings(<target> CONFIG <ini> [options])
#   Compiles the ini's modules into an existing target, and links it with the runtime and Lua.
#
# genbindings_add_module(<target> CONFIG <ini> [options])
#   Makes a new target: <prefix>.so, which Lua loads with require("<prefix>").
#
# Options: SOURCES <file>..., LINK <library>..., SECTION <name>, PROFILE <name|file>, DEFINE <VAR=VALUE>...,
#          OUTPUT_DIRECTORY <dir>, PARTS <n>, REFERENCE, DEPENDS <file|target>..., ARGUMENTS <argument>...,
#          NO_BUILD_SOURCES

function(genbindings_add_bindings target)
  if(NOT TARGET ${target})
    message(FATAL_ERROR "genbindings_add_bindings: '${target}' is not a target. Define it first.")
  endif()
  _genbindings_generate(${target} prefixes ${ARGN})
  _genbindings_link(${target} genbindings::runtime genbindings::lua)
endfunction()

function(genbindings_add_module target)
  add_library(${target} MODULE)
  _genbindings_generate(${target} prefixes ${ARGN})
  list(LENGTH prefixes count)
  if(count GREATER 1)
    message(FATAL_ERROR "genbindings_add_module: the ini has several modules (${prefixes}). Choose one with SECTION.")
  endif()
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME "${prefixes}")
  _genbindings_link(${target} genbindings::runtime)
  if(WIN32)
    _genbindings_link(${target} genbindings::lua) # a DLL cannot leave symbols open
  elseif(APPLE)
    target_link_options(${target} PRIVATE "LINKER:-undefined,dynamic_lookup")
  endif()
endfunction()

# target_link_libraries would force the user's own calls into its form, with or without PUBLIC and PRIVATE.
function(_genbindings_link target)
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${ARGN})
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${ARGN})
endfunction()

function(_genbindings_generate target prefixes_result)
  cmake_parse_arguments(PARSE_ARGV 2 arg "REFERENCE;NO_BUILD_SOURCES" "CONFIG;SECTION;PROFILE;OUTPUT_DIRECTORY;PARTS"
    "SOURCES;LINK;DEFINE;DEPENDS;ARGUMENTS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "genbindings: unknown arguments for ${target}: ${arg_UNPARSED_ARGUMENTS}")
  elseif(NOT arg_CONFIG)
    message(FATAL_ERROR "genbindings: ${target} needs CONFIG <ini>")
  endif()
  if(NOT DEFINED arg_PARTS)
    set(arg_PARTS 8)
  elseif(NOT arg_PARTS MATCHES "^[1-9][0-9]*$")
    message(FATAL_ERROR "genbindings: PARTS of ${target} is '${arg_PARTS}'. Give a number from 1 up.")
  endif()
  _genbindings_command_line(command)
  _genbindings_read_modules(${target} "${command}" modules names prefixes)
  set(${prefixes_result} "${prefixes}" PARENT_SCOPE)

  list(GET names 0 first_name)
  set(work "${CMAKE_CURRENT_BINARY_DIR}/genbindings/${target}")
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  set(inputs "${work}/${first_name}")
  if(multi_config)
    set(inputs "${work}/$<CONFIG>/${first_name}")
    if(NOT XCODE) # it refuses sources that differ by configuration
      string(APPEND work "/$<CONFIG>")
    endif()
  endif()
  set(output "${work}")
  if(arg_OUTPUT_DIRECTORY)
    get_filename_component(output "${arg_OUTPUT_DIRECTORY}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_SOURCE_DIR}")
  endif()

  # A fixed number of parts: the build must know its sources before the headers are read.
  set(files "")
  foreach(name IN LISTS names)
    list(APPEND files "${output}/${name}.hpp" "${output}/${name}.cpp")
    foreach(part RANGE 1 ${arg_PARTS})
      list(APPEND files "${output}/${name}_part${part}.cpp")
    endforeach()
  endforeach()
  list(APPEND command -o "${output}" --parts ${arg_PARTS})
  _genbindings_note_output(${target} ${first_name} "${modules}" "${files}")
  if(NOT arg_NO_BUILD_SOURCES)
    _genbindings_list_sources_later(${target} "${inputs}")
    list(APPEND command --source-list "${inputs}.sources")
    list(APPEND arg_DEPENDS "${inputs}.sources")
  endif()
  _genbindings_add_rule(${target} ${first_name} "${work}" "${inputs}.flags" "${command}" "${files}" "${arg_DEPENDS}")

  _genbindings_mark_generated(${target} "${files}")
  target_sources(${target} PRIVATE ${files} ${arg_SOURCES})
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${output}>")
  _genbindings_link(${target} ${arg_LINK})
endfunction()

# A target from another folder does not see the rule, and would look for the files while configuring.
function(_genbindings_mark_generated target files)
  set(paths "")
  foreach(config IN LISTS CMAKE_CONFIGURATION_TYPES ITEMS "${CMAKE_BUILD_TYPE}")
    string(REPLACE "$<CONFIG>" "${config}" for_config "${files}")
    list(APPEND paths ${for_config})
  endforeach()
  set_source_files_properties(${paths} TARGET_DIRECTORY ${target} PROPERTIES GENERATED ON)
  _genbindings_own_options(options)
  set_property(SOURCE ${paths} TARGET_DIRECTORY ${target} APPEND PROPERTY COMPILE_OPTIONS ${options})
  cmake_language(EVAL CODE
    "cmake_language(DEFER DIRECTORY [==[${CMAKE_SOURCE_DIR}]==] CALL _genbindings_check_headers ${target} [==[${paths}]==])")
endfunction()

# Headers that were precompiled without exceptions cannot serve files that have them.
function(_genbindings_check_headers target paths)
  _genbindings_variable_of(${target} CMAKE_CXX_FLAGS flags)
  get_property(options TARGET ${target} PROPERTY COMPILE_OPTIONS)
  _genbindings_built_with(${target} targets)
  foreach(each IN LISTS targets)
    get_property(passed_on TARGET ${each} PROPERTY INTERFACE_COMPILE_OPTIONS)
    list(APPEND options ${passed_on})
  endforeach()
  if("${flags};${options}" MATCHES "-fno-exceptions|[-/]EHs-" OR EMSCRIPTEN OR (MSVC AND NOT flags MATCHES "[-/]EHs"))
    set_source_files_properties(${paths} TARGET_DIRECTORY ${target} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
  endif()
endfunction()

# Reads the caller's arg_* variables.
function(_genbindings_command_line result)
  get_filename_component(ini "${arg_CONFIG}" ABSOLUTE)
  _genbindings_command(command)
  list(APPEND command "${ini}" --compiler "${CMAKE_CXX_COMPILER}")
  if(arg_SECTION)
    list(APPEND command -s "${arg_SECTION}")
  endif()
  if(arg_PROFILE)
    list(APPEND command --profile "${arg_PROFILE}")
  endif()
  if(arg_REFERENCE)
    list(APPEND command --reference)
  endif()
  list(TRANSFORM arg_DEFINE PREPEND -D)
  set(${result} ${command} ${arg_DEFINE} ${arg_ARGUMENTS} PARENT_SCOPE)
  # The ini names the output files.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${ini}")
endfunction()

function(_genbindings_read_modules target command modules_result names_result prefixes_result)
  execute_process(COMMAND ${command} --print-config WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    RESULT_VARIABLE failed OUTPUT_VARIABLE modules ERROR_VARIABLE problems ENCODING UTF-8)
  if(failed)
    message(NOTICE "${problems}") # as it is, so that an editor can follow file:line
    message(FATAL_ERROR "genbindings could not read the ini (${failed}); the reason is above")
  endif()
  set(names "")
  set(prefixes "")
  string(JSON count LENGTH "${modules}")
  math(EXPR last "${count} - 1")
  foreach(index RANGE ${last})
    string(JSON name GET "${modules}" ${index} name)
    string(JSON prefix GET "${modules}" ${index} prefix)
    list(APPEND names "${name}")
    list(APPEND prefixes "${prefix}")
    string(JSON module GET "${modules}" ${index})
    _genbindings_add_ini_includes(${target} "${module}")
  endforeach()
  set(${modules_result} "${modules}" PARENT_SCOPE)
  set(${names_result} "${names}" PARENT_SCOPE)
  set(${prefixes_result} "${prefixes}" PARENT_SCOPE)
endfunction()

# The generated code names its headers as seen from the ini's -I folders, so the compiler needs those too.
function(_genbindings_add_ini_includes target module)
  string(JSON ini GET "${module}" ini)
  get_filename_component(ini_folder "${ini}" DIRECTORY)
  string(JSON count LENGTH "${module}" extra_arguments)
  set(index 0)
  set(previous "")
  while(index LESS count)
    string(JSON argument GET "${module}" extra_arguments ${index})
    if("${previous}\n${argument}" MATCHES "(^-I\n|\n-I)(.+)")
      get_filename_component(folder "${CMAKE_MATCH_2}" ABSOLUTE BASE_DIR "${ini_folder}")
      target_include_directories(${target} PRIVATE "${folder}")
    endif()
    set(previous "${argument}")
    math(EXPR index "${index} + 1")
  endwhile()
endfunction()

# The rule's output is a stamp, so that a file that did not change keeps its time and is not compiled again.
function(_genbindings_add_rule target name work flags command files depends)
  set(base "${work}/${name}")
  _genbindings_write_flags(${target} "${flags}")
  list(APPEND command --compile-flags "${flags}")
  set(generate_target ${target}_generate_${name})
  if(CMAKE_GENERATOR MATCHES "Makefiles")
    # Make has no rule for a byproduct. These run only for a file that was deleted.
    foreach(file IN LISTS files)
      add_custom_command(OUTPUT "${file}" COMMAND ${command} --quiet
        WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" VERBATIM)
    endforeach()
    # CMake adds each depfile to this list and drops nothing, so a deleted header would make every build run the rule.
    set(for_this_tool COMMAND "${CMAKE_COMMAND}" -E rm -f
      "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${generate_target}.dir/compiler_depend.internal")
  else()
    set(for_this_tool BYPRODUCTS ${files})
  endif()
  add_custom_command(OUTPUT "${base}.stamp"
    COMMAND ${command} --depfile "${base}.d" --stamp "${base}.stamp"
    ${for_this_tool}
    DEPENDS "${flags}" ${depends}
    DEPFILE "${base}.d"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Generating Lua bindings ${name} for ${target}"
    VERBATIM)
  add_custom_target(${generate_target} DEPENDS "${base}.stamp")
  add_dependencies(${target} ${generate_target})
  _genbindings_add_check(${target}_check_${name} "${command}" "${depends}")
endfunction()

# It must not depend on the rule, which would bring the output up to date first.
function(_genbindings_add_check check command depends)
  add_custom_target(${check} COMMAND ${command} --check
    DEPENDS ${depends}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    VERBATIM)
  if(NOT TARGET genbindings_check)
    add_custom_target(genbindings_check)
  endif()
  add_dependencies(genbindings_check ${check})
endfunction()
