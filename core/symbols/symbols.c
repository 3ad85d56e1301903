#include "base/message.h"
#include "symbols/demangle.h"
#include "symbols/symbol_table.h"

#include <inttypes.h>
#include <stdio.h>

struct symbols *symbols_create(const symbol_settings *settings, failure *error) {
  struct symbols *symbols = calloc(1, sizeof *symbols);
  if (!symbols) {
    (void)fail_memory(error);
    return NULL;
  }
  pthread_mutex_init(&symbols->lock, NULL);
  symbols->settings = *settings;
  struct symbol_store *store = settings->store;
  if (!store && !(store = symbols->own_store = symbol_store_create()))
    (void)fail_memory(error);
  const module_list *given = store ? symbol_store_given(store, settings, error) : NULL;
  if (given && module_list_copy_given(&symbols->modules, given, error))
    return symbols;
  symbols_destroy(symbols);
  return NULL;
}

void symbols_destroy(struct symbols *symbols) {
  if (!symbols)
    return;
  function_list_deinit(&symbols->functions);
  module_list_deinit(&symbols->modules);
  symbol_store_destroy(symbols->own_store);
  xh_map_deinit(&symbols->by_xray_id);
  xh_strings_deinit(&symbols->texts);
  pthread_mutex_destroy(&symbols->lock);
  free(symbols);
}

static bool is_earlier_line(const xh_source_line *offered, const xh_source_line *known) {
  int order = known->file ? strcmp(offered->file, known->file) : -1;
  return order ? order < 0 : offered->line < known->line;
}

// A line goes with its place, as it would if it were looked up there.
static bool take_line(struct symbols *symbols, function_entry *entry, const xh_function *place,
                      const xh_source_line *line) {
  const xh_function *kept = entry->facts;
  if (!line || !line->file || place->module != kept->module || place->address != kept->address ||
      !is_earlier_line(line, &entry->line))
    return true;
  entry->line = (xh_source_line){.line = line->line, .column = line->column};
  return (entry->line.file = xh_strings_keep(&symbols->texts, line->file));
}

// With the lock. NULL when memory runs out.
static const xh_function *facts_of(struct symbols *symbols, function_entry *entry) {
  if (!entry->facts) {
    xh_function facts = describe_xray_id(symbols, entry->wanted_id);
    function_list_publish(&symbols->functions, entry, &facts);
  }
  return entry->facts;
}

// It is the function that its trace would give, and its address serves unless a map has one.
static uint32_t place_xray_function(struct symbols *symbols, const xh_function *function,
                                    failure *error) {
  uint32_t index = symbols_xray_function(symbols, function->id, NULL, error);
  if (!index)
    return 0;
  pthread_mutex_lock(&symbols->lock);
  function_entry *entry = function_list_at(&symbols->functions, index);
  const xh_function *known = facts_of(symbols, entry);
  bool has_memory = known;
  if (known && !known->module && module_list_at(&symbols->modules, function->module)) {
    xh_function facts = *known;
    facts.module = function->module;
    facts.address = function->address;
    has_memory = function_list_publish(&symbols->functions, entry, &facts);
  }
  pthread_mutex_unlock(&symbols->lock);
  return has_memory || fail_memory(error) ? index : 0;
}

uint32_t symbols_named_function(struct symbols *symbols, const xh_function *function,
                                const xh_source_line *line, failure *error) {
  if (!function->symbol && function->flags & XH_FUNCTION_XRAY_ID)
    return place_xray_function(symbols, function, error);
  if (!function->symbol)
    return fail(error, "a function has no name");
  if (strnlen(function->symbol, MAX_NAME_BYTES + 1) > MAX_NAME_BYTES)
    return fail(error, "a function's name is longer than %d bytes", MAX_NAME_BYTES);
  xh_function facts = {.flags = function->flags,
                       .id = function->id,
                       .ordinal = function->ordinal,
                       .symbol = function->symbol,
                       .base = function->base <= symbols->functions.count ? function->base : 0};
  pthread_mutex_lock(&symbols->lock);
  if (module_list_at(&symbols->modules, function->module)) {
    facts.module = function->module;
    facts.address = function->address;
    facts.code_size = function->code_size;
  }
  uint32_t index = function_list_join(&symbols->functions, &symbols->modules, &facts, error);
  if (index && !take_line(symbols, function_list_at(&symbols->functions, index), &facts, line))
    index = fail_memory(error);
  pthread_mutex_unlock(&symbols->lock);
  return index;
}

