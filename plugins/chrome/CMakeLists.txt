pkg_check_modules(yajl REQUIRED IMPORTED_TARGET yajl)
xhost_bundle_plugin(chrome chrome.c decimal.c labels.c members.c nesting.c parser.c sorter.c)
target_link_libraries(chrome PRIVATE PkgConfig::yajl)

# Each event passes through small functions in all of the files.
include(CheckIPOSupported)
check_ipo_supported(RESULT inlines_across_files)
set_target_properties(chrome PROPERTIES INTERPROCEDURAL_OPTIMIZATION_RELEASE ${inlines_across_files})
