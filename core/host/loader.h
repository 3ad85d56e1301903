/* Finds and loads plugins. A library is never closed. */
#ifndef HOST_LOADER_H
#define HOST_LOADER_H

#include "base/arena.h"
#include "base/failure.h"

#include <xhost/kit/vector.h>
#include <xhost/plugin.h>
#include <xhost/source.h>

/* A descriptor, copied into the host's own layout. */
typedef struct loaded_plugin {
  union {
    xh_head head;
    xh_plugin plugin;
    xh_source source;
  };
  const char *path; /* NULL for a built-in command */
  const xh_head *original;
  /* Of xh_option: its own; then, unless it is a source, --output, whose field lies behind the
   * plugin's state. */
  xh_array options;
  uint32_t output_offset;
} loaded_plugin;

/* A zeroed loader has no folders yet. */
struct loader {
  const xh_plugin *const *commands; /* built in, and ending with NULL; or NULL */
  XH_VECTOR(const char *) folders;
  XH_VECTOR(loaded_plugin *) loaded;
  XH_VECTOR(const char *) complaints; /* why loader_load_all passed over some files */
  bool has_loaded_all;
  arena storage;
};

bool loader_add_folder(struct loader *loader, const char *folder, failure *error);
/* XHOST_PLUGIN_PATH, then the folder that comes with the executable. */
bool loader_add_default_folders(struct loader *loader, failure *error);
void loader_deinit(struct loader *loader);

/* The folder of the plugins that come with the executable. NULL when it cannot be found. */
const char *loader_home(struct loader *loader);

/* `name` is "graph", "graph.so", or a path with a slash. */
const loaded_plugin *loader_load(struct loader *loader, const char *name, failure *error);
/* Takes in a descriptor that is compiled into the host. */
const loaded_plugin *loader_adopt(struct loader *loader, const xh_head *head, failure *error);
/* Whether a plugin or a built-in command has this name, which has no slash. */
bool loader_has(const struct loader *loader, const char *name);
/* Loads the built-in commands and every plugin in the folders, passing over what fails, and sorts
 * them by name. */
void loader_load_all(struct loader *loader);
/* The name of an analysis plugin that is like `typed`, or NULL. */
const char *loader_suggest(struct loader *loader, const char *typed);

#endif
