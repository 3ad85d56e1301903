xhost_bundle_plugin(tail tail.c compare.c profiles.c show.c)
