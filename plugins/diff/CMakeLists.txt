xhost_bundle_plugin(diff diff.c json.c judge.c runs.c text.c)
