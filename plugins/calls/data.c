// The rows of CSV and JSON.
#include "listing.h"

#include <xhost/formats/fields.h>

// The fields that depend only on the thread, ready to copy.
typedef struct thread_fields {
  char *text; // the ids, and then the names
  size_t ids_size;
  size_t names_size;
} thread_fields;

void put_csv_heading(const listing *list) {
  xh_printf(list->out,
            "start,end,duration,self,depth,process,thread,function,name,caller,flags%s,"
            "process_name,thread_name,arguments\n",
            list->is_ranked ? ",rank,level" : "");
}

static void put_name_field(xh_fields *fields, const char *key, const char *name) {
  xh_output *out = xh_field(fields, key);
  if (name || !fields->is_csv)
    (fields->is_csv ? xh_put_csv : xh_put_json)(out, name ? name : "");
}

static bool make_thread_fields(const listing *list, const xh_thread *thread, thread_fields *made) {
  xh_buffer buffer;
  xh_fields fields = {xh_buffer_init(&buffer), list->format == FORMAT_CSV, true};
  xh_put_signed(xh_field(&fields, "process"), thread->process_id);
  xh_put_signed(xh_field(&fields, "thread"), thread->thread_id);
  made->ids_size = xh_buffer_text(&buffer).size;
  put_name_field(&fields, "process_name", list->has_thread_names ? thread->process_name : NULL);
  put_name_field(&fields, "thread_name", list->has_thread_names ? thread->name : NULL);
  made->names_size = xh_buffer_text(&buffer).size - made->ids_size;
  if (!(buffer.output.flags & XH_OUTPUT_BROKEN))
    made->text = strdup(xh_buffer_text(&buffer).bytes);
  xh_buffer_deinit(&buffer);
  return made->text;
}

static const thread_fields *fields_of_thread(listing *list, uint32_t thread) {
  if (!XH_EXTEND(list->threads, (size_t)thread + 1))
    return NULL;
  thread_fields *kept = &list->threads.items[thread];
  return kept->text || make_thread_fields(list, xh_thread_of(list->host, thread), kept) ? kept
                                                                                        : NULL;
}

static void put_flags_field(xh_fields *fields, uint32_t flags) {
  xh_output *out = xh_field(fields, "flags");
  if (!fields->is_csv)
    xh_put_char(out, '[');
  if (flags & XH_CALL_FLAWS)
    xh_put_flag_words(out, flags, fields->is_csv ? "" : "\"", fields->is_csv ? " " : ",");
  if (!fields->is_csv)
    xh_put_char(out, ']');
}

// In CSV too it is a JSON object, which keeps names and types.
static bool put_arguments_field(xh_fields *fields, xh_array values) {
  xh_output *out = xh_field(fields, "arguments");
  if (!values.count) {
    xh_put(out, "{}");
    return true;
  }
  if (!fields->is_csv) {
    xh_put_json_values(out, values);
    return true;
  }
  xh_buffer object;
  xh_put_json_values(xh_buffer_init(&object), values);
  xh_put_csv(out, xh_buffer_text(&object).bytes);
  bool has_memory = !(object.output.flags & XH_OUTPUT_BROKEN);
  xh_buffer_deinit(&object);
  return has_memory;
}

bool put_data_row(listing *list, const listed_call *row, xh_text name, xh_text caller) {
  const xh_call *call = row->call;
  const thread_fields *thread = fields_of_thread(list, call->thread);
  if (!thread)
    return false;
  xh_output *out = list->out;
  xh_fields fields = {.out = out, .is_csv = list->format == FORMAT_CSV};
  if (list->format == FORMAT_JSON)
    xh_put(out, list->count ? ",\n" : "\n");
  xh_put_unsigned(xh_field(&fields, "start"), call->start);
  xh_put_unsigned(xh_field(&fields, "end"), call->start + call->duration);
  xh_put_unsigned(xh_field(&fields, "duration"), call->duration);
  xh_put_unsigned(xh_field(&fields, "self"), call->self);
  xh_put_unsigned(xh_field(&fields, "depth"), call->depth);
  xh_put_bytes(out, thread->text, thread->ids_size);
  xh_put_signed(xh_field(&fields, "function"), xh_function_of(list->host, call->function)->id);
  xh_put_bytes(xh_field(&fields, "name"), name.bytes, name.size);
  if (xh_field_if(&fields, "caller", call->caller))
    xh_put_bytes(out, caller.bytes, caller.size);
  put_flags_field(&fields, call->flags);
  if (list->is_ranked) {
    xh_put_unsigned(xh_field(&fields, "rank"), row->rank);
    xh_put_unsigned(xh_field(&fields, "level"), row->level);
  }
  if (list->format == FORMAT_JSON_LINES)
    xh_put_unsigned(xh_field(&fields, "frequency"), list->trace->frequency);
  xh_put_bytes(out, thread->text + thread->ids_size, thread->names_size);
  bool is_written = put_arguments_field(&fields, row->values);
  xh_end_fields(&fields);
  if (list->format == FORMAT_JSON_LINES)
    xh_put_char(out, '\n');
  return is_written;
}

void free_thread_fields(listing *list) {
  for (size_t i = 0; i < list->threads.count; i++)
    free(list->threads.items[i].text);
  free(list->threads.items);
}
