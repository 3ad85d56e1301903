xhost_bundle_plugin(graph-diff graph_diff.c join.c dot.c llvm.c)
