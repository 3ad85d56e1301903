// From counts by address to counts by pseudo probe. The copies of a probe add up.
#include "probes.h"

#include <xhost/kit/units.h>

typedef struct probing {
  sampled_code *code;
  const probe_table *table;
  profile *result;
  count_steps steps;
  indexes instances; // by body, plus one; 0 until it is needed
} probing;

// XH_NONE when memory runs out. The reader limits the depth. A call that lost its probe before it
// was inlined has the number 0, which clang never looks up, so its counts go to the function
// itself.
static uint32_t instance_of(probing *work, uint32_t index) {
  if (work->instances.items[index])
    return work->instances.items[index] - 1;
  const probed_body *body = &work->table->bodies.items[index];
  uint32_t site = XH_NONE;
  if (body->site) {
    uint32_t caller = instance_of(work, body->parent);
    if (caller == XH_NONE ||
        (site = profile_position(work->result, caller, body->site, 0)) == XH_NONE)
      return XH_NONE;
  }
  const probed_function *function = &work->table->functions.items[body->function];
  uint32_t name =
      xh_strings_number(&work->result->names, function->name.bytes, function->name.size);
  uint32_t found = name == XH_NONE ? XH_NONE : profile_instance(work->result, site, name);
  if (found != XH_NONE)
    work->result->instances.items[found].checksum = function->checksum;
  work->instances.items[index] = found + 1;
  return found;
}

static uint32_t position_of(probing *work, const probe *mark) {
  uint32_t owner = instance_of(work, mark->body);
  return owner == XH_NONE
             ? XH_NONE
             : profile_position(work->result, owner, mark->number, mark->discriminator);
}

static bool add_count(probing *work, const probe *mark, uint64_t count) {
  uint32_t index = position_of(work, mark);
  if (index == XH_NONE)
    return false;
  profile *result = work->result;
  position *place = &result->positions.items[index];
  place->has_code = true;
  place->count = xh_add_saturating(place->count, count);
  instance *body = &result->instances.items[place->owner];
  if (mark->number == ENTRY_PROBE && body->site == XH_NONE)
    body->head = xh_add_saturating(body->head, count);
  for (; body; body = profile_caller(result, body))
    body->total = xh_add_saturating(body->total, count);
  return true;
}

// The first probe of the next block. An instruction pointer seldom falls on a probe itself, so a
// block is taken to reach that far.
static const probe *next_block(const probe *first, const probe *end) {
  const probe *group = first;
  for (const probe *mark = first; mark < end; mark++) {
    group = mark->address == group->address ? group : mark;
    if (!mark->is_call && group != first)
      return group;
  }
  return end;
}

static bool count_runs(probing *work, const probe *mark, const probe *end) {
  const count_step *step = work->steps.items;
  for (uint64_t count = 0; mark < end; mark++) {
    for (; step->address <= mark->address; step++)
      count += step->change;
    if (!add_count(work, mark, count))
      return false;
  }
  return true;
}

// As for a line, a block's count is the largest of its addresses.
static bool count_addresses(probing *work, const routine *part, const probe *mark,
                            const probe *end) {
  const count_step *step = work->steps.items;
  for (uint64_t count = 0; mark < end;) {
    const probe *next = next_block(mark, end);
    uint64_t largest = 0, limit = next < end ? next->address : part->end;
    for (; step->address < limit; step++) {
      count += step->change;
      if (step[1].address != step->address && count > largest)
        largest = count;
    }
    for (; mark < next; mark++)
      if (!add_count(work, mark, largest))
        return false;
  }
  return true;
}

static bool count_routines(probing *work) {
  sampled_code *code = work->code;
  const probe_table *table = work->table;
  for (uint32_t i = 0, next = 0; i < code->routines.count; i++) {
    const routine *part = &code->routines.items[i];
    uint32_t first = next;
    while (next < table->probes.count && table->probes.items[next].routine == i)
      next++;
    fate outcome = part->has_namesake ? HAS_NAMESAKE : first == next ? LACKS_PROBES : IS_PLACED;
    add_to_fate(code, outcome, part->weight);
    if (outcome != IS_PLACED || !part->is_kept)
      continue;
    const probe *marks = table->probes.items;
    if (!routine_steps(code, part, &work->steps) ||
        !(code->has_runs ? count_runs(work, marks + first, marks + next)
                         : count_addresses(work, part, marks + first, marks + next)))
      return false;
  }
  return true;
}

// Both lists are in order of address.
static bool add_calls(probing *work, xh_array branches) {
  const probe *marks = work->table->probes.items;
  size_t count = work->table->probes.count, at = 0;
  XH_EACH (xh_range, branch, branches) {
    while (at < count && (marks[at].address < branch->start || !marks[at].is_call))
      at++;
    if (at == count || marks[at].address != branch->start)
      continue;
    const routine *caller = &work->code->routines.items[marks[at].routine];
    const routine *callee = routine_called(work->code, branch);
    if (!callee || !caller->is_kept || caller->has_namesake)
      continue;
    uint32_t site = position_of(work, &marks[at]);
    if (site == XH_NONE || !profile_add_target(work->result, site, callee->name, branch->count))
      return false;
  }
  return true;
}

bool attribute_to_probes(sampled_code *code, const probe_table *table, xh_array branches,
                         profile *result) {
  probing work = {.code = code, .table = table, .result = result};
  bool has_memory = XH_EXTEND(work.instances, table->bodies.count) && count_routines(&work) &&
                    add_calls(&work, branches);
  free(work.steps.items);
  free(work.instances.items);
  return has_memory;
}
