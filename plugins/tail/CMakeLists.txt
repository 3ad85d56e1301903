xhost_bundle_plugin(tail tail.c json.c text.c)
