pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET sqlite3)

xhost_bundle_plugin(summary summary.c save.c layout.c values.c)
xhost_embed(summary summary_schema schema.sql)
target_link_libraries(summary PRIVATE PkgConfig::sqlite)

xhost_bundle_plugin(xsum xsum.c database.c load.c layout.c values.c)
target_link_libraries(xsum PRIVATE PkgConfig::sqlite)
