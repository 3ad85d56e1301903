xhost_bundle_plugin(info info.c json.c text.c)
