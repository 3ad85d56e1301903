xhost_bundle_plugin(replay replay.c lines.c)
