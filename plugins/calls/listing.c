#include "listing.h"
#include <inttypes.h>
#include <xhost/formats/fields.h>

static const char CSV_HEADINGS[] =
    "start,end,duration,self,depth,process,thread,function,name,caller,flags";

void put_flags(xh_output *out, uint32_t flags, const char *quote, const char *separator) {
  static const struct {
    uint32_t flag;
    const char *word;
  } known[] = {{XH_CALL_UNWOUND, "unwound"},
               {XH_CALL_OPEN, "open"},
               {XH_CALL_CLIPPED, "clipped"},
               {XH_CALL_NEGATIVE, "negative"}};
  const char *before = "";
  for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
    if (flags & known[i].flag) {
      xh_printf(out, "%s%s%s%s", before, quote, known[i].word, quote);
      before = separator;
    }
  }
}

static void begin(listing *list) {
  static const xh_escaper escapers[] = {xh_put_plain, xh_put_csv, xh_put_json, xh_put_json, NULL};
  list->trace = xh_trace_of(list->host);
  list->out = xh_primary_output(list->host);
  list->names = (xh_names){.host = list->host, .escape = escapers[list->format]};
  if (list->format == FORMAT_TEXT)
    put_text_heading(list);
  if (list->format == FORMAT_CSV)
    xh_printf(list->out, "%s%s\n", CSV_HEADINGS, list->is_ranked ? ",rank,level" : "");
  if (list->format == FORMAT_JSON)
    xh_printf(list->out, "{\"frequency\":%" PRIu64 ",\"calls\":[", list->trace->frequency);
  if (list->format == FORMAT_CHROME) {
    xh_chrome_init(&list->chrome, list->host, list->out);
    list->chrome.origin = list->trace->first_time;
  }
}

static void put_flags_field(xh_fields *fields, uint32_t flags) {
  xh_output *out = xh_field(fields, "flags");
  if (fields->is_csv) {
    put_flags(out, flags, "", " ");
    return;
  }
  xh_put_char(out, '[');
  put_flags(out, flags, "\"", ",");
  xh_put_char(out, ']');
}

static void put_data_row(const listing *list, const xh_call *call, standing place, xh_text name,
                         xh_text caller) {
  const xh_thread *thread = xh_thread_of(list->host, call->thread);
  xh_fields fields = {.out = list->out, .is_csv = list->format == FORMAT_CSV};
  if (list->format == FORMAT_JSON)
    xh_put(list->out, list->count ? ",\n" : "\n");
  xh_put_unsigned(xh_field(&fields, "start"), call->start);
  xh_put_unsigned(xh_field(&fields, "end"), call->start + call->duration);
  xh_put_unsigned(xh_field(&fields, "duration"), call->duration);
  xh_put_unsigned(xh_field(&fields, "self"), call->self);
  xh_put_unsigned(xh_field(&fields, "depth"), call->depth);
  xh_put_signed(xh_field(&fields, "process"), thread->process_id);
  xh_put_signed(xh_field(&fields, "thread"), thread->thread_id);
  xh_put_signed(xh_field(&fields, "function"), xh_function_of(list->host, call->function)->id);
  xh_put_bytes(xh_field(&fields, "name"), name.bytes, name.size);
  if (xh_field_if(&fields, "caller", call->caller))
    xh_put_bytes(list->out, caller.bytes, caller.size);
  put_flags_field(&fields, call->flags);
  if (list->is_ranked) {
    xh_put_unsigned(xh_field(&fields, "rank"), place.rank);
    xh_put_unsigned(xh_field(&fields, "level"), place.level);
  }
  if (list->format == FORMAT_JSON_LINES)
    xh_put_unsigned(xh_field(&fields, "frequency"), list->trace->frequency);
  xh_end_fields(&fields);
  if (list->format == FORMAT_JSON_LINES)
    xh_put_char(list->out, '\n');
}

static bool put_row(listing *list, const xh_call *call, standing place) {
  if (list->format == FORMAT_CHROME)
    return xh_chrome_call(&list->chrome, call);
  xh_text name = xh_escaped_name(&list->names, call->function);
  xh_text caller = xh_escaped_name(&list->names, call->caller);
  if (!name.bytes || !caller.bytes)
    return false;
  (list->format == FORMAT_TEXT ? put_text_row : put_data_row)(list, call, place, name, caller);
  return true;
}

bool listing_add(listing *list, const xh_call *call, standing place) {
  if (!list->out)
    begin(list);
  bool is_written = put_row(list, call, place);
  list->count++;
  return is_written;
}

void listing_finish(listing *list) {
  if (!list->out)
    begin(list);
  if (list->format == FORMAT_JSON)
    xh_put(list->out, "\n]}\n");
  if (list->format == FORMAT_CHROME)
    xh_chrome_finish(&list->chrome);
}

void listing_deinit(listing *list) {
  xh_names_deinit(&list->names);
  xh_chrome_deinit(&list->chrome);
}
