/* The files that the recorded processes had mapped. One becomes a module of the host only when an
 * address falls in it, since a recording of a whole machine mentions thousands. */
#ifndef PERF_FILES_H
#define PERF_FILES_H

#include "base/arena.h"
#include "base/running_system.h"
#include "perf/layout.h"

#include <xhost/kit/strings.h>
#include <xhost/source.h>

#define KERNEL_IMAGE "[kernel.kallsyms]"

typedef enum file_kind {
  FILE_PLAIN,
  FILE_VDSO,
  FILE_JIT,    /* all of one process's code that no file backs; an offset is an address */
  FILE_KERNEL, /* an offset is an address of the recorded boot */
  FILE_KERNEL_MODULE,
  FILE_KERNEL_FUNCTION, /* made at run time, as from BPF; the path is its name */
} file_kind;

typedef struct mapped_file {
  const char *path;
  const char *dump_path; /* of a JIT that writes a jitdump, which comes before its map */
  build_id id;
  file_kind kind;
  bool is_open; /* the rest is known */
  uint32_t module;
  xh_array segments; /* from its offsets to the module's addresses, for every kind */
} mapped_file;

/* Zero it, and set `feed`. */
typedef struct file_table {
  const xh_feed *feed;
  XH_VECTOR(mapped_file) all;
  xh_strings paths;
  xh_strings ids;
  xh_map by_path_and_id;
  arena kept;
  struct {
    uint32_t file;
    const char *symbol; /* that lay at `address`; NULL until the kernel is mapped */
    uint64_t address;
    uint64_t end;   /* of its mapping */
    uint64_t shift; /* from the recorded boot's addresses to its module's */
  } kernel;
  uint32_t unplaced_kernel;
  bool is_from_elsewhere; /* the recording names another host than this */
  bool names_this_host;
  bool names_this_release; /* of the kernel */
  bool has_warned;
  bool has_advised_on_jit;
} file_table;

/* What an MMAP, MMAP2 or KSYMBOL record says. */
typedef struct announcement {
  xh_text name;
  build_id id;
  uint32_t process_id;
  bool is_kernel;
  bool is_data;     /* it is not executable */
  bool is_function; /* a KSYMBOL */
  uint64_t start;
  uint64_t end;
  uint64_t offset;
  uint32_t file; /* XH_NONE for memory that holds no code */
} announcement;

/* Sets `file`, and makes `start` and `offset` such that the file's segments translate every address
 * as they do in an ordinary file. False when memory runs out. */
bool files_place(file_table *files, announcement *mapped);

/* The index of the file. `id` is the mapping's own, if it has one. XH_NONE when memory runs out. */
uint32_t files_find(file_table *files, xh_text path, build_id id);
/* Takes an entry of the recording's list of build ids. False when memory runs out. */
bool files_add_build_id(file_table *files, uint16_t misc, cursor entry);
/* Each takes a feature of the recording. */
void files_learn_host(file_table *files, xh_text name);
void files_learn_release(file_table *files, xh_text release);
const mapped_file *files_open(file_table *files, uint32_t file);
/* The module for kernel addresses that no mapping holds, as when the kernel hides its place. */
uint32_t files_unplaced_kernel(file_table *files);
void files_deinit(file_table *files);

/* Whether the recording says that this host made it, with the release that runs now. */
static inline bool files_are_local(const file_table *files) {
  return files->names_this_host && files->names_this_release;
}

static inline bool text_starts_with(xh_text text, const char *prefix) {
  return text.size >= strlen(prefix) && memcmp(text.bytes, prefix, strlen(prefix)) == 0;
}

static inline bool text_is(xh_text text, const char *other) {
  return text.size == strlen(other) && text_starts_with(text, other);
}

#endif
