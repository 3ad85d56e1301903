pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET sqlite3)

xhost_bundle_plugin(sql sql.c answer.c columns.c functions.c planner.c tables.c)
target_link_libraries(sql PRIVATE PkgConfig::sqlite)
