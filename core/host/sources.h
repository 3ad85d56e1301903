/* The input formats: which source reads an input, and with which options. */
#ifndef HOST_SOURCES_H
#define HOST_SOURCES_H

#include "host/plan.h"
#include "input/inputs.h"

/* Set `loader`, and zero the rest. */
typedef struct source_list {
  struct loader *loader;
  setting_list settings; /* of the sources' own options */
  arena text;
} source_list;

/* Of `const xh_source *`. */
xh_array built_in_sources(void);
/* The built-in ones, and then those that are loaded. NULL past the last. */
const xh_source *sources_at(const struct loader *loader, size_t index);
/* A source's option of this name, or NULL. It loads all plugins unless one is found before. */
const xh_option *sources_find_option(struct loader *loader, const char *name);
/* The source that gives a file or folder at least this score, or NULL. It reads no pipe. */
const xh_source *sources_recognise(struct loader *loader, const char *path, int32_t least_score);

/* Keeps a setting of one of those options. */
bool sources_add_setting(source_list *sources, setting given, failure *error);
/* Fails if a source would refuse one of their values. */
bool sources_check_settings(source_list *sources, failure *error);
/* It points to `sources`. */
source_catalogue sources_catalogue(source_list *sources);
void sources_deinit(source_list *sources);

#endif
