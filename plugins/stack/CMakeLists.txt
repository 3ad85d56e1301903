xhost_bundle_plugin(stack stack.c ranking.c text.c llvm.c)
