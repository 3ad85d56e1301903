#include "folders.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

// HOST/SESSION/archives/CHUNK/ust/uid/ID/64-bit is the deepest that LTTng makes. The other limit
// keeps a folder that was named by mistake from being searched for long.
enum { DEEPEST_TRACE = 9, MOST_FOLDERS_WITHOUT_A_TRACE = 10000 };

static const uint32_t metadata_magic = 0x75d11d57;
static const uint32_t stream_magic = 0xc1fc1fc1;

char *join_path(const char *folder, const char *name) {
  char *path;
  return asprintf(&path, "%s/%s", folder, name) < 0 ? NULL : path;
}

static int is_visible(const struct dirent *entry) { return entry->d_name[0] != '.'; }

int list_folder(const char *path, struct dirent ***entries) {
  *entries = NULL;
  return scandir(path, entries, is_visible, alphasort);
}

void free_entries(struct dirent **entries, int count) {
  for (int i = 0; i < count; i++)
    free(entries[i]);
  free(entries);
}

static bool has_magic(const uint8_t *head, size_t size, uint32_t magic, bool *swaps_bytes) {
  uint32_t first = 0;
  if (size >= sizeof first)
    memcpy(&first, head, sizeof first);
  *swaps_bytes = first == __builtin_bswap32(magic);
  return first == magic || *swaps_bytes;
}

bool is_metadata_packet(const uint8_t *head, size_t size, bool *swaps_bytes) {
  return has_magic(head, size, metadata_magic, swaps_bytes);
}

bool is_metadata(const uint8_t *head, size_t size) {
  return is_metadata_packet(head, size, &(bool){false}) ||
         (size >= strlen("/* CTF ") && memcmp(head, "/* CTF ", strlen("/* CTF ")) == 0);
}

bool is_stream(const uint8_t *head, size_t size, bool *swaps_bytes) {
  return has_magic(head, size, stream_magic, swaps_bytes);
}

static bool has_metadata(const char *folder) {
  char *path = join_path(folder, "metadata");
  struct stat status;
  bool is_file = path && stat(path, &status) == 0 && S_ISREG(status.st_mode);
  free(path);
  return is_file;
}

static bool search(const char *path, int depth, size_t most, path_list *traces, int *patience) {
  if (has_metadata(path))
    return path_list_take(traces, strdup(path));
  if (depth == DEEPEST_TRACE || (!traces->count && --*patience < 0))
    return true;
  struct dirent **entries;
  int count = list_folder(path, &entries);
  bool has_memory = true;
  for (int i = 0; i < count && has_memory && traces->count < most; i++) {
    if (entries[i]->d_type != DT_DIR && entries[i]->d_type != DT_UNKNOWN)
      continue;
    char *below = join_path(path, entries[i]->d_name);
    has_memory = below && search(below, depth + 1, most, traces, patience);
    free(below);
  }
  free_entries(entries, count);
  return has_memory;
}

bool find_traces(const char *path, size_t most, path_list *traces) {
  return search(path, 0, most, traces, &(int){MOST_FOLDERS_WITHOUT_A_TRACE});
}

bool path_list_take(path_list *paths, char *path) {
  if (path && XH_PUSH(*paths, path))
    return true;
  free(path);
  return false;
}

void path_list_deinit(path_list *paths) {
  for (size_t i = 0; i < paths->count; i++)
    free(paths->items[i]);
  free(paths->items);
  *paths = (path_list){0};
}
