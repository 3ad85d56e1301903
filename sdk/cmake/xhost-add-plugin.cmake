# xhost_add_plugin(NAME SOURCE...) builds NAME.so, which exports its entry point and nothing else.
function(xhost_add_plugin name)
  add_library(${name} MODULE ${ARGN})
  set_target_properties(${name} PROPERTIES
    PREFIX "" C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
  target_link_libraries(${name} PRIVATE xhost::sdk)
  # A sanitizer's runtime is the one thing that a plugin may take from the host.
  if(NOT XHOST_SANITIZE)
    target_link_options(${name} PRIVATE LINKER:-z,defs)
  endif()
endfunction()
