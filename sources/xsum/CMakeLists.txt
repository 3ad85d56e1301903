pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET sqlite3)

xhost_bundle_plugin(xsum xsum.c database.c figures.c loader.c metrics.c names.c version_1.c)
target_link_libraries(xsum PRIVATE PkgConfig::sqlite)
