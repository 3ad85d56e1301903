pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)
# The system's Python comes first, because that is the one the distribution's modules are for.
find_program(XHOST_PYTHON python3 HINTS /usr/bin REQUIRED)

file(GLOB unit_tests CONFIGURE_DEPENDS unit/test_*.c)
foreach(source IN LISTS unit_tests)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE xhost-core PkgConfig::cmocka)
  add_test(NAME unit/${name} COMMAND ${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(unit/${name} PROPERTIES LABELS unit)
endforeach()

file(GLOB test_plugins CONFIGURE_DEPENDS plugins/*.c)
foreach(source IN LISTS test_plugins)
  cmake_path(GET source STEM name)
  xhost_add_plugin(${name} ${source})
  set_target_properties(${name} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/plugins)
endforeach()

add_subdirectory(fuzz)

foreach(label cli abi peers)
  file(GLOB scripts CONFIGURE_DEPENDS ${label}/test_*.py)
  foreach(script IN LISTS scripts)
    cmake_path(GET script STEM name)
    add_test(NAME ${label}/${name} COMMAND ${XHOST_PYTHON} -m pytest ${script})
    set_tests_properties(${label}/${name} PROPERTIES LABELS ${label} TIMEOUT 600
      ENVIRONMENT "XHOST_BUILD=${PROJECT_BINARY_DIR};XHOST_SANITIZE=${XHOST_SANITIZE}")
  endforeach()
endforeach()
