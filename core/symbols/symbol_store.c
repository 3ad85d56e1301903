#include "symbols/symbol_table.h"

// The modules for one list of arguments, untouched by any analysis.
typedef struct stored_list {
  xh_buffer arguments; // --symfs and each -m, with a NUL between them
  module_list modules;
} stored_list;

struct symbol_store {
  pthread_mutex_t lock;
  XH_VECTOR(stored_list *) lists;
};

struct symbol_store *symbol_store_create(void) {
  struct symbol_store *store = calloc(1, sizeof *store);
  if (store)
    pthread_mutex_init(&store->lock, NULL);
  return store;
}

static void destroy_list(stored_list *doomed) {
  module_list_deinit(&doomed->modules);
  xh_buffer_deinit(&doomed->arguments);
  free(doomed);
}

void symbol_store_destroy(struct symbol_store *store) {
  if (!store)
    return;
  for (size_t i = 0; i < store->lists.count; i++)
    destroy_list(store->lists.items[i]);
  free(store->lists.items);
  pthread_mutex_destroy(&store->lock);
  free(store);
}

static stored_list *find_twin(const struct symbol_store *store, stored_list *wanted) {
  xh_text key = xh_buffer_text(&wanted->arguments);
  for (size_t i = 0; i < store->lists.count; i++) {
    xh_text other = xh_buffer_text(&store->lists.items[i]->arguments);
    if (other.size == key.size && memcmp(other.bytes, key.bytes, key.size) == 0)
      return store->lists.items[i];
  }
  return NULL;
}

static bool load(struct symbol_store *store, stored_list *added, const symbol_settings *settings,
                 failure *error) {
  module_list *modules = &added->modules;
  if (added->arguments.output.flags & XH_OUTPUT_BROKEN ||
      (settings->symfs &&
       !(modules->own_places.symfs = xh_strings_keep(&modules->texts, settings->symfs))))
    return fail_memory(error);
  return module_list_add_given(modules, settings->binaries, error) &&
         (XH_PUSH(store->lists, added) || fail_memory(error));
}

const module_list *symbol_store_given(struct symbol_store *store, const symbol_settings *settings,
                                      failure *error) {
  stored_list *wanted = calloc(1, sizeof *wanted);
  if (!wanted) {
    (void)fail_memory(error);
    return NULL;
  }
  xh_output *key = xh_buffer_init(&wanted->arguments);
  xh_put(key, settings->symfs ? settings->symfs : "");
  XH_EACH (xh_string, argument, settings->binaries) {
    xh_put_char(key, '\0');
    xh_put(key, *argument);
  }
  pthread_mutex_lock(&store->lock);
  stored_list *found = find_twin(store, wanted);
  if (!found && load(store, wanted, settings, error))
    found = wanted;
  pthread_mutex_unlock(&store->lock);
  if (found != wanted)
    destroy_list(wanted);
  return found ? &found->modules : NULL;
}
