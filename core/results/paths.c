#include "results/paths.h"

#include "base/limits.h"

void paths_init(path_table *table) {
  *table = (path_table){.levels = UINT32_MAX, .lock = PTHREAD_MUTEX_INITIALIZER};
}

void paths_deinit(path_table *table) {
  xh_map_deinit(&table->numbers);
  free(table->paths.items);
}

bool tree_may_grow(size_t count, failure *error) {
  return count < MAX_TREE_NODES ||
         fail(error,
              "the call tree has over %d nodes; narrow it with --thread, --root or --exclude",
              MAX_TREE_NODES);
}

uint32_t paths_append(path_table *table, uint32_t parent, uint32_t function, failure *error) {
  if (!tree_may_grow(table->paths.count, error))
    return XH_NONE;
  pthread_mutex_lock(&table->lock);
  bool is_added = XH_PUSH(table->paths, (call_path){parent, function}) || fail_memory(error);
  pthread_mutex_unlock(&table->lock);
  return is_added ? (uint32_t)table->paths.count - 1 : XH_NONE;
}

uint32_t paths_number(path_table *table, uint32_t parent, uint32_t function, failure *error) {
  uint32_t number = paths_find(table, parent, function);
  if (number != XH_NONE || (number = paths_append(table, parent, function, error)) == XH_NONE)
    return number;
  return xh_map_put(&table->numbers, xh_pair_key(parent, function), number) || fail_memory(error)
             ? number
             : XH_NONE;
}

call_path paths_get(path_table *table, uint32_t number) {
  pthread_mutex_lock(&table->lock);
  call_path path = table->paths.items[number];
  pthread_mutex_unlock(&table->lock);
  return path;
}
