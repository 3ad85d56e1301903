/* LTTng's traces of programs built with -finstrument-functions.
 *
 * The trace may say where a library lies only after its first calls: the state dump of a running
 * program races with them, and constructors run within dlopen. So a record whose address is not
 * mapped yet waits in the queue, with all behind it, until it is or the queue is full. */
#include "decoder.h"
#include "graph.h"
#include "metadata.h"

#include <xhost/kit/records.h>

enum { LONGEST_QUEUE = 1 << 18, PROTOCOL_FOR_CTF_2 = 1 };

typedef struct ctf_source {
  path_list traces;
  message_graph messages;
  bool has_ended;
  decoder events;
  size_t next;    // in the queue
  size_t overdue; // the records before this one wait no longer
  xh_record_writer out;
} ctf_source;

static int32_t ctf_probe(const xh_probe *probe) {
  if (!(probe->flags & XH_PROBE_DIRECTORY))
    return is_metadata(probe->head, probe->head_size) ||
                   is_stream(probe->head, probe->head_size, &(bool){false})
               ? XH_PROBE_MAYBE
               : XH_PROBE_NO;
  path_list traces = {0};
  bool has_trace = find_traces(probe->path, 1, &traces) && traces.count;
  path_list_deinit(&traces);
  return has_trace ? XH_PROBE_MAYBE : XH_PROBE_NO;
}

static bool inspect_traces(ctf_source *source, const xh_feed *feed, xh_format *format) {
  if (!find_traces(feed->probe->path, SIZE_MAX, &source->traces))
    return xh_feed_no_memory(feed);
  format->flags = XH_FORMAT_CPUS;
  for (size_t i = 0; i < source->traces.count; i++) {
    metadata_facts facts;
    if (!metadata_inspect(feed, source->traces.items[i], &facts))
      return false;
    if (facts.is_ctf_2 && bt_get_maximal_mip_version() < PROTOCOL_FOR_CTF_2)
      return xh_feed_refuse(feed, XH_NO_PLACE,
                            "%s is in CTF 2, which libbabeltrace2 reads from version 2.1 on, and "
                            "this is %u.%u; record with `lttng create --trace-format=ctf-1.8`",
                            source->traces.items[i], bt_version_get_major(),
                            bt_version_get_minor());
    if (facts.is_ctf_2)
      source->messages.protocol = PROTOCOL_FOR_CTF_2;
    if (!facts.has_cpus)
      format->flags = 0;
  }
  return true;
}

static int32_t ctf_open(void *state, const xh_feed *feed, xh_format *format) {
  ctf_source *source = state;
  if (!(feed->probe->flags & XH_PROBE_DIRECTORY))
    return xh_feed_fail(feed, XH_NO_PLACE,
                        "this is one file of a CTF trace; give the folder that holds it");
  format->contents = XH_INPUT_RECORDS;
  format->frequency = 1000000000;
  format->place_unit = XH_PLACE_EVENT;
  source->events.mappings.feed = source->out.feed = feed;
  source->messages =
      (message_graph){.feed = feed, .take = decoder_take, .context = &source->events};
  return inspect_traces(source, feed, format) ? XH_OK : XH_FAILED;
}

static bool stop_waiting(ctf_source *source) {
  decoder *events = &source->events;
  source->overdue = events->queue.count;
  for (size_t i = source->next; i < source->overdue; i++) {
    const queued_record *next = &events->queue.items[i];
    if (next->address &&
        !mappings_note_address(&events->mappings, events->threads.items[next->thread].process,
                               next->address, next->time))
      return false;
  }
  return mappings_guess(&events->mappings);
}

static bool decode_batch(ctf_source *source) {
  decoder *events = &source->events;
  if (source->next && source->next >= events->queue.count / 2) {
    events->queue.count -= source->next;
    memmove(events->queue.items, events->queue.items + source->next,
            events->queue.count * sizeof *events->queue.items);
    source->next = source->overdue = 0;
  }
  for (uint64_t enough = events->event_count + XH_BATCH_SIZE;
       !source->has_ended && events->event_count < enough;) {
    int32_t status = graph_advance(&source->messages);
    if (status == XH_FAILED)
      return false;
    source->has_ended = status == XH_DONE;
  }
  bool may_wait = !source->has_ended && events->queue.count - source->next < LONGEST_QUEUE;
  return may_wait || stop_waiting(source);
}

static bool pass_on_batch(ctf_source *source) {
  decoder *events = &source->events;
  for (size_t enough = source->next + 2 * XH_BATCH_SIZE;
       source->next < events->queue.count && source->next < enough; source->next++) {
    const queued_record *next = &events->queue.items[source->next];
    const traced_thread *thread = &events->threads.items[next->thread];
    xh_record record = {.time = next->time,
                        .place = next->place,
                        .thread = thread->index,
                        .cpu = next->cpu,
                        .kind = next->kind};
    if ((next->address || next->kind == XH_RECORD_ENTRY) &&
        !(record.function = mappings_function(&events->mappings, thread->process, next->address,
                                              next->time, source->next >= source->overdue)))
      return false;
    if (record.function == XH_NONE)
      return true;
    if (!xh_write_record(&source->out, record))
      return false;
  }
  return true;
}

static int32_t finish(const ctf_source *source, const xh_feed *feed) {
  const decoder *events = &source->events;
  if (!source->out.total)
    return xh_feed_fail(feed, XH_NO_PLACE,
                        "the trace has no function events; build with -finstrument-functions, "
                        "enable the events 'lttng_ust_cyg_profile*', and run with "
                        "LD_PRELOAD=liblttng-ust-cyg-profile.so");
  if (events->has_lost_events && events->has_nameless_exits)
    xh_feed_report(feed, XH_WARNING, XH_NO_PLACE,
                   "events were lost, and the fast tracer's exits do not name their function, so "
                   "later calls may be paired wrongly; record with a larger --subbuf-size");
  return XH_DONE;
}

static int32_t ctf_read(void *state, const xh_feed *feed) {
  ctf_source *source = state;
  bool is_read = (source->messages.graph || graph_open(&source->messages, &source->traces)) &&
                 (source->next < source->overdue || decode_batch(source)) && pass_on_batch(source);
  xh_flush_records(&source->out);
  if (!is_read)
    return XH_FAILED;
  return source->has_ended && source->next == source->events.queue.count ? finish(source, feed)
                                                                         : XH_OK;
}

static void ctf_close(void *state) {
  ctf_source *source = state;
  path_list_deinit(&source->traces);
  graph_deinit(&source->messages);
  decoder_deinit(&source->events);
}

static const xh_source descriptor = {
    .head = XH_SOURCE_HEAD("ctf", ctf_source, "LTTng traces of function entries and exits"),
    .probe = ctf_probe,
    .open = ctf_open,
    .read = ctf_read,
    .close = ctf_close,
};

XH_EXPORT(descriptor)
