# Where they are installed, a link that leaves this folder leads nowhere, so it names its target.
file(GLOB pages CONFIGURE_DEPENDS *.md)
file(GLOB installed CONFIGURE_DEPENDS *.png)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
foreach(page IN LISTS pages)
  file(READ ${page} text)
  string(REGEX REPLACE "\\[([^][]*)\\]\\(\\.\\./[a-z]+/([a-z-]+)/manual\\.scd\\)"
    "\\1 (`man xhost-\\2`)" text "${text}")
  string(REGEX REPLACE "\\[([^][]*)\\]\\(man/([a-z-]+)\\.scd\\)" "\\1 (`man xhost-\\2`)" text "${text}")
  string(REGEX REPLACE "\\[([^][]*)\\]\\(\\.\\./([^)]*)\\)" "\\1 (`\\2` in the source)" text "${text}")
  cmake_path(GET page FILENAME name)
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/${name} "${text}")
  list(APPEND installed ${CMAKE_CURRENT_BINARY_DIR}/${name})
endforeach()
install(FILES ${installed} DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/xhost-trace)

find_program(XHOST_SCDOC scdoc)
if(NOT XHOST_SCDOC OR CMAKE_CROSSCOMPILING)
  message(STATUS "No manuals: they need scdoc, and an xhost that runs on this machine")
  return()
endif()

# `xhost --describe` opens every plugin, so none may be half written.
get_property(plugins GLOBAL PROPERTY XHOST_BUNDLED_PLUGINS)
set(script ${CMAKE_CURRENT_SOURCE_DIR}/man/build)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/man)

# Makes xhost-NAME.SECTION. Further arguments name the plugin whose options it lists.
function(add_manual name section source)
  set(page ${PROJECT_BINARY_DIR}/man/xhost-${name}.${section})
  add_custom_command(OUTPUT ${page} VERBATIM
    COMMAND ${script} ${XHOST_SCDOC} ${source} ${page} $<TARGET_FILE:xhost> ${ARGN}
    DEPENDS ${source} ${script} man/fill.awk xhost ${plugins})
  install(FILES ${page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man${section})
  set(manuals ${manuals} ${page} PARENT_SCOPE)
endfunction()

set(sources ${CMAKE_CURRENT_SOURCE_DIR}/man)
add_manual(trace 1 ${sources}/trace.scd)
add_manual(config 5 ${sources}/config.scd)
add_manual(fleet 1 ${PROJECT_SOURCE_DIR}/fleet/manual.scd)
# These have no folder of their own.
foreach(name extract fdr-dump record)
  add_manual(${name} 1 ${sources}/${name}.scd ${name})
endforeach()
foreach(plugin IN LISTS plugins)
  get_target_property(folder ${plugin} SOURCE_DIR)
  if(folder MATCHES "/${plugin}$" AND EXISTS ${folder}/manual.scd)
    add_manual(${plugin} 1 ${folder}/manual.scd ${plugin})
  endif()
endforeach()
add_custom_target(manuals ALL DEPENDS ${manuals})
