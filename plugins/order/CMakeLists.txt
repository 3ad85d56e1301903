xhost_bundle_plugin(order order.c clusters.c)
