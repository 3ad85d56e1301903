#include "results/repairs.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <xhost/source.h>

enum { MAX_KINDS = 1000 };

void repair_log_init(repair_log *log) { *log = (repair_log){.lock = PTHREAD_MUTEX_INITIALIZER}; }

static bool note(repair_log *log, xh_repair repair, failure *error) {
  size_t at = 0;
  while (at < log->kinds.count && strcmp(log->kinds.items[at].name, repair.name) < 0)
    at++;
  if (at < log->kinds.count && strcmp(log->kinds.items[at].name, repair.name) == 0) {
    xh_repair *known = &log->kinds.items[at];
    xh_add_to(&known->count, repair.count);
    // Workers may note inputs and places in any order.
    if (repair.first_input != known->first_input ? repair.first_input < known->first_input
                                                 : repair.first_place < known->first_place) {
      known->first_input = repair.first_input;
      known->first_place = repair.first_place;
    }
    return true;
  }
  if (log->kinds.count == MAX_KINDS)
    return fail(error, "over %d kinds of repair", MAX_KINDS);
  repair.name = arena_printf(&log->text, "%s", repair.name);
  repair.description = arena_printf(&log->text, "%s", repair.description);
  if (!repair.name || !repair.description || !XH_PUSH(log->kinds, repair))
    return fail_memory(error);
  xh_repair *place = &log->kinds.items[at];
  memmove(place + 1, place, (log->kinds.count - 1 - at) * sizeof repair);
  *place = repair;
  return true;
}

bool repair_log_note(repair_log *log, xh_repair repair, failure *error) {
  pthread_mutex_lock(&log->lock);
  bool is_noted = repair.count == 0 || note(log, repair, error);
  pthread_mutex_unlock(&log->lock);
  return is_noted;
}

void repair_log_deinit(repair_log *log) {
  free(log->kinds.items);
  arena_deinit(&log->text);
}

const char *input_name(const char *path) { return strcmp(path, "-") ? path : "standard input"; }

bool fail_at_place(failure *error, const xh_input *input, uint64_t place) {
  if (place != XH_NO_PLACE)
    failure_prefix(error, "%s", xh_place_label(input, place).text);
  return fail_within(error, "%s", input_name(input->path));
}
