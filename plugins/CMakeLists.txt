# A plugin that comes with xhost: the host finds it beside itself, built or installed.
function(xhost_bundle_plugin name)
  xhost_add_plugin(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/plugins)
  install(TARGETS ${name} DESTINATION ${XHOST_HOME}/plugins)
  set_property(GLOBAL APPEND PROPERTY XHOST_BUNDLED_PLUGINS ${name})
endfunction()

include(embed.cmake)
set(XHOST_WEB_KIT ${PROJECT_SOURCE_DIR}/sdk/draft/web)

file(GLOB build_rules CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(rule IN LISTS build_rules)
  cmake_path(GET rule PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
