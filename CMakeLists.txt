cmake_minimum_required(VERSION 3.20)
project(xhost VERSION 1.1.0 LANGUAGES C
  DESCRIPTION "Reads function traces and perf samples once, and feeds them to plugins")

option(XHOST_WERROR "Treat compiler warnings as errors" OFF)
option(BUILD_TESTING "Build the tests" OFF)
set(XHOST_SHORT_NAME AUTO CACHE STRING
  "Install bin/xhost beside bin/xhost-trace: ON, OFF, or AUTO for unless X11 has that name")
set(XHOST_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
string(REPLACE "-O3" "-O2" CMAKE_C_FLAGS_RELEASE "${CMAKE_C_FLAGS_RELEASE}")

add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64)
add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wformat=2 -Wvla
  "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
  $<$<BOOL:${XHOST_WERROR}>:-Werror>)
if(XHOST_SANITIZE)
  add_compile_options(-fsanitize=${XHOST_SANITIZE} -fno-sanitize-recover=all -g1)
  add_link_options(-fsanitize=${XHOST_SANITIZE})
endif()

include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)

# Not lib64 or a multiarch folder: the README gives one PATH line for every system.
set(XHOST_HOME lib/xhost-trace)

set(XHOST_WEB_KIT ${PROJECT_SOURCE_DIR}/sdk/views/web)
include(cmake/bundle.cmake)

add_subdirectory(sdk)
add_subdirectory(core)
add_subdirectory(sources)
add_subdirectory(plugins)
add_subdirectory(docs)
install(DIRECTORY config DESTINATION ${CMAKE_INSTALL_DATADIR}/xhost-trace)
install(PROGRAMS fleet/xhost-fleet TYPE BIN)
install(FILES completion/xhost-trace.bash RENAME xhost-trace
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES completion/_xhost-trace DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
