# The XRay and perf sources are compiled into the host, and may use its base layer.
file(GLOB built_in CONFIGURE_DEPENDS xray/*.c perf/*.c)
target_sources(xhost-core PRIVATE ${built_in})
target_include_directories(xhost-core PUBLIC .)

xhost_add_plugin_folders()
