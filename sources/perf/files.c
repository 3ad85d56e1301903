#include "perf/files.h"

#include <inttypes.h>
#include <sys/utsname.h>
#include <xhost/kit/feed.h>

uint32_t files_find(file_table *files, xh_text path, build_id id) {
  uint32_t path_number = xh_strings_number(&files->paths, path.bytes, path.size);
  uint32_t id_number = xh_strings_number(&files->ids, id.text, strlen(id.text));
  if (path_number == XH_NONE || id_number == XH_NONE ||
      !XH_RESERVE(files->all, files->all.count + 1))
    return XH_NONE;
  uint32_t index = xh_map_number(&files->by_path_and_id, xh_pair_key(path_number, id_number));
  if (index == files->all.count)
    files->all.items[files->all.count++] =
        (mapped_file){.path = files->paths.texts.items[path_number].bytes, .id = id};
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

void files_learn_host(file_table *files, xh_text name) {
  struct utsname here;
  files->names_this_host = uname(&here) == 0 && text_is(name, here.nodename);
  files->is_from_elsewhere = !files->names_this_host;
}

void files_learn_release(file_table *files, xh_text release) {
  struct utsname here;
  files->names_this_release = uname(&here) == 0 && text_is(release, here.release);
}

// Where the recording lists none, this machine's kernel stands for the one that made it.
static build_id id_to_seek(const file_table *files, const mapped_file *file) {
  if (file->id.text[0] || !files_are_local(files))
    return file->id;
  if (file->kind == FILE_KERNEL_MODULE)
    return running_module_id("", kernel_module_named_by(file->path).text);
  if (file->kind == FILE_KERNEL)
    return running_kernel_id("");
  return file->kind == FILE_VDSO ? running_vdso_id() : file->id;
}

// Every offset becomes the address that is `shift` higher.
static xh_array whole_segment(file_table *files, uint64_t shift) {
  xh_segment whole = {0, UINT64_MAX, shift};
  const xh_segment *kept = arena_copy(&files->kept, &whole, sizeof whole);
  if (!kept)
    xh_feed_report(files->feed, XH_ERROR, XH_NO_PLACE, "out of memory");
  return xh_array_of(kept, kept != NULL, sizeof whole);
}

// The kernel moves as a whole at each boot. An ELF file without symbols begins with its code.
static uint64_t kernel_shift(const file_table *files, const mapped_file *kernel) {
  const xh_feed *feed = files->feed;
  uint64_t address = files->kernel.address;
  if (feed->find_symbol(feed, kernel->module, files->kernel.symbol, &address) != XH_OK &&
      kernel->segments.count)
    address = XH_AT(xh_segment, kernel->segments, 0)->address;
  return address - files->kernel.address;
}

// A listing has no build id. But perf ends the mapping either with the code or far behind it, so
// any other end is that of another build.
static void check_kernel_length(const file_table *files, uint32_t module) {
  const xh_feed *feed = files->feed;
  uint64_t start = files->kernel.address + files->kernel.shift, end;
  if (feed->find_symbol(feed, module, "_etext", &end) != XH_OK)
    return;
  uint64_t listed = end - start, mapped = files->kernel.end - files->kernel.address;
  if (end > start && mapped != listed && mapped < listed + listed / 8)
    xh_feed_report(feed, XH_WARNING, XH_NO_PLACE,
                   "its kernel has %" PRIu64
                   " bytes of code, but the symbols are of one with %" PRIu64
                   ", so kernel names are probably wrong; pass those of the recorded build with -m",
                   mapped, listed);
}

static uint32_t find_jit_module(file_table *files, const mapped_file *file) {
  const xh_feed *feed = files->feed;
  uint32_t module = file->dump_path ? feed->module(feed, file->dump_path, NULL) : 0;
  if (module || (module = feed->module(feed, file->path, NULL)) || files->has_advised_on_jit)
    return module;
  files->has_advised_on_jit = true;
  xh_feed_report(feed, XH_NOTE, XH_NO_PLACE,
                 "code that was made at run time has no names without %s; have it written, as by "
                 "node --perf-basic-prof or java -XX:+DumpPerfMapAtExit, or pass a copy with -m",
                 file->path);
  return 0;
}

static uint32_t find_module(file_table *files, const mapped_file *file) {
  const xh_feed *feed = files->feed;
  xh_extent function = {.code_size = UINT32_MAX, .name = file->path};
  if (file->kind == FILE_KERNEL_FUNCTION)
    return feed->listed_module(feed, "[bpf]", xh_array_of(&function, 1, sizeof function));
  if (file->kind == FILE_JIT)
    return find_jit_module(files, file);
  build_id id = id_to_seek(files, file);
  return feed->module(feed, file->path, id.text[0] ? id.text : NULL);
}

static void warn_if_unchecked(file_table *files, const mapped_file *file) {
  bool is_used = file->kind == FILE_JIT ? file->module : file->segments.count;
  if (!is_used || !files->is_from_elsewhere || file->id.text[0] || files->has_warned)
    return;
  files->has_warned = true;
  xh_feed_report(files->feed, XH_WARNING, XH_NO_PLACE,
                 "it comes from another host and has no build id for %s, so the file that is "
                 "used here may be another %s",
                 file->path,
                 file->kind == FILE_JIT ? "process's" : "build; record with --buildid-mmap");
}

const mapped_file *files_open(file_table *files, uint32_t file) {
  mapped_file *its = &files->all.items[file];
  if (its->is_open)
    return its;
  its->is_open = true;
  its->module = find_module(files, its);
  its->segments = files->feed->segments(files->feed, its->module);
  warn_if_unchecked(files, its);
  if (its->kind == FILE_KERNEL) {
    files->kernel.shift = kernel_shift(files, its);
    if (!its->segments.count)
      check_kernel_length(files, its->module);
  }
  if (its->kind != FILE_PLAIN && its->kind != FILE_VDSO)
    its->segments = whole_segment(files, its->kind == FILE_KERNEL ? files->kernel.shift : 0);
  return its;
}

// A listing from another boot says nothing about these.
uint32_t files_unplaced_kernel(file_table *files) {
  const xh_feed *feed = files->feed;
  if (files->unplaced_kernel)
    return files->unplaced_kernel;
  if (files->kernel.address)
    files_open(files, files->kernel.file);
  files->unplaced_kernel =
      files->kernel.shift
          ? feed->listed_module(feed, "[kernel]", xh_array_of(NULL, 0, sizeof(xh_extent)))
          : feed->module(feed, "[kernel]", NULL);
  return files->unplaced_kernel;
}

void files_deinit(file_table *files) {
  free(files->all.items);
  xh_strings_deinit(&files->paths);
  xh_strings_deinit(&files->ids);
  xh_map_deinit(&files->by_path_and_id);
  arena_deinit(&files->kept);
}
