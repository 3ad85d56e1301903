// Tells by its name what a mapping holds: a file, a JIT's code, or a part of the kernel.
#include "perf/files.h"

#include <inttypes.h>
#include <stdio.h>

#define VDSO "[vdso]"
#define SMALL_VDSO "[vdso32]"

static xh_text whole_text(const char *text) { return (xh_text){text, strlen(text)}; }

static bool is_file_name(xh_text name) {
  static const char *const memory[] = {"//",     "/anon_hugepage", "/dev/zero", "/SYSV",
                                       "[heap]", "[stack",         "[anon"};
  for (size_t i = 0; i < sizeof memory / sizeof *memory; i++)
    if (text_starts_with(name, memory[i]))
      return false;
  return name.size > 0;
}

static bool take_file(file_table *files, announcement *mapped, xh_text path, file_kind kind) {
  mapped->file = files_find(files, path, mapped->id);
  if (mapped->file == XH_NONE)
    return false;
  files->all.items[mapped->file].kind = kind;
  return true;
}

// The name ends in a symbol, and in place of an offset stands that symbol's address. Old versions
// of perf give 0 for the start.
static bool place_kernel(file_table *files, announcement *mapped) {
  if (mapped->offset > mapped->start && mapped->offset < mapped->end)
    mapped->start = mapped->offset;
  size_t skipped = strlen(KERNEL_IMAGE);
  const char *symbol = arena_printf(&files->kept, "%.*s", (int)(mapped->name.size - skipped),
                                    mapped->name.bytes + skipped);
  if (!symbol || !take_file(files, mapped, whole_text(KERNEL_IMAGE), FILE_KERNEL))
    return false;
  files->kernel.file = mapped->file;
  files->kernel.symbol = *symbol ? symbol : "_text";
  files->kernel.address = mapped->offset ? mapped->offset : mapped->start;
  files->kernel.end = mapped->end;
  mapped->offset = mapped->start;
  return true;
}

static bool place_in_kernel(file_table *files, announcement *mapped) {
  if (!mapped->is_function && text_starts_with(mapped->name, KERNEL_IMAGE))
    return place_kernel(files, mapped);
  mapped->offset = 0;
  return take_file(files, mapped, mapped->name,
                   mapped->is_function ? FILE_KERNEL_FUNCTION : FILE_KERNEL_MODULE);
}

// A 64-bit kernel has a second one for 32-bit processes, which only the list of ids tells apart.
static bool place_vdso(file_table *files, announcement *mapped) {
  bool has_two = xh_strings_find(&files->paths, SMALL_VDSO, strlen(SMALL_VDSO)) != XH_NONE ||
                 (files_are_local(files) && sizeof(void *) > sizeof(uint32_t));
  mapped->offset = 0; // some kernels give its address
  return has_two && mapped->end <= UINT32_MAX
             ? take_file(files, mapped, whole_text(SMALL_VDSO), FILE_PLAIN)
             : take_file(files, mapped, whole_text(VDSO), FILE_VDSO);
}

static bool place_jit_code(file_table *files, announcement *mapped) {
  char path[32];
  snprintf(path, sizeof path, "/tmp/perf-%" PRIu32 ".map", mapped->process_id);
  mapped->offset = mapped->start;
  mapped->id = (build_id){{0}};
  return take_file(files, mapped, whole_text(path), FILE_JIT);
}

// A runtime maps its jit-PID.dump only to leave the path in the recording.
static bool place_jit_dump(file_table *files, announcement *mapped, const char *path) {
  if (!place_jit_code(files, mapped))
    return false;
  mapped_file *code = &files->all.items[mapped->file];
  code->dump_path = path;
  code->is_open = false;
  mapped->file = XH_NONE;
  return true;
}

static bool is_jit_dump(const char *path) {
  const char *name = basename(path);
  if (strncmp(name, "jit-", 4) != 0)
    return false;
  size_t digits = strspn(name + 4, "0123456789");
  return digits && strcmp(name + 4 + digits, ".dump") == 0;
}

bool files_place(file_table *files, announcement *mapped) {
  mapped->file = XH_NONE;
  // .NET maps its code twice from a file in memory.
  if (!is_file_name(mapped->name) || text_starts_with(mapped->name, "/memfd:doublemapper"))
    return mapped->is_kernel || mapped->is_data || place_jit_code(files, mapped);
  if (mapped->is_kernel)
    return place_in_kernel(files, mapped);
  if (text_is(mapped->name, VDSO))
    return place_vdso(files, mapped);
  mapped->file = files_find(files, mapped->name, mapped->id);
  if (mapped->file == XH_NONE)
    return false;
  const char *path = files->all.items[mapped->file].path;
  return !is_jit_dump(path) || place_jit_dump(files, mapped, path);
}
