// llvm-xray's YAML trace: one line for each record.
#include "details.h"

#include <inttypes.h>
#include <xhost/formats/marks.h>
#include <xhost/kit/pieces.h>
#include <xhost/kit/yaml.h>

typedef struct yaml_state {
  xh_pieces functions;
  xh_pieces threads;
  xh_digit_memory last_time;
  XH_VECTOR(bool) is_introduced; // by thread
  bool has_records;
} yaml_state;

static void make_function(xh_output *out, const void *context, uint32_t function) {
  const conversion *job = context;
  xh_label id;
  xh_printf(out, ", func-id: %" PRId32 ", function: ", xh_function_of(job->host, function)->id);
  xh_put_yaml(out, function_label(job, function, &id));
}

static const char *const kinds[] = {"function-enter",     "function-exit", "function-tail-exit",
                                    "function-enter-arg", "custom-event",  "typed-event"};
enum { KIND_COUNT = sizeof kinds / sizeof *kinds };

static void make_thread_and_kind(xh_output *out, const void *context, uint32_t index) {
  const conversion *job = context;
  const xh_thread *thread = xh_thread_of(job->host, index / KIND_COUNT);
  if (thread->thread_id)
    xh_printf(out, ", thread: %" PRId64, thread->thread_id);
  if (thread->process_id)
    xh_printf(out, ", process: %" PRId64, thread->process_id);
  xh_printf(out, ", kind: %s, tsc: ", kinds[index % KIND_COUNT]);
}

static void yaml_begin(void *state, const conversion *job) {
  const log_header *header = &job->header;
  (void)state;
  xh_printf(job->out,
            "---\n"
            "header:\n"
            "  version:         %u\n"
            "  type:            %u\n"
            "  constant-tsc:    %s\n"
            "  nonstop-tsc:     %s\n"
            "  cycle-frequency: %" PRIu64 "\n",
            header->version, header->type, header->is_constant ? "true" : "false",
            header->is_nonstop ? "true" : "false", header->frequency);
  xh_put(job->out, header->traits & XH_FORMAT_XRAY ? "" : "  from-xray:       false\n");
  xh_put(job->out, header->traits & XH_FORMAT_CPUS ? "" : "  has-cpus:        false\n");
  xh_put(job->out, "records:");
}

static void put_arguments(xh_output *out, xh_array arguments) {
  for (uint32_t i = 0; i < arguments.count; i++) {
    xh_put(out, i ? ", " : ", args: [ ");
    xh_put_unsigned(out, *XH_AT(uint64_t, arguments, i));
  }
  if (arguments.count)
    xh_put(out, " ]");
}

static void put_text(xh_output *out, const char *before, const char *text) {
  if (!text)
    return;
  xh_put(out, before);
  xh_put_yaml_bytes(out, text, strlen(text));
}

static void put_values(xh_output *out, xh_array values) {
  for (uint32_t i = 0; i < values.count; i++) {
    const xh_value *value = XH_AT(xh_value, values, i);
    uint32_t type = value->type <= XH_VALUE_JSON ? value->type : XH_VALUE_TEXT;
    xh_label room;
    xh_put(out, i ? ", { " : ", values: [ { ");
    put_text(out, "name: ", value->name);
    xh_put(out, value->name ? ", type: " : "type: ");
    xh_put(out, xh_value_types()[type]);
    xh_put(out, ", value: ");
    if (type == XH_VALUE_TEXT || type == XH_VALUE_JSON)
      put_text(out, "", xh_value_text(value, &room));
    else
      xh_put(out, xh_value_text(value, &room));
    xh_put(out, i + 1 < values.count ? " }" : " } ]");
  }
}

static void put_marks(xh_output *out, uint32_t flags) {
  XH_EACH (xh_mark, mark, xh_record_marks()) {
    if (flags & mark->flag)
      xh_printf(out, ", %s: true", mark->word);
  }
}

static bool introduce_thread(yaml_state *self, const conversion *job, uint32_t index) {
  if (!XH_EXTEND(self->is_introduced, (size_t)index + 1))
    return false;
  if (!self->is_introduced.items[index]) {
    const xh_thread *thread = xh_thread_of(job->host, index);
    put_text(job->out, ", thread-name: ", thread->name);
    put_text(job->out, ", process-name: ", thread->process_name);
  }
  return self->is_introduced.items[index] = true;
}

static inline void put_small_number(xh_output *out, uint32_t number) {
  if (number < 10)
    xh_put_char(out, (char)('0' + number));
  else
    xh_put_unsigned(out, number);
}

static bool put_record(yaml_state *self, const conversion *job, const xh_record *record,
                       const xh_detail *detail) {
  xh_output *out = job->out;
  xh_put(out, "\n  - { type: ");
  put_small_number(out, detail ? detail->event_type : 0);
  if (!xh_put_piece(job->out, &self->functions, record->function, make_function, job))
    return false;
  if (detail)
    put_arguments(out, detail->arguments);
  xh_put(out, ", cpu: ");
  put_small_number(out, record->cpu);
  if (!xh_put_piece(job->out, &self->threads, record->thread * KIND_COUNT + record->kind,
                    make_thread_and_kind, job))
    return false;
  out->cursor = xh_time_digits(xh_room(out, XH_DIGITS_ROOM), record->time, &self->last_time);
  if (!(job->header.traits & XH_FORMAT_XRAY) && !introduce_thread(self, job, record->thread))
    return false;
  if (record->flags)
    put_marks(out, record->flags);
  if (detail) {
    put_values(out, typed_values(detail));
    xh_put(out, ", data: ");
    xh_put_yaml_bytes(out, detail->data, detail->data_size);
    xh_put(out, " }");
  } else {
    xh_put(out, ", data: '' }");
  }
  return true;
}

static bool yaml_write(void *state, const conversion *job, const xh_batch *batch) {
  yaml_state *self = state;
  XH_EACH (xh_record, record, batch->items) {
    if (!is_known(record))
      continue;
    if (!put_record(self, job, record, xh_detail_of(batch, record)))
      return false;
    self->has_records = true;
  }
  return true;
}

static bool yaml_end(void *state, const conversion *job) {
  const yaml_state *self = state;
  xh_put(job->out, self->has_records ? "\n...\n" : "         []\n...\n");
  return true;
}

static void yaml_deinit(void *state) {
  yaml_state *self = state;
  xh_pieces_deinit(&self->functions);
  xh_pieces_deinit(&self->threads);
  free(self->is_introduced.items);
}

const writer yaml_writer = {.name = "yaml",
                            .state_size = sizeof(yaml_state),
                            .partial_ends = ENDS_MARKED_IF_NEEDED,
                            .begin = yaml_begin,
                            .write = yaml_write,
                            .end = yaml_end,
                            .deinit = yaml_deinit};
