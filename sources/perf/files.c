#include "perf/files.h"

#include <stdio.h>
#include <xhost/kit/feed.h>

build_id build_id_of(const uint8_t *bytes, size_t size) {
  static const uint8_t none[BUILD_ID_SIZE];
  build_id id = {{0}};
  if (size > BUILD_ID_SIZE || memcmp(bytes, none, size) == 0)
    return id;
  for (size_t i = 0; i < size; i++)
    snprintf(id.text + 2 * i, 3, "%02x", bytes[i]);
  return id;
}

static bool starts_with(xh_text text, const char *prefix) {
  return text.size >= strlen(prefix) && memcmp(text.bytes, prefix, strlen(prefix)) == 0;
}

bool is_file_name(xh_text name) {
  static const char *const memory[] = {"//",     "/anon_hugepage", "/dev/zero", "/SYSV",
                                       "[heap]", "[stack",         "[anon"};
  for (size_t i = 0; i < sizeof memory / sizeof *memory; i++)
    if (starts_with(name, memory[i]))
      return false;
  return name.size > 0;
}

uint32_t files_find(file_table *files, xh_text path, build_id id) {
  if (starts_with(path, KERNEL_IMAGE)) // the name of a symbol follows
    path.size = strlen(KERNEL_IMAGE);
  uint32_t path_number = xh_strings_number(&files->paths, path.bytes, path.size);
  uint32_t id_number = xh_strings_number(&files->ids, id.text, strlen(id.text));
  if (path_number == XH_NONE || id_number == XH_NONE ||
      !XH_RESERVE(files->all, files->all.count + 1))
    return XH_NONE;
  uint32_t index = xh_map_number(&files->by_path_and_id, xh_pair_key(path_number, id_number));
  if (index == files->all.count)
    files->all.items[files->all.count++] =
        (mapped_file){.path = files->paths.texts.items[path_number].bytes,
                      .id = id,
                      .is_kernel_image = starts_with(path, KERNEL_IMAGE)};
  return index;
}

// Old versions of perf pad ids of 8 and 16 bytes with zeros, and do not say so.
static size_t unpadded_size(const uint8_t *id) {
  size_t size = BUILD_ID_SIZE;
  while (size > 8 && load_u32(id + size - 4, false) == 0)
    size -= 4;
  return size;
}

bool files_add_build_id(file_table *files, uint16_t misc, cursor entry) {
  take_u32(&entry); // the machine
  const uint8_t *id = take_bytes(&entry, BUILD_ID_SIZE + 4);
  if (!id || (misc & MISC_MODE) >= MODE_GUEST_KERNEL)
    return true;
  xh_text path = text_at(entry);
  // If perf found the kernel's ELF file, it lists that in place of the name that the mapping has.
  if ((misc & MISC_MODE) == MODE_KERNEL && memmem(path.bytes, path.size, "vmlinux", 7))
    path = (xh_text){KERNEL_IMAGE, strlen(KERNEL_IMAGE)};
  uint32_t file = files_find(files, path, (build_id){{0}});
  if (file == XH_NONE)
    return false;
  files->all.items[file].id =
      build_id_of(id, misc & MISC_BUILD_ID_HAS_SIZE ? id[BUILD_ID_SIZE] : unpadded_size(id));
  return true;
}

const mapped_file *files_open(file_table *files, uint32_t file) {
  const xh_feed *feed = files->feed;
  mapped_file *its = &files->all.items[file];
  if (!its->is_open) {
    its->is_open = true;
    its->module = feed->module(feed, its->path, its->id.text[0] ? its->id.text : NULL);
    its->segments = feed->segments(feed, its->module);
    if (files->is_from_elsewhere && !its->id.text[0] && its->segments.count && !files->has_warned) {
      files->has_warned = true;
      xh_feed_report(feed, XH_WARNING, XH_NO_PLACE,
                     "it comes from another host and has no build id for %s, so the file that is "
                     "used here may be another build; record with --buildid-mmap",
                     its->path);
    }
  }
  return its;
}

uint32_t files_unplaced_kernel(file_table *files) {
  if (!files->unplaced_kernel)
    files->unplaced_kernel = files->feed->module(files->feed, "[kernel]", NULL);
  return files->unplaced_kernel;
}

void files_deinit(file_table *files) {
  free(files->all.items);
  xh_strings_deinit(&files->paths);
  xh_strings_deinit(&files->ids);
  xh_map_deinit(&files->by_path_and_id);
}
