# libhwfast, and the files by which CMake and pkg-config find it.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# The standard library's templates are visible by default, whatever the preset says.
function(export_c_interface target)
  if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    set(script ${PROJECT_SOURCE_DIR}/cmake/exports.map)
    target_link_options(${target} PRIVATE "LINKER:--version-script=${script}")
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${script})
  endif()
endfunction()

# A wheel has the C interface in its extension module. There the library is made only on request:
# `--target hwfast`, then `--install --component library`.
if(HWFAST_PYTHON)
  set(on_request EXCLUDE_FROM_ALL)
endif()
set(component COMPONENT library ${on_request})

add_library(hwfast SHARED ${on_request})
add_library(hwfast::hwfast ALIAS hwfast)
target_link_libraries(hwfast PRIVATE hwfast_c)
target_include_directories(hwfast INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src/hwfast/capi>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(hwfast PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
export_c_interface(hwfast)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/hwfast)
write_basic_package_version_file(hwfast-config-version.cmake COMPATIBILITY SameMajorVersion)

# Paths start from the .pc file itself, so that `cmake --install --prefix` can put it anywhere.
file(RELATIVE_PATH pc_to_include
  ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/hwfast.pc.in hwfast.pc @ONLY)

install(TARGETS hwfast EXPORT hwfast LIBRARY ${component})
install(FILES src/hwfast/capi/hwfast.h TYPE INCLUDE ${component})
install(EXPORT hwfast NAMESPACE hwfast:: FILE hwfast-config.cmake
  DESTINATION ${package_dir} ${component})
install(FILES ${PROJECT_BINARY_DIR}/hwfast-config-version.cmake
  DESTINATION ${package_dir} ${component})
install(FILES ${PROJECT_BINARY_DIR}/hwfast.pc
  DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig ${component})
