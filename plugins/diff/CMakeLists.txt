xhost_bundle_plugin(diff diff.c callers.c costs.c drift.c figures.c gate.c json.c judge.c
  runs.c slips.c tables.c words.c)
