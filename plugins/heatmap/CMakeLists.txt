xhost_bundle_plugin(heatmap bolt_layout.c heatmap.c rows.c sections.c text.c)
