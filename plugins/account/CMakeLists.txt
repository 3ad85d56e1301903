xhost_bundle_plugin(account account.c data.c llvm.c table.c)
