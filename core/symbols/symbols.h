/* The functions and modules of one analysis. This stands behind the symbols service and the feed's
 * look-ups, so <xhost/symbols.h> and <xhost/source.h> specify the functions of the same names. Any
 * thread may call any of them, apart from create and destroy. */
#ifndef SYMBOLS_SYMBOLS_H
#define SYMBOLS_SYMBOLS_H

#include "base/failure.h"

#include <xhost/source.h>

struct symbols;

/* Keeps what was loaded of the user's binaries, for all analyses of a job. It outlives them. */
struct symbol_store;

/* NULL when memory runs out. */
struct symbol_store *symbol_store_create(void);
void symbol_store_destroy(struct symbol_store *store);

typedef struct symbol_settings {
  struct symbol_store *store; /* or NULL, to share nothing */
  xh_array binaries;          /* of xh_string: FILE, FOLDER, or N=FILE for XRay object N */
  const char *symfs;          /* a folder that stands for the recorded machine's root, or NULL */
  bool demangles;
  /* Some inputs name their functions and others may number them, so an XRay id must be resolved to
   * its symbol as soon as it is seen. */
  bool joins_by_name;
  /* As llvm-xray: names come from ELF symbols alone, never from a YAML trace. */
  bool ignores_trace_names;
} symbol_settings;

/* Checks that each binary can be read and is of a known kind. The rest is loaded when needed. */
struct symbols *symbols_create(const symbol_settings *settings, failure *error);
void symbols_destroy(struct symbols *symbols);

/* For the feed. Each index is 0 after a failure. */
uint32_t symbols_xray_function(struct symbols *symbols, int32_t id, const char *name,
                               failure *error);
uint32_t symbols_named_function(struct symbols *symbols, const xh_function *function,
                                const xh_source_line *line, failure *error);
/* Without `is_strict`, another build of one of the user's binaries is just another module. */
uint32_t symbols_recorded_module(struct symbols *symbols, const char *path, const char *build_id,
                                 bool is_strict, failure *error);
uint32_t symbols_listed_module(struct symbols *symbols, const char *name, xh_array listed,
                               failure *error);
uint32_t symbols_traced_function(struct symbols *symbols, uint32_t module_index, uint64_t address,
                                 failure *error);
xh_array symbols_segments(struct symbols *symbols, uint32_t module_index);
uint32_t symbols_locate(struct symbols *symbols, xh_array addresses, xh_segment *loaded);

const char *symbols_module_file(struct symbols *symbols, uint32_t module_index, uint32_t which);

/* Gives a group another name to show. It stays the same group. False when memory runs out. */
bool symbols_rename(struct symbols *symbols, uint32_t function, const char *name);

/* Takes an input's first records, of xh_record. Warns if they hold a kind of entry or exit for
 * which the XRay map has no sled. */
void symbols_check_sleds(struct symbols *symbols, xh_array records, const char *input_name);

/* After the pass, before results are sorted by id: gives each function an id of its own. */
void symbols_settle_ids(struct symbols *symbols);
/* Once the ids are settled: warns of ids that the maps lack, and of binaries that
 * nothing used. */
void symbols_warn_of_mismatches(struct symbols *symbols, bool has_short_object_ids);

/* For the service. */
uint32_t symbols_function_limit(struct symbols *symbols);
const xh_function *symbols_function(struct symbols *symbols, uint32_t function);
const char *symbols_name(struct symbols *symbols, uint32_t function);
bool symbols_source_line(struct symbols *symbols, uint32_t function, xh_source_line *line);
const char *symbols_demangle(struct symbols *symbols, const char *symbol);
uint32_t symbols_module_limit(struct symbols *symbols);
const xh_module *symbols_module(struct symbols *symbols, uint32_t module_index);
xh_array symbols_code_sections(struct symbols *symbols, uint32_t module_index);
xh_array symbols_code_symbols(struct symbols *symbols, uint32_t module_index);
bool symbols_find_symbol(struct symbols *symbols, uint32_t module_index, const char *symbol,
                         uint64_t *address);
uint32_t symbols_function_at(struct symbols *symbols, uint32_t module_index, uint64_t address);
xh_array symbols_section(struct symbols *symbols, uint32_t module_index, const char *name);
const char *symbols_why_no_lines(struct symbols *symbols, uint32_t module_index);
/* The array lasts as long as `symbols`. */
xh_array symbols_inline_stack(struct symbols *symbols, uint32_t module_index, uint64_t address,
                              uint64_t *end);
/* Loads the symbols of these modules side by side, before they are asked for. */
bool symbols_load(struct symbols *symbols, xh_array module_indexes, unsigned workers,
                  failure *error);

#endif
