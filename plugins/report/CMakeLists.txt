xhost_bundle_plugin(report report.c health.c latency.c usage.c view.c)
xhost_embed(report report_body page/body.html)
xhost_embed(report report_style ${XHOST_WEB_KIT}/flame.css page/report.css)
include(${XHOST_WEB_KIT}/bundles.cmake)
xhost_embed(report report_script ${XHOST_FLAME_SCRIPTS}
  page/view.js page/parts.js page/health.js page/histogram.js page/details.js page/table.js
  page/report.js)
