# Builds the C libraries with Cargo, and installs them with their headers, a CMake package and pkg-config files.
# docs/c-api.md says how to use it.

cmake_minimum_required(VERSION 3.16...3.25)

get_filename_component(workspace "${CMAKE_CURRENT_SOURCE_DIR}/.." ABSOLUTE)
file(STRINGS "${workspace}/Cargo.toml" version_line REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(tscript VERSION ${version} DESCRIPTION "A TorqueScript interpreter" LANGUAGES C)

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(TSCRIPT_CARGO_PROFILE release CACHE STRING "The Cargo profile with which to build tscript")
set(TSCRIPT_CARGO_TARGET_DIR "${CMAKE_CURRENT_BINARY_DIR}/cargo" CACHE PATH "The folder in which Cargo builds tscript")
string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}" is_top_level)
option(TSCRIPT_JIT "Compile hot scripts to machine code" OFF)
option(TSCRIPT_INSTALL "Install tscript" ${is_top_level})

find_program(TSCRIPT_CARGO cargo HINTS "$ENV{CARGO_HOME}/bin" "$ENV{HOME}/.cargo/bin")
if(NOT TSCRIPT_CARGO)
  message(FATAL_ERROR "tscript needs Rust's `cargo`. Install Rust, or set TSCRIPT_CARGO to its path.")
endif()
if(CMAKE_CROSSCOMPILING)
  message(FATAL_ERROR "This file builds tscript only for the machine that it runs on. Use `cargo build --target`.")
endif()

string(REGEX REPLACE "^dev$" "debug" profile_folder "${TSCRIPT_CARGO_PROFILE}")
set(_tscript_library_dir "${TSCRIPT_CARGO_TARGET_DIR}/${profile_folder}")
set(_tscript_runtime_dir "${_tscript_library_dir}")
set(_tscript_include_dir "${CMAKE_CURRENT_SOURCE_DIR}/include")
set(_tscript_scope GLOBAL)
include(cmake/tscript-targets.cmake)

set(features)
if(TSCRIPT_JIT)
  set(features --features jit)
endif()

# Cargo knows what is out of date, so it runs in every build.
add_custom_target(tscript_cargo ALL
  COMMAND "${TSCRIPT_CARGO}" build --locked --package tscript-capi --profile "${TSCRIPT_CARGO_PROFILE}"
          --target-dir "${TSCRIPT_CARGO_TARGET_DIR}" ${features}
  BYPRODUCTS "${_tscript_static}" "${_tscript_shared}" ${_tscript_import_library}
  WORKING_DIRECTORY "${workspace}"
  USES_TERMINAL VERBATIM)
add_dependencies(tscript::static tscript_cargo)
add_dependencies(tscript::shared tscript_cargo)

if(NOT TSCRIPT_INSTALL)
  return()
endif()

install(FILES include/tscript.h include/tscript.hpp TYPE INCLUDE)
install(FILES "${_tscript_static}" ${_tscript_import_library} TYPE LIB)
if(WIN32)
  install(PROGRAMS "${_tscript_shared}" TYPE BIN)
else()
  install(PROGRAMS "${_tscript_shared}" TYPE LIB)
endif()

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/tscript")
configure_package_config_file(cmake/tscript-config.cmake.in tscript-config.cmake
  INSTALL_DESTINATION "${package_dir}"
  PATH_VARS CMAKE_INSTALL_BINDIR CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR)
# The interface only gains, so any later version serves.
write_basic_package_version_file(tscript-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/tscript-config.cmake"
              "${CMAKE_CURRENT_BINARY_DIR}/tscript-config-version.cmake" cmake/tscript-targets.cmake
        DESTINATION "${package_dir}")

# A linker that finds both libraries takes the shared one, so the static one has a module of its own.
file(RELATIVE_PATH includedir_from_libdir "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
get_filename_component(static_name "${_tscript_static}" NAME)
list(TRANSFORM _tscript_system_libraries PREPEND -l OUTPUT_VARIABLE system_flags)
list(JOIN system_flags " " system_flags)
set(libs "-L\${libdir} -ltscript_capi")
configure_file(cmake/tscript.pc.in tscript.pc @ONLY)
set(libs "\${libdir}/${static_name} ${system_flags}")
configure_file(cmake/tscript.pc.in tscript-static.pc @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/tscript.pc" "${CMAKE_CURRENT_BINARY_DIR}/tscript-static.pc"
        DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
