// Inline stacks. A unit's functions are listed once. The calls that were inlined into a function
// are indexed when an address in it is first asked for.
#include "base/limits.h"
#include "symbols/debug_units.h"

#include <dwarf.h>

// DW_AT_GNU_discriminator, which the dwarf.h of elfutils lacks.
enum { CALL_DISCRIMINATOR = 0x2136 };

// A function, or a call that was inlined.
typedef struct scope {
  Dwarf_Die die;
  uint32_t parent; // XH_NONE for the function
  bool is_described;
  xh_inline_frame frame; // its own symbol and first line; the rest is the place of its call
} scope;

typedef struct function_scopes {
  Dwarf_Die die;
  XH_VECTOR(scope) scopes; // empty until needed; then a parent comes before its children
  address_spans innermost; // without overlaps
} function_scopes;

struct unit_scopes {
  Dwarf_Die die; // of split DWARF, the unit in the .dwo file
  XH_VECTOR(function_scopes) functions;
  address_spans function_spans;
};

// A walk over the DIEs below one, without recursion.
typedef struct walk_step {
  Dwarf_Die die;
  uint32_t scope;
} walk_step;

typedef struct walk {
  debug_info *debug;
  XH_VECTOR(walk_step) steps;
} walk;

static bool walk_into(walk *way, Dwarf_Die *die, uint32_t scope_index) {
  walk_step step = {.scope = scope_index};
  return way->steps.count >= MAX_DEBUG_DEPTH ||
         debug_check(way->debug, dwarf_child(die, &step.die)) != 0 || XH_PUSH(way->steps, step);
}

static bool walk_next(walk *way, walk_step *step) {
  if (!way->steps.count)
    return false;
  walk_step *top = &way->steps.items[way->steps.count - 1];
  *step = *top;
  way->steps.count -= debug_check(way->debug, dwarf_siblingof(&step->die, &top->die)) != 0;
  return true;
}

// GCC describes the methods of local classes, lambdas among them, inside their function, and Rust
// its methods inside their type.
static bool may_hold_functions(int tag) {
  return tag == DW_TAG_namespace || tag == DW_TAG_module || tag == DW_TAG_subprogram ||
         tag == DW_TAG_lexical_block || tag == DW_TAG_class_type || tag == DW_TAG_structure_type ||
         tag == DW_TAG_union_type || tag == DW_TAG_enumeration_type;
}

static bool add_function(debug_info *debug, unit_scopes *unit, Dwarf_Die *die) {
  size_t before = unit->function_spans.count;
  return debug_add_spans(debug, die, (uint32_t)unit->functions.count, &unit->function_spans) &&
         (unit->function_spans.count == before ||
          XH_PUSH(unit->functions, (function_scopes){.die = *die}));
}

static bool list_functions(debug_info *debug, unit_scopes *unit) {
  walk way = {.debug = debug};
  bool has_memory = walk_into(&way, &unit->die, 0);
  for (walk_step step; has_memory && walk_next(&way, &step);) {
    int tag = dwarf_tag(&step.die);
    if (tag == DW_TAG_subprogram)
      has_memory = add_function(debug, unit, &step.die);
    if (has_memory && may_hold_functions(tag))
      has_memory = walk_into(&way, &step.die, 0);
  }
  free(way.steps.items);
  address_spans_sort(&unit->function_spans);
  return has_memory;
}

static unit_scopes *scopes_of(debug_info *debug, debug_unit *unit) {
  if (unit->scopes || !(unit->scopes = calloc(1, sizeof *unit->scopes)))
    return unit->scopes;
  unit->scopes->die = debug_full_unit(debug, unit);
  return list_functions(debug, unit->scopes) ? unit->scopes : NULL;
}

void unit_scopes_destroy(unit_scopes *scopes) {
  if (!scopes)
    return;
  for (size_t i = 0; i < scopes->functions.count; i++) {
    free(scopes->functions.items[i].scopes.items);
    free(scopes->functions.items[i].innermost.items);
  }
  free(scopes->functions.items);
  free(scopes->function_spans.items);
  free(scopes);
}

// Adds the scope, and goes on with what is inside it.
static bool add_scope(debug_info *debug, function_scopes *function, walk_step *step, walk *way,
                      address_spans *spans) {
  uint32_t index = (uint32_t)function->scopes.count;
  return XH_PUSH(function->scopes, (scope){.die = step->die, .parent = step->scope}) &&
         debug_add_spans(debug, &step->die, index, spans) && walk_into(way, &step->die, index);
}

static bool index_function(debug_info *debug, function_scopes *function) {
  walk way = {.debug = debug};
  address_spans spans = {0};
  walk_step step = {function->die, XH_NONE};
  bool has_memory = add_scope(debug, function, &step, &way, &spans);
  while (has_memory && walk_next(&way, &step)) {
    int tag = dwarf_tag(&step.die);
    if (tag == DW_TAG_inlined_subroutine)
      has_memory = add_scope(debug, function, &step, &way, &spans);
    else if (tag == DW_TAG_lexical_block || tag == DW_TAG_try_block || tag == DW_TAG_catch_block)
      has_memory = walk_into(&way, &step.die, step.scope);
  }
  has_memory = has_memory && address_spans_flatten(&spans, &function->innermost);
  free(way.steps.items);
  free(spans.items);
  return has_memory;
}

