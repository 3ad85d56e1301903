#include "host/sources.h"

#include "base/signals.h"
#include "host/options.h"
#include "perf/perf.h"
#include "xray/advice.h"

#include <string.h>
#include <sys/stat.h>

extern const xh_source xray_basic_source;
extern const xh_source xray_fdr_source;
extern const xh_source xray_profile_source;
extern const xh_source xray_yaml_source;

static const xh_source *const built_in[] = {
    &xray_basic_source, &xray_fdr_source, &xray_profile_source,
    &xray_yaml_source,  &perf_source,     &preaggregated_source,
};

xh_array built_in_sources(void) { return (xh_array)XH_ARRAY(built_in); }

const xh_source *sources_at(const struct loader *loader, size_t index) {
  if (index < built_in_sources().count)
    return built_in[index];
  index -= built_in_sources().count;
  for (size_t i = 0; i < loader->loaded.count; i++)
    if (loader->loaded.items[i]->head.role == XH_ROLE_SOURCE && index-- == 0)
      return &loader->loaded.items[i]->source;
  return NULL;
}

const xh_option *sources_find_option(struct loader *loader, const char *name) {
  const xh_source *source;
  for (size_t i = 0; (source = sources_at(loader, i)); i++)
    if (option_named(source->options, name))
      return option_named(source->options, name);
  if (loader->has_loaded_all)
    return NULL;
  loader_load_all(loader);
  return sources_find_option(loader, name);
}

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

static void ask_loaded(choice *best, const struct loader *loader, const xh_probe *probe) {
  for (size_t i = 0; i < loader->loaded.count; i++)
    if (loader->loaded.items[i]->head.role == XH_ROLE_SOURCE)
      ask(best, &loader->loaded.items[i]->source, probe);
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

// Sources that the user named are asked first, then the built-in ones. Those in the plugin folders
// are loaded only if none of these is sure.
static choice best_source(struct loader *loader, const xh_probe *probe) {
  choice best = {NULL, XH_PROBE_NO};
  ask_loaded(&best, loader, probe);
  for (size_t i = 0; i < built_in_sources().count; i++)
    ask(&best, built_in[i], probe);
  if (best.score < XH_PROBE_SURE) {
    loader_load_all(loader);
    ask_loaded(&best, loader, probe);
  }
  return best;
}

const xh_source *sources_recognise(struct loader *loader, const char *path, int32_t least_score) {
  struct stat status;
  failure ignored = {0};
  bool is_at_rest = stat(path, &status) == 0 && strcmp(path, "-") != 0 &&
                    (S_ISDIR(status.st_mode) || (S_ISREG(status.st_mode) && status.st_size));
  input_file *file = is_at_rest ? input_file_open(path, &ignored) : NULL;
  choice best = file ? best_source(loader, input_file_probe(file)) : (choice){0};
  input_file_close(file);
  return best.score >= least_score ? best.source : NULL;
}

static const xh_source *choose(void *context, const xh_probe *probe, failure *error) {
  if (probe->head_size == 0 && !(probe->flags & XH_PROBE_DIRECTORY)) {
    (void)fail(error, "it is empty; was the program killed before it wrote its trace?");
    return NULL;
  }
  choice best = best_source(((source_list *)context)->loader, probe);
  if (!best.source)
    (void)fail(error, "%s", why_unclaimed(probe));
  return best.source;
}

static bool configure(void *context, const xh_source *source, void *state, failure *error) {
  source_list *sources = context;
  setting_list own = {0};
  bool has_room = true;
  for (size_t i = 0; has_room && i < sources->settings.count; i++)
    if (option_named(source->options, sources->settings.items[i].key))
      has_room = XH_PUSH(own, sources->settings.items[i]);
  bool is_stored =
      (has_room || fail_memory(error)) &&
      options_apply(source->options, &own, source->head.name, state, &sources->text, error);
  free(own.items);
  return is_stored;
}

// A source of ABI 1.0 has no review, and asks for XRay's advice by its trait.
static void review(const xh_source *source, uint32_t traits, void *state, const xh_feed *feed,
                   const xh_review *seen) {
  if (source->review)
    source->review(state, feed, seen);
  else if (traits & XH_FORMAT_XRAY)
    xray_review(state, feed, seen);
}

bool sources_add_setting(source_list *sources, setting given, failure *error) {
  return XH_PUSH(sources->settings, given) || fail_memory(error);
}

static bool is_given_an_option(const source_list *sources, const xh_source *source) {
  for (size_t i = 0; i < sources->settings.count; i++)
    if (option_named(source->options, sources->settings.items[i].key))
      return true;
  return false;
}

bool sources_check_settings(source_list *sources, failure *error) {
  const xh_source *source;
  bool is_good = true;
  for (size_t i = 0; is_good && (source = sources_at(sources->loader, i)); i++) {
    if (!is_given_an_option(sources, source))
      continue;
    void *state = calloc(1, (size_t)source->head.state_size + 1);
    is_good = state ? configure(sources, source, state, error) : fail_memory(error);
    free(state);
  }
  return is_good;
}

source_catalogue sources_catalogue(source_list *sources) {
  return (source_catalogue){sources, choose, configure, review};
}

void sources_deinit(source_list *sources) {
  free(sources->settings.items);
  arena_deinit(&sources->text);
}
