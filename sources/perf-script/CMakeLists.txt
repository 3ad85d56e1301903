xhost_bundle_plugin(perf-script
  script.c events.c line.c mappings.c places.c records.c sample.c survey.c)
