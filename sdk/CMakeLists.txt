file(GLOB_RECURSE kit_sources CONFIGURE_DEPENDS kit/*.c formats/*.c views/*.c)
add_library(xhost-sdk STATIC ${kit_sources})
add_library(xhost::sdk ALIAS xhost-sdk)
set_target_properties(xhost-sdk PROPERTIES
  EXPORT_NAME sdk POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_include_directories(xhost-sdk PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_link_libraries(xhost-sdk PUBLIC m)

include(cmake/xhost-add-plugin.cmake)
include(cmake/xhost-embed.cmake)

# What --check-plugin needs. It is useless without its debug data, whatever the build type.
add_library(specimen MODULE specimen/specimen.c)
set_target_properties(specimen PROPERTIES PREFIX "" SUFFIX .elf
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/plugins)
target_compile_options(specimen PRIVATE -g2 -O1 -fno-sanitize=all -fno-lto
  -ffile-prefix-map=${CMAKE_CURRENT_SOURCE_DIR}/= -ffile-prefix-map=${PROJECT_BINARY_DIR}=.)
install(FILES $<TARGET_FILE:specimen> DESTINATION ${XHOST_HOME}/plugins)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/xhost)
file(RELATIVE_PATH pkg_config_to_prefix /${CMAKE_INSTALL_LIBDIR}/pkgconfig /)
configure_file(xhost.pc.in xhost.pc @ONLY)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(xhost-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(TARGETS xhost-sdk EXPORT xhost-targets)
install(EXPORT xhost-targets NAMESPACE xhost:: DESTINATION ${package_folder})
install(FILES cmake/xhost-config.cmake cmake/xhost-add-plugin.cmake cmake/xhost-embed.cmake
  ${CMAKE_CURRENT_BINARY_DIR}/xhost-config-version.cmake DESTINATION ${package_folder})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/xhost.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(DIRECTORY include/xhost TYPE INCLUDE)
install(DIRECTORY views/web DESTINATION ${package_folder})
install(DIRECTORY example DESTINATION ${CMAKE_INSTALL_DATADIR}/xhost-trace)
