#ifndef TAIL_SHOW_H
#define TAIL_SHOW_H

#include <xhost/views/tail.h>
#include <xhost/xhost.h>

struct answer {
  const xh_tail_findings *findings;
  const char *function; // its name, or what the user typed if that names several
  double percentile;
  uint64_t top;
};

// Both are false when memory runs out.
bool write_text(xh_output *out, const struct answer *answer);
bool write_json(xh_output *out, const struct answer *answer);

static inline size_t shown_count(const struct answer *answer, const xh_tail_ranking *ranking) {
  return answer->top ? (size_t)xh_least(answer->top, ranking->causes.count) : ranking->causes.count;
}

static inline const xh_tail_path *path_at(const xh_tail_findings *findings, uint32_t path) {
  return XH_AT(xh_tail_path, findings->paths, path);
}

#endif