bool symbols_rename(struct symbols *symbols, uint32_t function, const char *name) {
  pthread_mutex_lock(&symbols->lock);
  function_entry *entry = function_list_at(&symbols->functions, function);
  xh_function facts = *entry->facts;
  bool is_renamed = (facts.symbol = xh_strings_keep(&symbols->texts, name)) &&
                    function_list_publish(&symbols->functions, entry, &facts);
  entry->name = NULL;
  pthread_mutex_unlock(&symbols->lock);
  return is_renamed;
}

void symbols_settle_ids(struct symbols *symbols) {
  pthread_mutex_lock(&symbols->lock);
  function_list *functions = &symbols->functions;
  bool has_memory = true;
  for (uint32_t index = 1; functions->ids_clash && index <= functions->count; index++)
    has_memory &= facts_of(symbols, function_list_at(functions, index)) != NULL;
  if (functions->ids_clash && !(has_memory && function_list_settle_ids(functions)))
    message(XH_WARNING, "out of memory; some functions may share an id");
  pthread_mutex_unlock(&symbols->lock);
}

uint32_t symbols_function_limit(struct symbols *symbols) { return symbols->functions.count + 1; }

const xh_function *symbols_function(struct symbols *symbols, uint32_t function) {
  static const xh_function root = {.size = sizeof root};
  function_entry *entry = function_list_at(&symbols->functions, function);
  const xh_function *facts = entry ? entry->facts : &root;
  if (!facts) {
    pthread_mutex_lock(&symbols->lock);
    facts = facts_of(symbols, entry);
    pthread_mutex_unlock(&symbols->lock);
  }
  return facts ? facts : &root;
}

// NULL if the symbol is shown as it is.
static char *make_name(const struct symbols *symbols, const xh_function *facts) {
  if (facts->symbol)
    return symbols->settings.demangles && !(facts->flags & XH_FUNCTION_GROUP)
               ? demangle(facts->symbol)
               : NULL;
  char name[32];
  if (facts->flags & XH_FUNCTION_XRAY_ID && !facts->module)
    snprintf(name, sizeof name, "#%" PRId32, facts->id);
  else
    snprintf(name, sizeof name, "@(%" PRIx64 ")", facts->address);
  return strdup(name);
}

const char *symbols_name(struct symbols *symbols, uint32_t function) {
  function_entry *entry = function_list_at(&symbols->functions, function);
  const char *name = entry ? entry->name : "";
  if (name)
    return name;
  const xh_function *facts = symbols_function(symbols, function);
  char *made = make_name(symbols, facts);
  pthread_mutex_lock(&symbols->lock);
  name = function_list_own(&symbols->functions, made);
  if (!entry->name)
    entry->name = name ? name : facts->symbol ? facts->symbol : "?";
  pthread_mutex_unlock(&symbols->lock);
  return entry->name;
}

const char *symbols_demangle(struct symbols *symbols, const char *symbol) {
  char *made = symbols->settings.demangles ? demangle(symbol) : NULL;
  if (!made)
    return symbol;
  pthread_mutex_lock(&symbols->lock);
  const char *name = xh_strings_keep(&symbols->texts, made);
  pthread_mutex_unlock(&symbols->lock);
  free(made);
  return name ? name : symbol;
}

bool symbols_source_line(struct symbols *symbols, uint32_t function, xh_source_line *line) {
  function_entry *entry = function_list_at(&symbols->functions, function);
  if (!entry)
    return false;
  const xh_function *facts = symbols_function(symbols, function);
  pthread_mutex_lock(&symbols->lock);
  xh_source_line found = entry->line;
  bool is_sought = !found.file && !(facts->flags & XH_FUNCTION_NO_ADDRESS);
  module *owner = is_sought ? module_list_at(&symbols->modules, facts->module) : NULL;
  contents *held = owner ? owner->contents : NULL;
  pthread_mutex_unlock(&symbols->lock);
  contents_function_line(held, facts->address, facts->address + facts->code_size, &found);
  line->line = found.line;
  line->column = found.column;
  line->file = found.file;
  return found.file;
}
