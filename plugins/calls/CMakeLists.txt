xhost_bundle_plugin(calls calls.c listing.c slowest.c text.c)
