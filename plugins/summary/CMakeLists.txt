pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET sqlite3)

xhost_bundle_plugin(summary summary.c origins.c save.c store.c writer.c)
xhost_embed(summary summary_schema schema.sql)
target_link_libraries(summary PRIVATE PkgConfig::sqlite)
