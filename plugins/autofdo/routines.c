#include "routines.h"

#include <xhost/kit/units.h>

xh_array ranges_in(const xh_host *host, uint32_t kind, uint32_t module) {
  xh_array all = xh_results(host)->ranges(host, kind);
  size_t first = 0, count = 0;
  XH_EACH (xh_range, range, all) {
    first += range->module < module;
    count += range->module == module;
  }
  return xh_array_of(xh_item(all, first), count, all.stride);
}

// A symbol without a size, or inside another, begins no routine.
static bool list_routines(sampled_code *code, xh_array symbols) {
  uint64_t covered = 0;
  for (uint32_t next = 0; next < symbols.count;) {
    uint64_t start = XH_AT(xh_extent, symbols, next)->address;
    routine part = {start, start, .first_symbol = next, .name = XH_NONE};
    for (; next < symbols.count && XH_AT(xh_extent, symbols, next)->address == start; next++) {
      uint64_t end = xh_add_saturating(start, XH_AT(xh_extent, symbols, next)->code_size);
      if (part.end == start)
        part.first_symbol = next;
      part.end = end > part.end ? end : part.end;
    }
    part.symbol_count = next - part.first_symbol;
    if (part.end == start || start < covered)
      continue;
    if (!XH_PUSH(code->routines, part))
      return false;
    covered = part.end;
  }
  return true;
}

static int compare_with_routine(const void *key, const void *item) {
  uint64_t address = *(const uint64_t *)key;
  const routine *candidate = item;
  return address < candidate->start ? -1 : address >= candidate->end;
}

routine *routine_at(const sampled_code *code, uint64_t address) {
  if (!code->routines.count)
    return NULL;
  return bsearch(&address, code->routines.items, code->routines.count, sizeof(routine),
                 compare_with_routine);
}

const routine *routine_called(const sampled_code *code, const xh_range *branch) {
  const routine *callee = routine_at(code, branch->end);
  return callee && callee->start == branch->end && callee->is_kept && callee->role == ROLE_WHOLE
             ? callee
             : NULL;
}

static int by_address(const void *left, const void *right) {
  return XH_COMPARE(((const count_step *)left)->address, ((const count_step *)right)->address);
}

bool routine_steps(const sampled_code *code, const routine *part, count_steps *steps) {
  steps->count = 0;
  for (uint32_t i = 0; i < part->range_count; i++) {
    const xh_range *range = XH_AT(xh_range, code->ranges, part->first_range + i);
    uint64_t end = range->end < part->end ? range->end + 1 : part->end;
    if (!XH_PUSH(*steps, (count_step){range->start, range->count}) ||
        !XH_PUSH(*steps, (count_step){end, -range->count}))
      return false;
  }
  if (!XH_PUSH(*steps, (count_step){part->end, 0}))
    return false;
  XH_SORT(*steps, by_address);
  return true;
}

// A range belongs to the routine that holds its start, and is cut at that one's end.
static void divide_ranges(sampled_code *code) {
  for (uint32_t i = 0; i < code->ranges.count; i++) {
    const xh_range *range = XH_AT(xh_range, code->ranges, i);
    routine *owner = routine_at(code, range->start);
    uint64_t last = owner && range->end >= owner->end ? owner->end - 1 : range->end;
    uint64_t weight = xh_multiply_saturating(range->count, last - range->start + 1);
    code->weight = xh_add_saturating(code->weight, weight);
    if (!owner) {
      add_to_fate(code, LACKS_SYMBOL, weight);
      continue;
    }
    owner->weight = xh_add_saturating(owner->weight, weight);
    if (!owner->range_count++)
      owner->first_range = i;
  }
}

// The name that the debug data gives the routine, or "".
static const char *declared_name(const sampled_code *code, const routine *part) {
  uint64_t end;
  xh_array stack =
      xh_symbols(code->host)->inline_stack(code->host, code->module, part->start, &end);
  return stack.count ? XH_AT(xh_inline_frame, stack, stack.count - 1)->symbol : "";
}

