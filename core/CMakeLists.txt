find_package(Threads REQUIRED)
pkg_check_modules(core_libraries REQUIRED IMPORTED_TARGET libelf libdw yaml-0.1 inih libzstd zlib
  liblzma libdeflate)
find_library(IBERTY_LIBRARY iberty REQUIRED)
find_path(IBERTY_INCLUDE_DIR demangle.h PATH_SUFFIXES libiberty REQUIRED)

# All but main, so that unit tests and fuzzers can link it.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM core_sources ${CMAKE_CURRENT_SOURCE_DIR}/main.c)
add_library(xhost-core STATIC ${core_sources})
target_include_directories(xhost-core PUBLIC .)
target_include_directories(xhost-core SYSTEM PRIVATE ${IBERTY_INCLUDE_DIR})
# Gathering a struct's fields into vectors makes the loops over records slower.
target_compile_options(xhost-core PRIVATE -fno-tree-slp-vectorize)
target_compile_definitions(xhost-core PUBLIC XHOST_VERSION="${PROJECT_VERSION}")
target_link_libraries(xhost-core PUBLIC
  xhost::sdk PkgConfig::core_libraries ${IBERTY_LIBRARY} Threads::Threads ${CMAKE_DL_LIBS})

add_executable(xhost main.c)
target_link_libraries(xhost PRIVATE xhost-core)
set_target_properties(xhost PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

install(TARGETS xhost DESTINATION ${XHOST_HOME}/bin)
configure_file(${PROJECT_SOURCE_DIR}/cmake/install-links.cmake.in install-links.cmake @ONLY)
install(CODE "cmake_policy(VERSION 3.20)")
install(SCRIPT ${CMAKE_CURRENT_BINARY_DIR}/install-links.cmake)
