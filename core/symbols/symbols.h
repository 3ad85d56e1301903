/* The functions and modules of one analysis. This stands behind the symbols service and the feed's
 * look-ups, so <xhost/symbols.h> and <xhost/source.h> specify the functions of the same names. Any
 * thread may call any of them, apart from create and destroy. */
#ifndef SYMBOLS_SYMBOLS_H
#define SYMBOLS_SYMBOLS_H

#include "base/failure.h"

#include <xhost/source.h>

typedef struct symbols symbols;

typedef struct symbol_settings {
  xh_array binaries; /* of xh_string: FILE, or N=FILE for XRay object N */
  bool demangles;
  /* Some inputs name their functions and others may number them, so an XRay id must be resolved to
   * its symbol as soon as it is seen. */
  bool joins_by_name;
  /* As llvm-xray: names come from ELF symbols alone, never from a YAML trace. */
  bool ignores_trace_names;
} symbol_settings;

/* Checks that each binary can be read and is of a known kind. The rest is loaded when needed. */
symbols *symbols_create(const symbol_settings *settings, failure *error);
void symbols_destroy(symbols *table);

/* For the feed. Each index is 0 after a failure. */
uint32_t symbols_xray_function(symbols *table, int32_t id, const char *name, failure *error);
uint32_t symbols_named_function(symbols *table, const xh_function *function,
                                const xh_source_line *line, failure *error);
/* Without `is_strict`, another build of one of the user's binaries is just another module. */
uint32_t symbols_recorded_module(symbols *table, const char *path, const char *build_id,
                                 bool is_strict, failure *error);
uint32_t symbols_traced_function(symbols *table, uint32_t module_index, uint64_t address,
                                 failure *error);
xh_array symbols_segments(symbols *table, uint32_t module_index);
uint32_t symbols_locate(symbols *table, xh_array addresses, xh_segment *loaded);

/* After the pass, before results are sorted by id: gives each function an id of its own. */
void symbols_settle_ids(symbols *table);
/* Once the ids are settled: warns of ids that the maps lack, and of binaries that
 * nothing used. */
void symbols_warn_of_mismatches(symbols *table, bool has_fdr_input);

/* For the service. */
uint32_t symbols_function_limit(symbols *table);
const xh_function *symbols_function(symbols *table, uint32_t function);
const char *symbols_name(symbols *table, uint32_t function);
bool symbols_source_line(symbols *table, uint32_t function, xh_source_line *line);
const char *symbols_demangle(symbols *table, const char *symbol);
uint32_t symbols_module_limit(symbols *table);
const xh_module *symbols_module(symbols *table, uint32_t module_index);
xh_array symbols_code_sections(symbols *table, uint32_t module_index);
xh_array symbols_code_symbols(symbols *table, uint32_t module_index);
bool symbols_find_symbol(symbols *table, uint32_t module_index, const char *symbol,
                         uint64_t *address);
uint32_t symbols_function_at(symbols *table, uint32_t module_index, uint64_t address);
xh_array symbols_inline_stack(symbols *table, uint32_t module_index, uint64_t address,
                              uint64_t *end);

#endif
