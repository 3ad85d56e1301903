xhost_bundle_plugin(info info.c)
