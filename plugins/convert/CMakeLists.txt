pkg_check_modules(convert_libraries REQUIRED IMPORTED_TARGET libprotobuf-c)
find_program(XHOST_PROTOC_C protoc-c REQUIRED)
set(formats ${PROJECT_SOURCE_DIR}/sdk/formats)
add_custom_command(OUTPUT perfetto.pb-c.c perfetto.pb-c.h DEPENDS ${formats}/perfetto.proto VERBATIM
  COMMAND ${XHOST_PROTOC_C} --proto_path=${formats} --c_out=. perfetto.proto)

xhost_bundle_plugin(convert convert.c details.c last_exits.c microseconds.c chrome.c
  perfetto.c perfetto_notes.c perfetto_packets.c perfetto.pb-c.c raw.c trace_event.c yaml.c)
target_include_directories(convert SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(convert PRIVATE PkgConfig::convert_libraries)
