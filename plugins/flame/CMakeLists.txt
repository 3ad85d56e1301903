include(${PROJECT_SOURCE_DIR}/sdk/formats/pprof.cmake)
include(${XHOST_WEB_KIT}/bundles.cmake)
pkg_check_modules(flame_zlib REQUIRED IMPORTED_TARGET zlib)

xhost_bundle_plugin(flame flame.c pprof.c pprof_file.c sampled.c speedscope.c svg.c)
xhost_use_pprof(flame)
target_link_libraries(flame PRIVATE PkgConfig::flame_zlib)
xhost_embed(flame flame_style ${XHOST_WEB_KIT}/flame.css svg.css)
xhost_embed(flame flame_script ${XHOST_FLAME_SCRIPTS} svg.js)
