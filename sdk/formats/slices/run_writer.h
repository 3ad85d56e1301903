/* Sorts and packs a run of events, and appends it to a temporary file. That may happen on a thread
 * of its own, because one processor parses the whole input. A zeroed writer is ready. */
#ifndef SLICES_RUN_WRITER_H
#define SLICES_RUN_WRITER_H

#include <xhost/formats/slices.h>

#include <pthread.h>
#include <stdio.h>
#include <xhost/kit/vector.h>

typedef XH_VECTOR(xh_slice_mark) mark_list;

/* Use none of it between run_writer_start and run_writer_wait. */
typedef struct run_writer {
  mark_list events;
  mark_list spare;
  XH_VECTOR(uint8_t) packed;
  FILE *file;
  uint64_t file_size;
  int error_number;
  bool has_thread;
  pthread_t thread;
} run_writer;

/* These two take the events, and leave the list empty. */
void run_writer_start(run_writer *writer, mark_list *events, bool may_use_thread);
/* Leaves the run in `packed`, not in the file. False when memory runs out. */
bool run_writer_pack(run_writer *writer, mark_list *events);

/* 0, or the errno of a run that could not be written. */
int run_writer_wait(run_writer *writer);
void run_writer_deinit(run_writer *writer);

#endif
