/* What is kept of a trace event that begins or ends a call. */
#ifndef CHROME_EVENT_H
#define CHROME_EVENT_H

#include <stdint.h>

#define NEVER INT64_MAX

typedef enum phase { PHASE_BEGIN, PHASE_END, PHASE_WHOLE } phase;

typedef struct event {
  int64_t time;
  int64_t end;    // of a whole call, or of a B event whose E is known; else NEVER
  uint64_t place; // its offset in the file
  uint32_t function;
  uint32_t thread : 24;
  uint32_t phase : 2;
  uint32_t flags : 6; // XH_CALL_*
} event;

#endif
