option(XHOST_FUZZ "Build the libFuzzer program; scripts/fuzz has the other settings for it" OFF)

add_library(fuzz-driver OBJECT driver.c target.c)
target_compile_definitions(fuzz-driver PRIVATE XHOST_PLUGIN_FOLDER="${PROJECT_BINARY_DIR}/plugins")
target_link_libraries(fuzz-driver PUBLIC xhost-core)
target_link_options(fuzz-driver PUBLIC LINKER:--wrap=open64)

add_executable(fuzz-replay replay.c)
target_link_libraries(fuzz-replay PRIVATE fuzz-driver)

if(XHOST_FUZZ)
  add_executable(fuzzer fuzzer.c)
  target_link_libraries(fuzzer PRIVATE fuzz-driver)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
