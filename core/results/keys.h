/* The keys that tell frames apart, and what each says of a frame. Not for two threads at once. */
#ifndef RESULTS_KEYS_H
#define RESULTS_KEYS_H

#include "results/threads.h"
#include "symbols/symbols.h"

#include <xhost/kit/inputs.h>

struct key {
  xh_key kind;
  const char *name;     /* as in "module" or "arg.detail" */
  const char *argument; /* as in "detail" or "0" */
  uint32_t position;    /* if `argument` is a number; else XH_NONE */
  bool was_asked;
  bool was_found;
};

/* Where and by whom a stack was run. */
typedef struct stack_owner {
  uint32_t input;
  uint32_t thread;
  uint32_t cpu;        /* XH_NONE if unknown */
  const char *command; /* NULL if only the thread's and the process's names tell */
} stack_owner;

/* One level of a stack, as an input has it. Where `frame` lacks a module or a line, those of its
 * function stand in, unless it has an address of its own. */
struct site {
  const stack_owner *owner;
  xh_frame frame;
  xh_array values; /* of xh_value */
};

enum { SPELLINGS = 3 };

/* The ways to write one value. The first is the one to show; unused ones are NULL. */
typedef struct key_value {
  const char *spellings[SPELLINGS];
  const void *identity; /* the same for the same value for the whole run; NULL if there is none */
  xh_label room;
  xh_buffer text;
} key_value;

/* Set the first three members, and zero the rest. */
typedef struct key_reader {
  const xh_trace *trace;
  struct symbols *symbols;
  thread_table *threads;

  xh_strings texts;
  xh_strings argument_names; /* a few of those that were seen, for messages */
} key_reader;

static inline bool key_is_outer(const struct key *key) { return key->kind < XH_KEY_MODULE; }

/* `option` is for the message. */
bool key_parse(key_reader *reader, const char *option, xh_text text, struct key *parsed,
               failure *error);
/* Fails, with the keys that it has, unless the input can have this one. */
bool key_check(const struct key *key, const char *option, const xh_input *input, failure *error);
/* After the pass: fails for an argument that nothing had, and warns of any other such key. */
bool key_conclude(const key_reader *reader, const struct key *key, const char *option,
                  failure *error);

/* NULL if unknown. */
const char *key_command(key_reader *reader, const stack_owner *owner);
/* NULL if unknown. */
const char *key_module_name(key_reader *reader, const struct site *site);
/* The argument's value, or NULL. */
const xh_value *key_argument(key_reader *reader, struct key *key, xh_array values);
/* False if the site lacks the key. `value->text` must have been initialised. */
bool key_read(key_reader *reader, struct key *key, const struct site *site, key_value *value);

void key_reader_deinit(key_reader *reader);

#endif
