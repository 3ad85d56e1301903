xhost_bundle_plugin(tree tree.c callers.c data.c rows.c text.c)
