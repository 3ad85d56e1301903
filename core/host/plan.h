/* What the user asked for, still as text. The command line, a config file and the other tools'
 * command lines all fill in one of these. A zeroed plan is empty. */
#ifndef HOST_PLAN_H
#define HOST_PLAN_H

#include "host/loader.h"

/* Where in a config file something was said. Zeroed for the command line. */
typedef struct origin {
  const char *file;
  unsigned line;
} origin;

typedef struct setting {
  const char *key; /* an option's long name */
  const char *value;
  origin from;
} setting;

typedef XH_VECTOR(setting) setting_list;

/* One plugin instance. */
typedef struct plan_step {
  const char *plugin; /* as for --plugin */
  const char *label;  /* NULL for the plugin's own name */
  origin from;
  setting_list settings;
} plan_step;

typedef enum plan_action {
  ACTION_RUN,
  ACTION_RECORD, /* the inputs are a command */
  ACTION_HELP,   /* of `help_step`, or of the host if that is NULL */
  ACTION_VERSION,
  ACTION_LIST_PLUGINS,
  ACTION_DESCRIBE,
  ACTION_PRINT_CONFIG,
  ACTION_CHECK_PLUGIN,
  ACTION_NONE, /* all has been done, as after another tool's --help */
} plan_action;

struct plan {
  plan_action action;
  const plan_step *help_step;
  setting_list host; /* inputs have the key "input" */
  XH_VECTOR(plan_step *) steps;
  arena text; /* for whatever must live as long as the plan */
};

/* The text is copied. NULL or false when memory runs out. */
plan_step *plan_add_step(struct plan *plan, const char *plugin, failure *error);
/* Sets an option of `step`, or of the host if that is NULL. A flag's value is "true" or "false". */
bool plan_set(struct plan *plan, plan_step *step, const char *key, const char *value,
              failure *error);
bool plan_set_from(struct plan *plan, plan_step *step, setting given, failure *error);
void plan_deinit(struct plan *plan);

const loaded_plugin *plan_step_load(const plan_step *step, struct loader *loader, failure *error);

/* Puts "FILE:LINE" in front of a failure, if it came from a file. Always false. */
bool fail_from(failure *error, origin from);
/* The command line, or a config file that is a pipe. */
bool origin_is_in_no_folder(origin from);
/* A relative path in a config file starts at that file, unless it is a pipe. NULL when memory runs
 * out. */
const char *path_from(origin from, const char *path, arena *text);

#endif
