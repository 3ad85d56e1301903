// The replay plugin: calls in the order in which they began, nested as in a program's text.
#include "lines.h"

#include <xhost/kit/sieve.h>
#include <xhost/kit/stack.h>

typedef struct replay {
  xh_time min_duration;
  uint32_t sort;
  xh_sieve sieve;
  XH_VECTOR(xh_stack) stacks; // by thread
  // The last record, if it is an entry. The next says whether its call gets one line or two.
  uint32_t undecided_thread;
  bool has_undecided;
  line_writer lines;
} replay;

static const xh_option options[] = {
    {XH_OPTION("min-duration", XH_TIME, replay, min_duration), .values = "TIME",
     .help = "only calls that take at least this long"},
    {XH_OPTION("max-depth", XH_INTEGER, replay, sieve.max_depth), .values = "N",
     .flags = XH_OPTION_MAY_BE_UNSET, .help = "only calls at most this deep; a root has depth 0"},
    {XH_OPTION("sort", XH_FLAG, replay, sort), .flags = XH_OPTION_MAY_BE_UNSET,
     .help = "merge the threads by time, which waits for the end of the input; on unless that is "
             "a pipe"},
};

static bool reads_a_pipe(const xh_host *host) {
  XH_EACH (xh_input, input, xh_trace_of(host)->inputs) {
    if (input->traits & XH_FORMAT_PIPE)
      return true;
  }
  return false;
}

static int32_t replay_start(void *state, const xh_host *host, xh_subscription *subscription) {
  replay *self = state;
  self->sieve.is_in_time_order = self->sort == XH_NONE ? !reads_a_pipe(host) : self->sort;
  if (self->sieve.is_in_time_order)
    subscription->wants |= XH_WANT_TIME_ORDER | XH_WANT_FIRST_TIME;
  if (xh_ticks_of(host, "min-duration", self->min_duration, &self->sieve.min_duration) != XH_OK)
    return XH_BAD_USAGE;
  return lines_init(&self->lines, host, self->sieve.is_in_time_order) ? XH_OK
                                                                      : xh_out_of_memory(host);
}

static bool open_undecided(replay *self) {
  if (!self->has_undecided)
    return true;
  self->has_undecided = false;
  const xh_stack *stack = &self->stacks.items[self->undecided_thread];
  return put_opening(&self->lines, self->undecided_thread, xh_stack_top(stack),
                     (uint32_t)stack->count - 1);
}

static bool take_exit(replay *self, xh_stack *stack, const xh_record *exit, xh_array results) {
  bool is_leaf = self->has_undecided && self->undecided_thread == exit->thread;
  if (!is_leaf && !open_undecided(self))
    return false;
  self->has_undecided = false;
  xh_call call = xh_stack_leave(stack, exit);
  return is_leaf ? put_leaf(&self->lines, &call, results)
                 : put_closing(&self->lines, &call, exit->time, results);
}

static bool take(replay *self, const xh_record *record, const xh_detail *detail) {
  if (!XH_EXTEND(self->stacks, (size_t)record->thread + 1))
    return false;
  xh_stack *stack = &self->stacks.items[record->thread];
  xh_array values = detail ? detail->values : (xh_array){0};
  if (xh_is_exit(record))
    return !stack->count || take_exit(self, stack, record, values);
  bool is_event = record->kind == XH_RECORD_CUSTOM_EVENT || record->kind == XH_RECORD_TYPED_EVENT;
  if (!xh_is_entry(record) && !(is_event && detail))
    return true;
  if (!open_undecided(self))
    return false;
  if (is_event)
    return put_event(&self->lines, record, detail, (uint32_t)stack->count);
  self->has_undecided = true;
  self->undecided_thread = record->thread;
  return keep_arguments(&self->lines, values) && xh_stack_enter(stack, record, 0);
}

static int32_t replay_records(void *state, const xh_host *host, const xh_batch *batch) {
  replay *self = state;
  xh_batch kept;
  if (!xh_sift(&self->sieve, batch, &kept))
    return xh_out_of_memory(host);
  XH_EACH (xh_record, record, kept.items) {
    if (!take(self, record, xh_detail_of(&kept, record)))
      return xh_out_of_memory(host);
  }
  if (!self->sieve.is_in_time_order)
    self->lines.out->make_room(self->lines.out, 0);
  return XH_OK;
}

static int32_t replay_finish(void *state, const xh_host *host) {
  const replay *self = state;
  if (!self->lines.has_heading)
    xh_report(host, XH_NOTE, "no call matches");
  return XH_OK;
}

static void replay_destroy(void *state) {
  replay *self = state;
  for (size_t i = 0; i < self->stacks.count; i++)
    free(self->stacks.items[i].items);
  free(self->stacks.items);
  xh_sieve_deinit(&self->sieve);
  lines_deinit(&self->lines);
}

static const xh_plugin plugin = {
    .head = XH_PLUGIN_HEAD("replay", replay, "calls in the order in which they began, indented"),
    .topic = XH_TOPIC_CALLS,
    .description = "A call that made others opens with \"{\" and has its duration on the line "
                   "that closes it. From a pipe, lines are written as the records arrive.",
    .options = XH_ARRAY(options),
    .wants = XH_WANT_RECORDS | XH_WANT_BALANCED | XH_WANT_VALUES | XH_WANT_LIVE,
    .start = replay_start,
    .on_records = replay_records,
    .finish = replay_finish,
    .destroy = replay_destroy,
};

XH_EXPORT(plugin)
