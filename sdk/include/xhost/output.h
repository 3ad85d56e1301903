/* The host owns output files. It writes beside the target and renames when the plugin has
 * succeeded, so a failed run leaves an older file as it was. Write through <xhost/kit/write.h>.
 *
 * Writing never fails in the plugin's eyes: the host remembers the first error, drops what follows,
 * and stops the plugin when its callback returns. An output is for one thread at a time. */
#ifndef XHOST_OUTPUT_H
#define XHOST_OUTPUT_H

#include <xhost/abi.h>

XH_BEGIN_C

#define XH_OUTPUT_SERVICE "xhost.output/1"

#define XH_OUTPUT_TERMINAL 0x1u
#define XH_OUTPUT_COLOUR 0x2u /* a terminal, and NO_COLOR is not set */
#define XH_OUTPUT_BROKEN 0x4u /* a write has failed, so a long loop may as well end */

/* The most that one call of `make_room` can be asked for. */
#define XH_OUTPUT_ROOM 4096u

typedef struct xh_output xh_output;
struct xh_output {
  uint32_t size;
  uint32_t flags;   /* XH_OUTPUT_* */
  uint32_t columns; /* of a terminal; else 0, and nothing should be cut to fit */
  uint32_t reserved;
  char *cursor; /* the plugin writes here, and moves it on */
  char *end;
  /* [any] Afterwards at least `bytes` lie between `cursor` and `end`. Both may have moved. With 0,
   * an output of the host's passes on all that was written. */
  void (*make_room)(xh_output *output, uint32_t bytes);
  const char *path; /* NULL for standard output */
};

typedef struct xh_output_service {
  uint32_t size;
  uint32_t reserved;
  /* [any] What -o names. Valid until `finish` returns. */
  xh_output *(*primary)(const xh_host *host);
  /* [main] One more output, like the first; "-" is standard output. Call it in `start`, so that a
   * clash is refused before the pass. NULL after the host has reported why. */
  xh_output *(*open)(const xh_host *host, const char *path);
  /* [any] Says that the plugin reads a file that no option names, so that no output replaces it. */
  void (*note_file)(const xh_host *host, const char *path);
} xh_output_service;

static inline xh_output *xh_primary_output(const xh_host *host) {
  return ((const xh_output_service *)host->service(host, XH_OUTPUT_SERVICE))->primary(host);
}

static inline xh_output *xh_open_output(const xh_host *host, const char *path) {
  return ((const xh_output_service *)host->service(host, XH_OUTPUT_SERVICE))->open(host, path);
}

static inline void xh_note_file(const xh_host *host, const char *path) {
  ((const xh_output_service *)host->service(host, XH_OUTPUT_SERVICE))->note_file(host, path);
}

XH_END_C
#endif
