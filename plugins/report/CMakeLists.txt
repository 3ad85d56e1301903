include(${XHOST_WEB_KIT}/bundles.cmake)
xhost_bundle_plugin(report report.c)
xhost_embed_page(report)
