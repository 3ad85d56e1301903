#include "symbols/search_places.h"

#include <errno.h>
#include <fts.h>
#include <stdio.h>
#include <string.h>

enum { MAX_FOLDER_FILES = 1 << 20 };

static int compare_paths(const void *left, const void *right) {
  const found_path *a = left, *b = right;
  int order = strcmp(a->name, b->name);
  return order ? order : strcmp(a->path, b->path);
}

static bool add_file(search_places *places, const char *path, failure *error) {
  if (places->files.count >= MAX_FOLDER_FILES)
    return fail(error, "it holds more than %d files; name a smaller folder", MAX_FOLDER_FILES);
  const char *kept = arena_printf(&places->text, "%s", path);
  return (kept && XH_PUSH(places->files, (found_path){basename(kept), kept})) || fail_memory(error);
}

// Links to folders are not followed.
static bool list_files(search_places *places, char *folder, failure *error) {
  char *roots[] = {folder, NULL};
  FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR | FTS_NOSTAT, NULL);
  if (!walk)
    return fail(error, "%s", strerror(errno));
  bool is_good = true;
  for (const FTSENT *entry; is_good && (entry = fts_read(walk));) {
    int kind = entry->fts_info;
    if (kind == FTS_DNR && entry->fts_level == FTS_ROOTLEVEL)
      is_good = fail(error, "%s", strerror(entry->fts_errno));
    else if (kind == FTS_F || kind == FTS_SL || kind == FTS_NSOK)
      is_good = add_file(places, entry->fts_path, error);
  }
  fts_close(walk);
  XH_SORT(places->files, compare_paths);
  return is_good;
}

bool search_places_add_folder(search_places *places, const char *folder, failure *error) {
  char *kept = arena_printf(&places->text, "%s", folder);
  if (!kept || !XH_PUSH(places->folders, kept))
    return fail_memory(error);
  return list_files(places, kept, error) || fail_within(error, "%s", folder);
}

void search_places_deinit(search_places *places) {
  free(places->folders.items);
  free(places->files.items);
  arena_deinit(&places->text);
}

xh_array search_places_named(const search_places *places, const char *name) {
  const found_path *files = places->files.items;
  size_t first = 0, end = places->files.count;
  while (first < end) {
    size_t middle = first + (end - first) / 2;
    if (strcmp(files[middle].name, name) < 0)
      first = middle + 1;
    else
      end = middle;
  }
  while (end < places->files.count && strcmp(files[end].name, name) == 0)
    end++;
  return xh_array_of(first < end ? files + first : NULL, end - first, sizeof *files);
}

// The user's folders, as `perf archive` fills one; then the caches under --symfs and at home.
bool search_places_in_cache(const search_places *places, size_t rank, const char *build_id,
                            const char *leaf, char path[PATH_MAX]) {
  const char *chosen = getenv("PERF_BUILDID_DIR");
  const char *own[] = {places->symfs, chosen ? chosen : getenv("HOME")};
  const char *below[] = {"/.debug", chosen ? "" : "/.debug"};
  size_t folder_count = places->folders.count;
  size_t at = rank - folder_count + !places->symfs;
  if (strlen(build_id) < 2 || (rank >= folder_count && (at > 1 || !own[at])))
    return false;
  snprintf(path, PATH_MAX, "%s%s/.build-id/%.2s/%s%s",
           rank < folder_count ? places->folders.items[rank] : own[at],
           rank < folder_count ? "" : below[at], build_id, build_id + 2, leaf);
  return true;
}

static bool is_build(const elf_file *file, const char *build_id) {
  return !build_id || (file->build_id && build_ids_agree(file->build_id, build_id));
}

// NULL unless the file has code, and is that build.
static elf_file *keep_if_build(elf_file *file, const char *build_id) {
  if (file && !file->is_debug_only && is_build(file, build_id))
    return file;
  elf_file_close(file);
  return NULL;
}

// Without an id to tell them apart, only a name that one file has will do.
static elf_file *find_in_folders(const search_places *places, const char *path,
                                 const char *build_id) {
  elf_file *file = NULL;
  for (size_t i = 0; !file && i < places->folders.count; i++)
    file = keep_if_build(elf_file_try("%s/%s", places->folders.items[i], path), build_id);
  xh_array namesakes = search_places_named(places, basename(path));
  XH_EACH (found_path, each, namesakes) {
    if (!file && (build_id || namesakes.count == 1))
      file = keep_if_build(elf_file_try("%s", each->path), build_id);
  }
  return file;
}

// Old versions of perf keep the file itself where newer ones have a folder.
static elf_file *find_in_caches(const search_places *places, const char *build_id) {
  static const char *const leaves[] = {"/elf", "/vdso", ""};
  char path[PATH_MAX];
  elf_file *file = NULL;
  for (size_t i = 0; i < sizeof leaves / sizeof *leaves; i++)
    for (size_t rank = 0; !file && search_places_in_cache(places, rank, build_id, leaves[i], path);
         rank++)
      file = keep_if_build(elf_file_try("%s", path), build_id);
  return file;
}

static elf_file *find_at_path(const char *root, const char *path, const char *build_id,
                              char **other_id) {
  elf_file *file = root ? elf_file_try("%s/%s", root, path) : elf_file_try("%s", path);
  if (file && !is_build(file, build_id) && !*other_id)
    *other_id = strdup(file->build_id ? file->build_id : "missing");
  return keep_if_build(file, build_id);
}

elf_file *binary_find(const search_places *places, const char *path, const char *build_id,
                      char **other_id) {
  elf_file *file = path ? find_in_folders(places, path, build_id) : NULL;
  if (!file && path && places->symfs)
    file = find_at_path(places->symfs, path, build_id, other_id);
  if (!file && path && (build_id || !places->symfs))
    file = find_at_path(NULL, path, build_id, other_id);
  return file || !build_id ? file : find_in_caches(places, build_id);
}
