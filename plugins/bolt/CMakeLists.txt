xhost_bundle_plugin(bolt bolt.c)
