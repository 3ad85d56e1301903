xhost_bundle_plugin(tail tail.c chance.c compare.c profiles.c show.c)
