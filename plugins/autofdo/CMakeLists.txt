xhost_bundle_plugin(autofdo
  annotate.c attribute.c autofdo.c dialect.c profile.c routines.c write_gcc.c write_llvm.c)
