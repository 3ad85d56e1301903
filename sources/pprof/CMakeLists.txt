include(${PROJECT_SOURCE_DIR}/sdk/formats/pprof.cmake)
xhost_bundle_plugin(pprof pprof.c fields.c locations.c measures.c samples.c tables.c)
xhost_use_pprof(pprof)
