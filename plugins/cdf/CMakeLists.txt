xhost_bundle_plugin(cdf cdf.c)
