xhost_bundle_plugin(convert convert.c open_exits.c pieces.c chrome.c raw.c trace_event.c yaml.c)
