pkg_check_modules(yajl REQUIRED IMPORTED_TARGET yajl)
xhost_bundle_plugin(cpuprofile cpuprofile.c)
target_link_libraries(cpuprofile PRIVATE PkgConfig::yajl)
