xhost_bundle_plugin(convert convert.c pieces.c chrome.c raw.c trace_event.c yaml.c)
