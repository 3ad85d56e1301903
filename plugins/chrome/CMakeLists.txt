pkg_check_modules(yajl REQUIRED IMPORTED_TARGET yajl)
xhost_bundle_plugin(chrome chrome.c decimal.c labels.c members.c nesting.c parser.c sorter.c)
target_link_libraries(chrome PRIVATE PkgConfig::yajl)
