#include "input/sources.h"

#include "host/signals.h"
#include "input/perf/perf.h"

#include <string.h>

extern const xh_source xray_basic_source;
extern const xh_source xray_fdr_source;
extern const xh_source xray_profile_source;
extern const xh_source xray_yaml_source;

static const xh_source *const sources[] = {
    &xray_basic_source, &xray_fdr_source, &xray_profile_source,
    &xray_yaml_source,  &perf_source,     &preaggregated_source,
};

xh_array built_in_sources(void) { return (xh_array)XH_ARRAY(sources); }

typedef struct choice {
  const xh_source *source;
  int32_t score;
} choice;

static void ask(choice *best, const xh_source *source, const xh_probe *probe) {
  if (best->score >= XH_PROBE_SURE)
    return;
  const char *outer = signals_blame(source->head.name);
  int32_t score = source->probe(probe);
  signals_blame(outer);
  if (score > best->score)
    *best = (choice){source, score};
}

static void ask_loaded(choice *best, const loader *plugins, const xh_probe *probe) {
  for (size_t i = 0; i < plugins->loaded.count; i++)
    if (plugins->loaded.items[i]->head.role == XH_ROLE_SOURCE)
      ask(best, &plugins->loaded.items[i]->source, probe);
}

static bool starts_with(const xh_probe *probe, const char *magic) {
  return strncmp((const char *)probe->head, magic, strlen(magic)) == 0;
}

static const char *why_unclaimed(const xh_probe *probe) {
  if (probe->flags & XH_PROBE_DIRECTORY)
    return "this folder holds no perf, uftrace or LTTng recording that xhost can find (LTTng needs "
           "the ctf plugin, which is packaged as xhost-trace-ctf)";
  if (starts_with(probe, "\177ELF"))
    return "this is a program, not a trace; name it with -m, and a trace after it";
  if (strstr((const char *)probe->head, " always-instrument: "))
    return "this is an instrumentation map, not a trace; name it with -m, and a trace after it";
  if (starts_with(probe, "\xff\xfe") || starts_with(probe, "\xfe\xff"))
    return "this is UTF-16 text; save it as UTF-8";
  if (probe->head_size < 32)
    return "not a trace that xhost knows, or one that is cut inside its header";
  return "not a trace or recording that xhost knows; `xhost --list-plugins` lists the formats";
}

const xh_source *sources_choose(loader *plugins, const xh_probe *probe, failure *error) {
  if (probe->head_size == 0 && !(probe->flags & XH_PROBE_DIRECTORY)) {
    (void)fail(error, "it is empty; was the program killed before it wrote its trace?");
    return NULL;
  }
  choice best = {NULL, XH_PROBE_NO};
  ask_loaded(&best, plugins, probe);
  for (size_t i = 0; i < sizeof sources / sizeof *sources; i++)
    ask(&best, sources[i], probe);
  if (best.score < XH_PROBE_SURE) {
    loader_load_all(plugins);
    ask_loaded(&best, plugins, probe);
  }
  if (!best.source)
    (void)fail(error, "%s", why_unclaimed(probe));
  return best.source;
}
