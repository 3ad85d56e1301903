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
  /* Of xh_option: its own, then --output, whose field lies behind the plugin's state. */
  xh_array options;
  uint32_t output_offset;
} loaded_plugin;

/* A zeroed loader has no folders yet. */
typedef struct loader {
  XH_VECTOR(const char *) folders;
  XH_VECTOR(loaded_plugin *) loaded;
  XH_VECTOR(const char *) complaints; /* why loader_load_all passed over some files */
  bool has_loaded_all;
  arena storage;
} loader;

bool loader_add_folder(loader *plugins, const char *folder, failure *error);
/* XHOST_PLUGIN_PATH, then the folder that comes with the executable. */
bool loader_add_default_folders(loader *plugins, failure *error);
void loader_deinit(loader *plugins);

/* The folder of the plugins that come with the executable. NULL when it cannot be found. */
const char *loader_home(loader *plugins);

/* `name` is "graph", "graph.so", or a path with a slash. */
const loaded_plugin *loader_load(loader *plugins, const char *name, failure *error);
/* Takes in a descriptor that is compiled into the host. */
const loaded_plugin *loader_adopt(loader *plugins, const xh_head *head, failure *error);
/* Whether a plugin or a built-in command has this name, which has no slash. */
bool loader_has(const loader *plugins, const char *name);
/* Loads the built-in commands and every plugin in the folders, passing over what fails, and sorts
 * them by name. */
void loader_load_all(loader *plugins);
/* The name of an analysis plugin that is like `typed`, or NULL. */
const char *loader_suggest(loader *plugins, const char *typed);

#endif
