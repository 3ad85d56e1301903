xhost_bundle_plugin(autofdo
  annotate.c attribute.c attribute_probes.c autofdo.c coverage.c dialect.c digest.c probes.c
  profile.c routines.c write_extbinary.c write_gcc.c write_llvm.c)
target_link_libraries(autofdo PRIVATE ${IBERTY_LIBRARY})
target_link_options(autofdo PRIVATE LINKER:--exclude-libs,ALL)
