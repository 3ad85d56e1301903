// From traced and sampled addresses to functions.
#include "base/message.h"
#include "symbols/symbol_table.h"

#include <stdio.h>

const code_symbol *find_in_listings(struct symbols *symbols, uint64_t address) {
  for (size_t i = 0; i < symbols->modules.given_count; i++) {
    const module *given = symbols->modules.all.items[i];
    const code_symbol *symbol =
        module_is(given, CONTENTS_LISTING) ? contents_symbol_at(given->contents, address) : NULL;
    if (symbol && symbol->address == address)
      return symbol;
  }
  return NULL;
}

static xh_function describe_symbol(uint32_t module_index, const code_symbol *symbol) {
  return (xh_function){.address = symbol->address,
                       .code_size = code_size_of(symbol),
                       .module = module_index,
                       .ordinal = symbol->ordinal,
                       .symbol = symbol->name};
}

static const code_symbol *own_symbol_at(module *owner, uint64_t address) {
  return symbol_index_at(contents_symbols(module_use(owner)), address);
}

static xh_function describe_traced(struct symbols *symbols, uint32_t module_index,
                                   uint64_t address) {
  module *owner = module_list_at(&symbols->modules, module_index);
  if (owner) {
    const code_symbol *symbol = own_symbol_at(owner, address);
    // A listing does not say which file it is of, so it only stands in where there is no symbol.
    if (symbol || (symbol = find_in_listings(symbols, address)))
      return describe_symbol(module_index, symbol);
    symbols->has_stray_address = true;
    return (xh_function){.address = address, .module = module_index};
  }
  for (size_t i = 0; i < symbols->modules.given_count; i++) {
    owner = symbols->modules.all.items[i];
    const code_symbol *symbol = own_symbol_at(owner, address);
    if (symbol) {
      owner->facts.flags |= XH_MODULE_RECORDED;
      return describe_symbol(owner->index, symbol);
    }
  }
  symbols->has_stray_address = true;
  return (xh_function){.address = address};
}

uint32_t symbols_traced_function(struct symbols *symbols, uint32_t module_index, uint64_t address,
                                 failure *error) {
  pthread_mutex_lock(&symbols->lock);
  xh_function facts = describe_traced(symbols, module_index, address);
  uint32_t index = function_list_join(&symbols->functions, &symbols->modules, &facts, error);
  pthread_mutex_unlock(&symbols->lock);
  return index;
}

static void warn_of_contest(struct symbols *symbols, const code_symbol *symbol) {
  if (!symbols->has_warned_of_contest)
    message(XH_WARNING,
            "a JIT put new code where old code was, so some samples in '%.200s' and others may "
            "belong to what lay there before; `perf inject --jit` tells them apart by time",
            symbol->name);
  symbols->has_warned_of_contest = true;
}

// With the lock.
static uint32_t join_sampled(struct symbols *symbols, const module *owner, uint64_t address,
                             const code_symbol *symbol) {
  char name[256];
  xh_function facts = {.symbol = name, .module = owner ? owner->index : 0};
  if (symbol) {
    facts = describe_symbol(facts.module, symbol);
    if (symbol->is_contested)
      warn_of_contest(symbols, symbol);
  } else {
    const char *file = owner ? owner->facts.name : "unknown";
    snprintf(name, sizeof name, *file == '[' ? "%s" : "[%s]", file);
    if (owner && !owner->contents)
      advise_on_names(symbols, owner, address);
  }
  failure ignored;
  ignored.has_failed = true;
  return function_list_join(&symbols->functions, &symbols->modules, &facts, &ignored);
}

// Without the lock in between, so that other threads go on while a file's symbols are loaded.
uint32_t symbols_function_at(struct symbols *symbols, uint32_t module_index, uint64_t address) {
  pthread_mutex_lock(&symbols->lock);
  module *owner = module_list_at(&symbols->modules, module_index);
  contents *held = module_use(owner);
  pthread_mutex_unlock(&symbols->lock);
  const code_symbol *symbol = contents_symbol_at(held, address);
  pthread_mutex_lock(&symbols->lock);
  uint32_t index = join_sampled(symbols, owner, address, symbol);
  pthread_mutex_unlock(&symbols->lock);
  return index;
}
