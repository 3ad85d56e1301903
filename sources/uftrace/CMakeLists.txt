xhost_bundle_plugin(uftrace
  addresses.c estimates.c folder.c frames.c gaps.c info.c modules.c recording.c specs.c switches.c
  task.c task_file.c uftrace.c values.c)
target_include_directories(uftrace SYSTEM PRIVATE ${IBERTY_INCLUDE_DIR})
target_link_libraries(uftrace PRIVATE ${IBERTY_LIBRARY})
target_link_options(uftrace PRIVATE LINKER:--exclude-libs,ALL)
