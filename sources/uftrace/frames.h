/* The calls that are running on the thread being read.
 *
 * Each record says how deep it is, which tells more than pairing could: where longjmp, exec, fork
 * or lost records leave an entry or an exit out, it is supplied here. Every function that returns a
 * bool is false after reporting why. */
#ifndef UFTRACE_FRAMES_H
#define UFTRACE_FRAMES_H

#include <xhost/kit/records.h>
#include <xhost/kit/vector.h>

typedef struct frame {
  uint64_t address;
  uint32_t function; // 0 if the host knows nothing of it: its entry is lost, or it is a stub
  bool is_inherited;
  bool is_stub; // in the PLT, on the way to a function that records the same call
} frame;

typedef XH_VECTOR(frame) frame_list;

// A thread's calls as it made a process.
typedef struct fork_point {
  uint32_t process;
  uint64_t time;
  frame_list frames;
} fork_point;

typedef struct call_frames {
  xh_record_writer out;
  uint32_t thread;
  uint64_t last_time; // 0 before the thread's first record
  frame_list stack;
  XH_VECTOR(fork_point) forks; // by process
  size_t sorted_forks;         // how many of them are also by time
} call_frames;

/* The fields are set where the record lies: a copy of one that was just filled in stalls the
 * processor for longer than decoding takes. */
static inline bool frames_emit(call_frames *frames, uint8_t kind, uint64_t time, uint32_t function,
                               uint32_t detail, uint8_t flags) {
  frames->last_time = time;
  if (!xh_write_record(&frames->out, (xh_record){0}))
    return false;
  xh_record *record = &frames->out.room[frames->out.count - 1];
  record->time = time;
  record->place = frames->out.total;
  record->function = function;
  record->thread = frames->thread;
  record->detail = detail;
  record->kind = kind;
  record->flags = flags;
  return true;
}

/* Ends the calls above `height` at the thread's last record, or adds unknown ones up to it. */
bool frames_set_height(call_frames *frames, size_t height);
/* Sees to it that a call of `exited` is running at `depth`, and nothing above it. */
bool frames_prepare_exit(call_frames *frames, size_t depth, frame exited, uint64_t time);
/* Keeps the running calls for the child. Processes must come in the order of their indexes. */
bool frames_note_fork(call_frames *frames, uint32_t process);
/* Whether the call of fork that `parent` made by then was recorded. */
bool frames_saw_fork(call_frames *frames, uint32_t parent, uint64_t fork_time);
/* Enters at `time` the calls that were running in `parent` at its last fork up to `fork_time`, if
 * there were `height` of them as far as a record's depth can tell. */
bool frames_inherit(call_frames *frames, uint32_t parent, uint64_t fork_time, size_t height,
                    uint64_t time);
void frames_deinit(call_frames *frames);

#endif
