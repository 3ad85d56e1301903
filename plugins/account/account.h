// What the account plugin hands to the writer of each format.
#ifndef ACCOUNT_H
#define ACCOUNT_H

#include <xhost/views/figures.h>
#include <xhost/xhost.h>

typedef struct row {
  const xh_stats *stats;
  const xh_thread *thread; // NULL unless rows are per thread
  const char *name;        // only when sorting by name
  uint64_t key;
  int32_t id;
  int32_t direction; // -1 if larger keys come first
} row;

typedef XH_VECTOR(row) rows;

typedef struct report {
  const xh_host *host;
  const xh_trace *trace;
  xh_output *out;
  bool per_thread;
  rows finished;         // sorted, and cut to --top
  rows open;             // those with unfinished calls, longest first
  size_t finished_count; // before --top
  uint64_t self_sum;     // likewise
} report;

// Each is false when memory runs out.
bool write_table(const report *account);
bool write_csv(const report *account);
bool write_json(const report *account);
bool write_llvm_text(const report *account);
bool write_llvm_csv(const report *account);

#endif
