# Defines tscript::static, tscript::shared and tscript::tscript, both in the source tree and in an installation.
# The file that includes this one sets _tscript_include_dir, _tscript_library_dir, _tscript_runtime_dir and
# _tscript_scope.

set(_tscript_static "${_tscript_library_dir}/${CMAKE_STATIC_LIBRARY_PREFIX}tscript_capi${CMAKE_STATIC_LIBRARY_SUFFIX}")
set(_tscript_shared "${_tscript_library_dir}/libtscript_capi${CMAKE_SHARED_LIBRARY_SUFFIX}")
set(_tscript_import_library "")
# These are the libraries that Rust's standard library uses.
if(WIN32)
  set(_tscript_shared "${_tscript_runtime_dir}/tscript_capi.dll")
  set(_tscript_import_library
      "${_tscript_library_dir}/${CMAKE_STATIC_LIBRARY_PREFIX}tscript_capi.dll${CMAKE_STATIC_LIBRARY_SUFFIX}")
  set(_tscript_system_libraries ntdll userenv ws2_32 dbghelp)
elseif(APPLE)
  set(_tscript_system_libraries iconv)
else()
  set(_tscript_system_libraries m pthread ${CMAKE_DL_LIBS})
endif()

if(TARGET tscript::tscript)
  return()
endif()

add_library(tscript::static STATIC IMPORTED ${_tscript_scope})
set_target_properties(tscript::static PROPERTIES
  IMPORTED_LOCATION "${_tscript_static}"
  INTERFACE_INCLUDE_DIRECTORIES "${_tscript_include_dir}"
  INTERFACE_LINK_LIBRARIES "${_tscript_system_libraries}")

add_library(tscript::shared SHARED IMPORTED ${_tscript_scope})
set_target_properties(tscript::shared PROPERTIES
  IMPORTED_LOCATION "${_tscript_shared}"
  IMPORTED_NO_SONAME TRUE
  INTERFACE_INCLUDE_DIRECTORIES "${_tscript_include_dir}")
if(WIN32)
  set_target_properties(tscript::shared PROPERTIES IMPORTED_IMPLIB "${_tscript_import_library}")
endif()

add_library(tscript::tscript INTERFACE IMPORTED ${_tscript_scope})
if(TSCRIPT_SHARED)
  set_target_properties(tscript::tscript PROPERTIES INTERFACE_LINK_LIBRARIES tscript::shared)
else()
  set_target_properties(tscript::tscript PROPERTIES INTERFACE_LINK_LIBRARIES tscript::static)
endif()
