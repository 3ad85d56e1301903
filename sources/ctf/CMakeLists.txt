pkg_check_modules(babeltrace2 IMPORTED_TARGET babeltrace2)
if(NOT babeltrace2_FOUND)
  message(STATUS "libbabeltrace2 not found: xhost will not read LTTng traces")
  return()
endif()
xhost_bundle_plugin(ctf
  ctf.c decoder.c folders.c graph.c links.c mappings.c metadata.c salvage.c shapes.c)
target_link_libraries(ctf PRIVATE PkgConfig::babeltrace2)
