xhost_bundle_plugin(calls calls.c data.c listing.c slowest.c stored_values.c text.c)
