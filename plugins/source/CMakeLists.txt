xhost_bundle_plugin(source source.c data.c text.c)
