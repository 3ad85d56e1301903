pkg_check_modules(perfetto_libraries REQUIRED IMPORTED_TARGET libprotobuf-c libzstd yajl zlib)
find_package(Threads REQUIRED)
find_program(XHOST_PROTOC_C protoc-c REQUIRED)
set(formats ${PROJECT_SOURCE_DIR}/sdk/formats)
add_custom_command(OUTPUT perfetto.pb-c.c perfetto.pb-c.h DEPENDS ${formats}/perfetto.proto VERBATIM
  COMMAND ${XHOST_PROTOC_C} --proto_path=${formats} --c_out=. perfetto.proto)

xhost_bundle_plugin(perfetto annotations.c clocks.c events.c packets.c perfetto.c
  sequences.c tracks.c unpacking.c perfetto.pb-c.c)
target_include_directories(perfetto SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(perfetto PRIVATE PkgConfig::perfetto_libraries Threads::Threads)
