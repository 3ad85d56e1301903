pkg_check_modules(yajl REQUIRED IMPORTED_TARGET yajl)
find_package(Threads REQUIRED)
xhost_bundle_plugin(chrome
  arguments.c calls.c chrome.c kinds.c labels.c members.c parser.c samples.c survey.c)
target_link_libraries(chrome PRIVATE PkgConfig::yajl Threads::Threads)

# Each event passes through small functions in all of the files.
if(NOT DEFINED XHOST_HAS_LTO)
  include(CheckIPOSupported)
  check_ipo_supported(RESULT has_lto)
  set(XHOST_HAS_LTO ${has_lto} CACHE INTERNAL "Whether the compiler inlines across files")
endif()
if(XHOST_HAS_LTO)
  # Not CMake's property for this, whose flags for GCC clang-tidy refuses.
  target_compile_options(chrome PRIVATE $<$<CONFIG:Release>:-flto>)
  target_link_options(chrome PRIVATE $<$<CONFIG:Release>:-flto>)
endif()
