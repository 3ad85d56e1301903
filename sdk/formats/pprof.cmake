# xhost_use_pprof(TARGET) gives a plugin <pprof.pb-c.h>, the messages of pprof.proto.
function(xhost_use_pprof target)
  set(folder ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  pkg_check_modules(protobuf_c REQUIRED IMPORTED_TARGET libprotobuf-c)
  find_program(XHOST_PROTOC_C protoc-c REQUIRED)
  add_custom_command(OUTPUT pprof.pb-c.c pprof.pb-c.h DEPENDS ${folder}/pprof.proto VERBATIM
    COMMAND ${XHOST_PROTOC_C} --proto_path=${folder} --c_out=. pprof.proto)
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/pprof.pb-c.c)
  target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${target} PRIVATE PkgConfig::protobuf_c)
endfunction()
