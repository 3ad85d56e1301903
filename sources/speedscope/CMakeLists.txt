pkg_check_modules(yajl REQUIRED IMPORTED_TARGET yajl)
xhost_bundle_plugin(speedscope speedscope.c document.c evented.c json.c sampled.c)
target_link_libraries(speedscope PRIVATE PkgConfig::yajl)
