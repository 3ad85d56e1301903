#include "symbols/demangle.h"

#include "base/limits.h"

#include <demangle.h>
#include <pthread.h>
#include <setjmp.h>
#include <string.h>
#include <time.h>
#include <xhost/kit/vector.h>

enum {
  OPTIONS = DMGL_PARAMS | DMGL_ANSI,
  // libiberty keeps all its work on the stack, and by default refuses longer names.
  SHORT_NAME_BYTES = 1024,
  MAX_STACK_BYTES = 1 << 28,
  // Its time can double with each back reference under a pack, and with each conversion operator.
  FEW_BACK_REFERENCES = 40,
  FEW_CONVERSIONS = 8,
  MAX_MILLISECONDS = 200,
  MAX_CUTS = 8,
};

typedef struct demangling {
  const char *mangled;
  XH_VECTOR(char) text;
  bool is_done;
  jmp_buf give_up;
} demangling;

// A few hundred bytes can stand for terabytes, and libiberty has no way to be told to stop.
static void append(const char *bytes, size_t size, void *context) {
  demangling *job = context;
  size_t count = job->text.count + size;
  if (count > MAX_NAME_BYTES || !XH_RESERVE(job->text, count + 1))
    longjmp(job->give_up, 1);
  memcpy(job->text.items + job->text.count, bytes, size);
  job->text.items[job->text.count = count] = '\0';
}

static void run(demangling *job, int (*demangler)(const char *, int, demangle_callbackref, void *),
                int options) {
  job->text.count = 0;
  if (setjmp(job->give_up) == 0)
    job->is_done = demangler(job->mangled, options, append, job);
}

typedef struct name_shape {
  uint64_t length, templates, references, back_references, conversions;
  bool has_pack;
} name_shape;

// These are upper bounds, since the letters of identifiers count too.
static name_shape shape_of(const char *mangled) {
  name_shape shape = {.length = strlen(mangled)};
  for (const char *at = mangled; *at; at++) {
    shape.templates += *at == 'I' || *at == 'J';
    shape.references += *at == 'R' || *at == 'O';
    shape.back_references += *at == 'S' || *at == 'T';
    shape.conversions += *at == 'c' && at[1] == 'v';
    shape.has_pack |= *at == 'J' || (*at == 'D' && at[1] == 'p') ||
                      (*at == 's' && (at[1] == 'p' || at[1] == 'Z' || at[1] == 'P'));
  }
  return shape;
}

static bool is_harmless(name_shape shape) {
  return shape.length <= SHORT_NAME_BYTES && shape.conversions <= FEW_CONVERSIONS &&
         (!shape.has_pack || shape.back_references <= FEW_BACK_REFERENCES);
}

// It takes no lock and allocates nothing, so it may be cancelled at any point.
static void *run_cancellably(void *job) {
  int old_type;
  pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, &old_type);
  run(job, cplus_demangle_v3_callback, OPTIONS | DMGL_NO_RECURSE_LIMIT);
  pthread_setcanceltype(old_type, &old_type);
  return NULL;
}

// The limit is on the thread's own processor time, so a busy machine changes no name.
static void await(pthread_t thread) {
  struct timespec deadline, used;
  clockid_t clock;
  do {
    clock_gettime(CLOCK_REALTIME, &deadline);
    long nanoseconds = deadline.tv_nsec + MAX_MILLISECONDS * 250000L;
    deadline =
        (struct timespec){deadline.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
    if (pthread_timedjoin_np(thread, NULL, &deadline) == 0)
      return;
  } while (pthread_getcpuclockid(thread, &clock) != 0 || clock_gettime(clock, &used) != 0 ||
           used.tv_sec * 1000 + used.tv_nsec / 1000000 < MAX_MILLISECONDS);
  pthread_cancel(thread);
  pthread_join(thread, NULL);
}

// Recursion grows with the length, and one table with templates times references.
static void run_on_own_thread(demangling *job, name_shape shape) {
  uint64_t stack_size = (4u << 20) + 1024 * shape.length + 64 * shape.templates * shape.references;
  pthread_attr_t attributes;
  pthread_t thread;
  if (stack_size > MAX_STACK_BYTES || !XH_RESERVE(job->text, MAX_NAME_BYTES + 1) ||
      pthread_attr_init(&attributes) != 0)
    return;
  if (pthread_attr_setstacksize(&attributes, (size_t)stack_size) == 0 &&
      pthread_create(&thread, &attributes, run_cancellably, job) == 0)
    await(thread);
  pthread_attr_destroy(&attributes);
}

// Rust comes first, because its older names are also valid in C++.
static void run_demanglers(demangling *job) {
  run(job, rust_demangle_callback, OPTIONS);
  if (job->is_done)
    return;
  name_shape shape = shape_of(job->mangled);
  if (is_harmless(shape))
    run(job, cplus_demangle_v3_callback, OPTIONS);
  else
    run_on_own_thread(job, shape);
}

// From version 18 on, clang declares some parameters of a function template among its arguments,
// and adds its constraints.
static bool may_start_declaration(const char *at) {
  return *at == 'Q' || (*at == 'T' && at[1] && strchr("knpt", at[1]));
}

// If the cut was inside an identifier, that has swallowed the ellipsis.
static bool ends_in_ellipsis(const demangling *job) {
  const char *last = job->is_done && job->text.count ? strrchr(job->text.items, '>') : NULL;
  return last && last - job->text.items > 3 && memcmp(last - 3, "...", 3) == 0 &&
         (last[1] == '\0' || last[1] == ' ');
}

// libiberty cannot read such a declaration, and to drop one would shift the back references behind
// it. So the name ends there, as in "f<int, ...>". That parses only if the list is the function's.
static void run_up_to_declaration(demangling *job) {
  const char *whole = job->mangled;
  const char *ending = whole[2] == 'N' ? "zEE" : "zE";
  char *cut = malloc(strlen(whole) + sizeof "zEE");
  job->mangled = cut;
  for (size_t at = 0, cuts = 0; cut && whole[at] && cuts < MAX_CUTS && !job->is_done; at++) {
    if (!may_start_declaration(whole + at))
      continue;
    cuts++;
    memcpy(cut, whole, at);
    memcpy(cut + at, ending, strlen(ending) + 1);
    run_demanglers(job);
    job->is_done = ends_in_ellipsis(job);
  }
  free(cut);
}

char *demangle(const char *symbol) {
  if (strncmp(symbol, "_Z", 2) != 0 && strncmp(symbol, "_R", 2) != 0)
    return NULL;
  size_t length = strcspn(symbol, "@");
  const char *suffix = symbol + length; // as in "@plt" and "@@GLIBCXX_3.4"
  char *mangled = length <= MAX_MANGLED_BYTES ? strndup(symbol, length) : NULL;
  demangling job = {.mangled = mangled};
  if (mangled)
    run_demanglers(&job);
  if (mangled && !job.is_done) {
    run_up_to_declaration(&job);
    suffix = symbol + strcspn(symbol, ".@"); // as in ".cold"
  }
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
