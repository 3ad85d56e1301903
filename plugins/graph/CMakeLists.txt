xhost_bundle_plugin(graph graph.c dot.c llvm.c parts.c)
