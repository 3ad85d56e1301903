xhost_add_plugin_folders()
