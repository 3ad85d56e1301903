/* The programs and libraries of a recording, with the symbols that uftrace saved for each in
 * NAME.sym and what it saved of their debug data in NAME.dbg. */
#ifndef UFTRACE_MODULES_H
#define UFTRACE_MODULES_H

#include "folder.h"

#include <xhost/kit/strings.h>

typedef struct symbol {
  uint64_t offset; // from the start of its module
  uint64_t size;
  const char *name;
  const char *short_name; // as uftrace shows it. This and the next four are NULL or 0 if unknown.
  const char *file;
  const char *argument_spec;
  const char *result_spec;
  uint32_t line;
  uint32_t ordinal;
  uint32_t function;   // the host's index; 0 until it is first called
  uint32_t layouts[2]; // of its arguments and its result: see specs.h
  char type;           // as in nm; P is a stub for a function of another module
} symbol;

typedef struct module {
  const char *path;
  const char *build_id; // or NULL
  uint32_t index;       // the host's; 0 until it is needed
  bool is_loaded;
  uint64_t span;             // up to the end of its last symbol
  XH_VECTOR(symbol) symbols; // of functions, by offset
  xh_strings texts;
} module;

/* Reads its files, unless that is done. False after reporting why. */
bool module_load(module *image, const folder *files);
/* The function that holds the offset, or NULL. */
symbol *module_symbol_at(const module *image, uint64_t offset);
/* The host's index for the function at the offset, whose symbol is `found`. 0 after a failure. */
uint32_t module_function(module *image, const xh_feed *feed, uint64_t base, uint64_t offset,
                         symbol *found);
void module_deinit(module *image);

#endif
