#include "symbols/demangle.h"

#include "base/limits.h"

#include <demangle.h>
#include <pthread.h>
#include <setjmp.h>
#include <string.h>
#include <xhost/kit/vector.h>

enum {
  OPTIONS = DMGL_PARAMS | DMGL_ANSI,
  // libiberty keeps all its work on the stack, and by default refuses longer names.
  SHORT_NAME_BYTES = 1024,
  MAX_STACK_BYTES = 1 << 28,
};

typedef struct demangling {
  const char *mangled;
  XH_VECTOR(char) text;
  bool is_done;
  jmp_buf give_up;
} demangling;

// A few hundred bytes can stand for terabytes, and libiberty has no other way to be stopped.
static void append(const char *bytes, size_t size, void *context) {
  demangling *job = context;
  size_t count = job->text.count + size;
  if (count > MAX_NAME_BYTES || !XH_RESERVE(job->text, count + 1))
    longjmp(job->give_up, 1);
  memcpy(job->text.items + job->text.count, bytes, size);
  job->text.items[job->text.count = count] = '\0';
}

static void *run(void *context) {
  demangling *job = context;
  if (setjmp(job->give_up))
    return NULL;
  // Rust comes first, because its older names are also valid in C++.
  job->is_done = rust_demangle_callback(job->mangled, OPTIONS, append, job);
  if (!job->is_done) {
    job->text.count = 0;
    job->is_done =
        cplus_demangle_v3_callback(job->mangled, OPTIONS | DMGL_NO_RECURSE_LIMIT, append, job);
  }
  return NULL;
}

// Recursion grows with the length, and one table with templates times references.
static uint64_t stack_needed(const char *mangled) {
  uint64_t length = 0, templates = 0, references = 0;
  for (; mangled[length]; length++) {
    templates += mangled[length] == 'I';
    references += mangled[length] == 'R' || mangled[length] == 'O';
  }
  return (4u << 20) + 1024 * length + 64 * templates * references;
}

static void run_on_own_stack(demangling *job) {
  uint64_t stack_size = stack_needed(job->mangled);
  pthread_attr_t attributes;
  pthread_t thread;
  if (stack_size > MAX_STACK_BYTES || pthread_attr_init(&attributes) != 0)
    return;
  if (pthread_attr_setstacksize(&attributes, (size_t)stack_size) == 0 &&
      pthread_create(&thread, &attributes, run, job) == 0)
    pthread_join(thread, NULL);
  pthread_attr_destroy(&attributes);
}

char *demangle(const char *symbol) {
  if (strncmp(symbol, "_Z", 2) != 0 && strncmp(symbol, "_R", 2) != 0)
    return NULL;
  size_t length = strcspn(symbol, "@");
  const char *suffix = symbol + length; // as in "@plt" and "@@GLIBCXX_3.4"
  char *mangled = length <= MAX_MANGLED_BYTES ? strndup(symbol, length) : NULL;
  demangling job = {.mangled = mangled};
  if (mangled && length <= SHORT_NAME_BYTES)
    run(&job);
  else if (mangled)
    run_on_own_stack(&job);
  free(mangled);
  char *name = job.is_done && job.text.count
                   ? realloc(job.text.items, job.text.count + strlen(suffix) + 1)
                   : NULL;
  if (name)
    memcpy(name + job.text.count, suffix, strlen(suffix) + 1);
  else
    free(job.text.items);
  return name;
}