// Of several aliases the compiler knows the function by the one in its debug data.
static const char *symbol_of(const sampled_code *code, const routine *part, xh_array symbols) {
  const char *declared = part->symbol_count > 1 ? declared_name(code, part) : "";
  for (uint32_t i = 0; *declared && i < part->symbol_count; i++) {
    const char *alias = XH_AT(xh_extent, symbols, part->first_symbol + i)->name;
    size_t length = dialect_name_length(code->reader, alias);
    if (strncmp(alias, declared, length) == 0 && !declared[length])
      return alias;
  }
  return XH_AT(xh_extent, symbols, part->first_symbol)->name;
}

// LLVM's late passes and its linker add suffixes of many kinds, such as `.memprof.1` or a bare
// number, while the debug data keeps the name that the function had when the profile was read.
static size_t name_length(const sampled_code *code, const routine *part, const char *symbol) {
  size_t length = dialect_name_length(code->reader, symbol);
  if (!is_llvm(code->reader) || !memchr(symbol, '.', length))
    return length;
  const char *declared = declared_name(code, part);
  size_t stem = dialect_name_length(code->reader, declared);
  bool is_stem = stem && stem < length && symbol[stem] == '.' && !memcmp(symbol, declared, stem);
  return is_stem ? stem : length;
}

typedef XH_VECTOR(uint64_t) weights;

// Clones, pieces and static functions of one name add up.
static bool weigh_functions(sampled_code *code, xh_array symbols, xh_strings *names,
                            weights *by_name) {
  for (size_t i = 0; i < code->routines.count; i++) {
    routine *part = &code->routines.items[i];
    if (!part->weight)
      continue;
    const char *symbol = symbol_of(code, part, symbols);
    part->role = dialect_role(code->reader, symbol);
    part->name = xh_strings_number(names, symbol, name_length(code, part, symbol));
    if (part->name == XH_NONE || !XH_EXTEND(*by_name, (size_t)part->name + 1))
      return false;
    by_name->items[part->name] = xh_add_saturating(by_name->items[part->name], part->weight);
  }
  return true;
}

// The cold piece of a hot function is wanted without samples too: its zeros are worth knowing. But
// if several pieces have one symbol, nothing here says whose each is.
static bool name_idle_pieces(sampled_code *code, xh_array symbols, const xh_strings *names) {
  xh_strings seen = {0};
  indexes first_seen = {0}; // routines, by their number in `seen`
  bool has_memory = true;
  for (uint32_t i = 0; has_memory && i < code->routines.count; i++) {
    routine *part = &code->routines.items[i];
    const char *symbol = XH_AT(xh_extent, symbols, part->first_symbol)->name;
    if (part->weight || (part->role = dialect_role(code->reader, symbol)) != ROLE_PIECE)
      continue;
    uint32_t number = xh_strings_number(&seen, symbol, strlen(symbol));
    if (number < first_seen.count)
      code->routines.items[first_seen.items[number]].name = XH_NONE;
    else if ((has_memory = number != XH_NONE && XH_PUSH(first_seen, i)))
      part->name = xh_strings_find(names, symbol, dialect_name_length(code->reader, symbol));
  }
  xh_strings_deinit(&seen);
  free(first_seen.items);
  return has_memory;
}

static void keep_hot_functions(sampled_code *code, const weights *by_name) {
  for (size_t i = 0; i < by_name->count; i++) {
    code->left_out += by_name->items[i] <= code->threshold;
    code->heaviest = by_name->items[i] > code->heaviest ? by_name->items[i] : code->heaviest;
  }
  for (size_t i = 0; i < code->routines.count; i++) {
    routine *part = &code->routines.items[i];
    part->is_kept = part->name < by_name->count && by_name->items[part->name] > code->threshold;
  }
}

bool routines_find(sampled_code *code, xh_strings *names, uint64_t least, double least_share) {
  xh_array symbols = xh_symbols(code->host)->code_symbols(code->host, code->module);
  if (!list_routines(code, symbols))
    return false;
  divide_ranges(code);
  double share = (double)code->weight * least_share;
  code->threshold = share <= (double)least ? least : share < 0x1p64 ? (uint64_t)share : UINT64_MAX;
  weights by_name = {0};
  bool has_memory =
      weigh_functions(code, symbols, names, &by_name) && name_idle_pieces(code, symbols, names);
  if (has_memory)
    keep_hot_functions(code, &by_name);
  free(by_name.items);
  return has_memory;
}
