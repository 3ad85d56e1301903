#include "results/threads.h"

#include "base/limits.h"

void threads_init(thread_table *table) {
  *table = (thread_table){.lock = PTHREAD_MUTEX_INITIALIZER};
}

void threads_deinit(thread_table *table) {
  xh_strings_deinit(&table->ids);
  xh_strings_deinit(&table->names);
  xh_map_deinit(&table->process_numbers);
  free(table->threads.items);
  free(table->thread_names.items);
  free(table->process_names.items);
  arena_deinit(&table->storage);
}

static bool add_thread(thread_table *table, const int64_t ids[2], failure *error) {
  if (table->threads.count == MAX_THREADS)
    return fail(error, "over %d threads", MAX_THREADS);
  xh_thread thread = {.size = sizeof thread, .process_id = ids[0], .thread_id = ids[1]};
  xh_thread *kept = arena_copy(&table->storage, &thread, sizeof thread);
  return (kept && XH_PUSH(table->threads, kept) &&
          xh_strings_number(&table->ids, ids, 2 * sizeof *ids) != XH_NONE) ||
         fail_memory(error);
}

uint32_t threads_index(thread_table *table, int64_t process_id, int64_t thread_id, failure *error) {
  const int64_t ids[2] = {process_id, thread_id};
  pthread_mutex_lock(&table->lock);
  uint32_t index = xh_strings_find(&table->ids, ids, sizeof ids);
  if (index == XH_NONE)
    index = add_thread(table, ids, error) ? (uint32_t)table->threads.count - 1 : 0;
  pthread_mutex_unlock(&table->lock);
  return index;
}

const xh_thread *threads_get(thread_table *table, uint32_t thread) {
  pthread_mutex_lock(&table->lock);
  const xh_thread *found = thread < table->threads.count ? table->threads.items[thread] : NULL;
  pthread_mutex_unlock(&table->lock);
  return found;
}

static const char *name_among_inputs(given_name name) {
  return name.of_other_inputs && strcmp(name.of_other_inputs, name.latest) < 0
             ? name.of_other_inputs
             : name.latest;
}

static bool give_name(thread_table *table, given_name *to, const char *name, uint32_t input) {
  const char *kept = xh_strings_keep(&table->names, name);
  if (kept)
    *to = (given_name){input == to->latest_input ? to->of_other_inputs : name_among_inputs(*to),
                       kept, input};
  return kept;
}

bool threads_name(thread_table *table, uint32_t thread, const char *name, uint32_t input,
                  failure *error) {
  pthread_mutex_lock(&table->lock);
  bool is_kept = thread >= table->threads.count ||
                 (XH_EXTEND(table->thread_names, (size_t)thread + 1) &&
                  give_name(table, &table->thread_names.items[thread], name, input));
  pthread_mutex_unlock(&table->lock);
  return is_kept || fail_memory(error);
}

bool threads_name_process(thread_table *table, int64_t process_id, const char *name, uint32_t input,
                          failure *error) {
  pthread_mutex_lock(&table->lock);
  uint32_t number = xh_map_number(&table->process_numbers, (uint64_t)process_id);
  bool is_kept = number != XH_NONE && XH_EXTEND(table->process_names, (size_t)number + 1) &&
                 give_name(table, &table->process_names.items[number], name, input);
  pthread_mutex_unlock(&table->lock);
  return is_kept || fail_memory(error);
}

static const char *name_in(given_name name, uint32_t input) {
  return name.latest_input == input ? name.latest : name_among_inputs(name);
}

xh_thread threads_so_far(thread_table *table, uint32_t index, uint32_t input) {
  pthread_mutex_lock(&table->lock);
  xh_thread thread = index < table->threads.count ? *table->threads.items[index] : (xh_thread){0};
  uint32_t number = xh_map_find(&table->process_numbers, (uint64_t)thread.process_id);
  if (index < table->thread_names.count)
    thread.name = name_in(table->thread_names.items[index], input);
  if (number < table->process_names.count)
    thread.process_name = name_in(table->process_names.items[number], input);
  pthread_mutex_unlock(&table->lock);
  return thread;
}

bool threads_share_ids(const thread_table *table) {
  xh_map seen = {0};
  bool are_distinct = true;
  for (size_t i = 0; are_distinct && i < table->threads.count; i++)
    are_distinct = xh_map_number(&seen, (uint64_t)table->threads.items[i]->thread_id) == i;
  xh_map_deinit(&seen);
  return !are_distinct;
}

void threads_finish(thread_table *table) {
  for (uint32_t i = 0; i < table->threads.count; i++)
    *table->threads.items[i] = threads_so_far(table, i, XH_NONE);
}
