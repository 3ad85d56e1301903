xhost_bundle_plugin(account account.c data.c llvm.c rows.c table.c)
