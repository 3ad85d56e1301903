xhost_bundle_plugin(diff diff.c callers.c costs.c drift.c figures.c gate.c json.c judge.c
  listing.c runs.c tables.c words.c)
