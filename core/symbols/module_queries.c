// The part of symbols.h that is about modules.
#include "base/crew.h"
#include "symbols/symbol_table.h"

#include <xhost/kit/units.h>

// NULL if there is no such module, or nothing is at hand for it.
static contents *contents_of(struct symbols *symbols, uint32_t module_index) {
  pthread_mutex_lock(&symbols->lock);
  contents *held = module_use(module_list_at(&symbols->modules, module_index));
  pthread_mutex_unlock(&symbols->lock);
  return held;
}

static const elf_file *file_of(struct symbols *symbols, uint32_t module_index) {
  const contents *held = contents_of(symbols, module_index);
  return held ? held->file : NULL;
}

#define NO_ITEMS(type) xh_array_of(NULL, 0, sizeof(type))

uint32_t symbols_recorded_module(struct symbols *symbols, const char *path, const char *build_id,
                                 bool is_strict, failure *error) {
  pthread_mutex_lock(&symbols->lock);
  const module *found = module_list_recorded(&symbols->modules, path, build_id, is_strict, error);
  pthread_mutex_unlock(&symbols->lock);
  return found ? found->index : 0;
}

uint32_t symbols_listed_module(struct symbols *symbols, const char *name, xh_array listed,
                               failure *error) {
  pthread_mutex_lock(&symbols->lock);
  const module *added = module_list_listed(&symbols->modules, name, listed, error);
  pthread_mutex_unlock(&symbols->lock);
  return added ? added->index : 0;
}

uint32_t symbols_module_limit(struct symbols *symbols) {
  pthread_mutex_lock(&symbols->lock);
  size_t count = symbols->modules.all.count;
  pthread_mutex_unlock(&symbols->lock);
  return (uint32_t)count + 1;
}

const xh_module *symbols_module(struct symbols *symbols, uint32_t module_index) {
  pthread_mutex_lock(&symbols->lock);
  const module *owner = module_list_at(&symbols->modules, module_index);
  pthread_mutex_unlock(&symbols->lock);
  return owner ? &owner->facts : NULL;
}

xh_array symbols_segments(struct symbols *symbols, uint32_t module_index) {
  const elf_file *file = file_of(symbols, module_index);
  return file ? XH_VIEW(file->segments) : NO_ITEMS(xh_segment);
}

const char *symbols_module_file(struct symbols *symbols, uint32_t module_index, uint32_t which) {
  const elf_file *file = which == XH_FILE_CODE
                             ? file_of(symbols, module_index)
                             : contents_debug_file(contents_of(symbols, module_index));
  return file ? file->path : NULL;
}

xh_array symbols_code_sections(struct symbols *symbols, uint32_t module_index) {
  const elf_file *file = file_of(symbols, module_index);
  return file ? XH_VIEW(file->sections) : NO_ITEMS(xh_extent);
}

typedef struct loading {
  XH_VECTOR(contents *) files;
  atomic_size_t next;
} loading;

static bool load_files(void *context, unsigned worker, failure *error) {
  (void)worker, (void)error;
  loading *job = context;
  for (size_t at; (at = job->next++) < job->files.count;)
    contents_symbols(job->files.items[at]);
  return true;
}

bool symbols_load(struct symbols *symbols, xh_array module_indexes, unsigned workers,
                  failure *error) {
  loading job = {0};
  bool has_room = true;
  pthread_mutex_lock(&symbols->lock);
  XH_EACH (uint32_t, index, module_indexes) {
    const module *owner = module_list_at(&symbols->modules, *index);
    if (owner && owner->contents && !owner->contents->has_loaded_symbols)
      has_room = has_room && XH_PUSH(job.files, owner->contents);
  }
  pthread_mutex_unlock(&symbols->lock);
  bool is_loaded = (has_room || fail_memory(error)) &&
                   (!job.files.count || crew_run((unsigned)xh_least(workers, job.files.count),
                                                 load_files, &job, error));
  free(job.files.items);
  return is_loaded;
}

xh_array symbols_code_symbols(struct symbols *symbols, uint32_t module_index) {
  return contents_extents(contents_of(symbols, module_index));
}

bool symbols_find_symbol(struct symbols *symbols, uint32_t module_index, const char *symbol,
                         uint64_t *address) {
  return contents_find_symbol(contents_of(symbols, module_index), symbol, address);
}

xh_array symbols_section(struct symbols *symbols, uint32_t module_index, const char *name) {
  return contents_section(contents_of(symbols, module_index), name);
}

const char *symbols_why_no_lines(struct symbols *symbols, uint32_t module_index) {
  return contents_why_no_lines(contents_of(symbols, module_index));
}

xh_array symbols_inline_stack(struct symbols *symbols, uint32_t module_index, uint64_t address,
                              uint64_t *end) {
  return contents_inline_stack(contents_of(symbols, module_index), address, end);
}
