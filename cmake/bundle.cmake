# A plugin that comes with xhost: the host finds it beside itself, built or installed. Its manual
# is the manual.scd in its folder.
function(xhost_bundle_plugin name)
  xhost_add_plugin(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/plugins)
  install(TARGETS ${name} DESTINATION ${XHOST_HOME}/plugins)
  set_property(GLOBAL APPEND PROPERTY XHOST_BUNDLED_PLUGINS ${name})
endfunction()

# Takes in each folder below this one that has a build rule.
function(xhost_add_plugin_folders)
  file(GLOB build_rules CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(rule IN LISTS build_rules)
    cmake_path(GET rule PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()
