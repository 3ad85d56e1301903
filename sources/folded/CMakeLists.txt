xhost_bundle_plugin(folded folded.c line.c)
