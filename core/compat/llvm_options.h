/* The option syntax of LLVM's tools: one or two dashes, `=value` or a value of its own, switches
 * with `=false`, groups of letters such as -kd, and response files as @FILE. */
#ifndef COMPAT_LLVM_OPTIONS_H
#define COMPAT_LLVM_OPTIONS_H

#include "base/arena.h"
#include "base/failure.h"
#include "host/plan.h"

#include <xhost/kit/vector.h>
#include <xhost/output.h>

typedef enum llvm_type { LLVM_SWITCH, LLVM_CHOICE, LLVM_INTEGER, LLVM_TEXT } llvm_type;

/* A table of these ends with a zeroed one. */
typedef struct llvm_option {
  const char *names; /* as in "output|o"; the first is the one to ask for */
  llvm_type type;
  const char *values; /* a choice's words, the default first; else what help calls the value */
  const char *help;   /* NULL leaves it out of the help */
} llvm_option;

typedef struct llvm_given {
  const llvm_option *option; /* NULL for a word that is no option */
  const char *value;         /* checked; of a switch "true" or "false", of an integer decimal */
} llvm_given;

/* Set `tables` and `text`, and zero the rest. Free `given.items` when done. */
typedef struct llvm_line {
  const llvm_option *const *tables; /* ends with NULL; an earlier table hides a later one's names */
  arena *text;
  XH_VECTOR(llvm_given) given;
  bool has_ended_options;
} llvm_line;

bool llvm_line_read(llvm_line *line, char **words, failure *error);

bool llvm_given_is(const llvm_given *given, const char *name);
/* The last mention of an option, or NULL. */
const llvm_given *llvm_last(const llvm_line *line, const char *name);
const char *llvm_value(const llvm_line *line, const char *name, const char *otherwise);
bool llvm_is_on(const llvm_line *line, const char *name);
/* Sets those of `table` that were given, under their own names, as plan_set does. */
bool llvm_pass_on(const llvm_line *line, const llvm_option *table, struct plan *plan,
                  plan_step *step, failure *error);

void llvm_put_help(xh_output *out, const llvm_option *table);

#endif
