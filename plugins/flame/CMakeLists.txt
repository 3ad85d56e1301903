pkg_check_modules(pprof_libraries REQUIRED IMPORTED_TARGET libprotobuf-c zlib)
find_program(XHOST_PROTOC_C protoc-c REQUIRED)
add_custom_command(OUTPUT pprof.pb-c.c pprof.pb-c.h DEPENDS pprof.proto VERBATIM
  COMMAND ${XHOST_PROTOC_C} --proto_path=${CMAKE_CURRENT_SOURCE_DIR} --c_out=. pprof.proto)

xhost_bundle_plugin(flame flame.c pprof.c speedscope.c svg.c pprof.pb-c.c)
target_include_directories(flame SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(flame PRIVATE PkgConfig::pprof_libraries)
xhost_embed(flame flame_style ${XHOST_WEB_KIT}/flame.css svg.css)
xhost_embed(flame flame_script
  ${XHOST_WEB_KIT}/elements.js ${XHOST_WEB_KIT}/figures.js ${XHOST_WEB_KIT}/names.js
  ${XHOST_WEB_KIT}/flame.js svg.js)