static uint32_t number_of(Dwarf_Attribute *attribute) {
  Dwarf_Word number;
  return dwarf_formudata(attribute, &number) == 0 ? (uint32_t)number : 0;
}

static const char *symbol_of(Dwarf_Die *die) {
  static const unsigned names[] = {DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
    Dwarf_Attribute attribute;
    const char *name = dwarf_formstring(dwarf_attr_integrate(die, names[i], &attribute));
    if (name)
      return name;
  }
  return "";
}

// Follows an attribute to the DIE that it names, and past any `const` there.
static bool follow(Dwarf_Die *die, unsigned name) {
  Dwarf_Attribute attribute;
  return dwarf_formref_die(dwarf_attr_integrate(die, name, &attribute), die) &&
         dwarf_peel_type(die, die) >= 0;
}

// GCC gives a lambda's body no line, but it gives one to the class that `this` points to.
static uint32_t declaration_line(Dwarf_Die die) {
  Dwarf_Attribute attribute;
  uint32_t line = number_of(dwarf_attr_integrate(&die, DW_AT_decl_line, &attribute));
  if (!line && follow(&die, DW_AT_object_pointer) && follow(&die, DW_AT_type) &&
      follow(&die, DW_AT_type))
    line = number_of(dwarf_attr_integrate(&die, DW_AT_decl_line, &attribute));
  return line;
}

static const xh_inline_frame *describe(debug_info *debug, debug_unit *unit, scope *inner) {
  if (inner->is_described)
    return &inner->frame;
  Dwarf_Die *die = &inner->die;
  Dwarf_Attribute attribute;
  uint32_t file = number_of(dwarf_attr(die, DW_AT_call_file, &attribute));
  inner->frame = (xh_inline_frame){
      .symbol = symbol_of(die),
      .file = debug_file_path(debug, unit, file),
  };
  inner->frame.line = number_of(dwarf_attr(die, DW_AT_call_line, &attribute));
  inner->frame.column = number_of(dwarf_attr(die, DW_AT_call_column, &attribute));
  inner->frame.discriminator = number_of(dwarf_attr(die, CALL_DISCRIMINATOR, &attribute));
  inner->frame.function_line = declaration_line(*die);
  inner->is_described = true;
  return &inner->frame;
}

static bool build_stack(debug_info *debug, debug_unit *unit, function_scopes *function,
                        uint32_t innermost, const line_row *row) {
  xh_inline_frame frame = {.file = debug_file_path(debug, unit, row->file),
                           .line = row->line,
                           .column = row->column,
                           .discriminator = row->discriminator};
  debug->frames.count = 0;
  for (uint32_t at = innermost; at != XH_NONE; at = function->scopes.items[at].parent) {
    const xh_inline_frame *own = describe(debug, unit, &function->scopes.items[at]);
    frame.symbol = own->symbol;
    frame.function_line = own->function_line;
    if (!XH_PUSH(debug->frames, frame))
      return false;
    frame = *own;
  }
  return true;
}

// Each is kept, so that another thread may ask while this one reads. Its end tells it apart.
static bool keep_stack(debug_info *debug, uint64_t end, xh_array *stack) {
  size_t count = debug->frames.count;
  const void *kept = arena_copy(&debug->kept, debug->frames.items, count * sizeof(xh_inline_frame));
  if (!kept || !XH_PUSH(debug->stacks, xh_array_of(kept, count, sizeof(xh_inline_frame))))
    return false;
  *stack = debug->stacks.items[debug->stacks.count - 1];
  return xh_map_put(&debug->stack_by_end, end, (uint32_t)debug->stacks.count - 1);
}

// False when memory runs out.
static bool find_stack(debug_info *debug, debug_unit *unit, uint64_t address, uint64_t *end,
                       xh_array *stack) {
  const line_row *row = line_table_at(debug_lines(debug, unit), address, end);
  unit_scopes *scopes = scopes_of(debug, unit);
  const address_span *span = scopes ? address_span_at(&scopes->function_spans, address, end) : NULL;
  if (!row || !span)
    return scopes;
  function_scopes *function = &scopes->functions.items[span->index];
  if (!function->scopes.count && !index_function(debug, function))
    return false;
  span = address_span_at(&function->innermost, address, end);
  uint32_t known = xh_map_find(&debug->stack_by_end, *end);
  if (known == XH_NONE)
    return build_stack(debug, unit, function, span ? span->index : 0, row) &&
           keep_stack(debug, *end, stack);
  *stack = debug->stacks.items[known];
  return true;
}

xh_array debug_info_inline_stack(debug_info *debug, uint64_t address, uint64_t *end) {
  *end = UINT64_MAX;
  xh_array stack = xh_array_of(NULL, 0, sizeof(xh_inline_frame));
  const address_span *span = address_span_at(&debug->unit_spans, address, end);
  if (span && !find_stack(debug, &debug->units.items[span->index], address, end, &stack))
    debug_report_fault(debug, "out of memory");
  return stack;
}
