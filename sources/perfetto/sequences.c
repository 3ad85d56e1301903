#include "sequences.h"

enum { STATE_CLEARED = 1, MOST_SEQUENCES = 1 << 20 };

static void clear(struct sequence *sequence) {
  xh_strings_deinit(&sequence->texts);
  for (int kind = 0; kind < TEXT_KINDS; kind++)
    xh_map_deinit(&sequence->texts_by_id[kind]);
  *sequence = (struct sequence){.id = sequence->id,
                                .is_whole = true,
                                .has_thread = sequence->has_thread,
                                .thread = sequence->thread,
                                .microseconds = sequence->microseconds};
}

static bool intern(struct sequence *sequence, text_kind kind, Perfetto__InternedText *const *texts,
                   size_t count) {
  for (size_t i = 0; i < count; i++) {
    xh_text text = text_of(texts[i]->text ? texts[i]->text : "");
    uint32_t number = xh_strings_number(&sequence->texts, text.bytes, text.size);
    if (number == XH_NONE || !xh_map_put(&sequence->texts_by_id[kind], texts[i]->iid, number))
      return false;
  }
  return true;
}

static bool intern_all(struct sequence *sequence, const Perfetto__InternedData *data) {
  return intern(sequence, TEXT_CATEGORY, data->event_categories, data->n_event_categories) &&
         intern(sequence, TEXT_NAME, data->event_names, data->n_event_names) &&
         intern(sequence, TEXT_KEY, data->debug_annotation_names, data->n_debug_annotation_names) &&
         intern(sequence, TEXT_VALUE, data->debug_annotation_string_values,
                data->n_debug_annotation_string_values);
}

static void take_defaults(struct sequence *sequence, const Perfetto__TracePacket *packet) {
  const Perfetto__TracePacketDefaults *defaults = packet->trace_packet_defaults;
  const Perfetto__ThreadDescriptor *thread = packet->thread_descriptor;
  if (defaults) {
    sequence->default_clock = defaults->timestamp_clock_id;
    sequence->default_track =
        defaults->track_event_defaults ? defaults->track_event_defaults->track_uuid : 0;
  }
  if (thread) {
    sequence->has_thread = true;
    sequence->thread = (xh_thread_ids){thread->pid, thread->tid};
    sequence->microseconds = (uint64_t)thread->reference_timestamp_us;
  }
}

struct sequence *sequences_take(sequence_table *table, const Perfetto__TracePacket *packet,
                                const xh_feed *feed, uint64_t place) {
  uint32_t number = xh_map_number(&table->numbers, packet->trusted_packet_sequence_id);
  bool is_new = number == table->sequences.count;
  if (number == MOST_SEQUENCES) {
    (void)xh_feed_fail(feed, place, "there are over %d sequences of packets", MOST_SEQUENCES);
    return NULL;
  }
  if (number == XH_NONE || !XH_EXTEND(table->sequences, (size_t)number + 1)) {
    (void)xh_feed_out_of_memory(feed);
    return NULL;
  }
  struct sequence *sequence = &table->sequences.items[number];
  sequence->id = packet->trusted_packet_sequence_id;
  // The service also sets this on the first packet of every sequence.
  if (packet->previous_packet_dropped && !is_new) {
    feed->repair(feed, "lost_packets", "gaps where the recorder lost packets", 1, place);
    sequence->is_whole = false;
  }
  if (packet->incremental_state_cleared || packet->sequence_flags & STATE_CLEARED)
    clear(sequence);
  take_defaults(sequence, packet);
  return !packet->interned_data || intern_all(sequence, packet->interned_data) ||
                 xh_feed_no_memory(feed)
             ? sequence
             : NULL;
}

const char *sequence_text(const struct sequence *sequence, text_kind kind, uint64_t id) {
  uint32_t number = xh_map_find(&sequence->texts_by_id[kind], id);
  return number == XH_NONE ? NULL : sequence->texts.texts.items[number].bytes;
}

void sequences_deinit(sequence_table *table) {
  for (size_t i = 0; i < table->sequences.count; i++)
    clear(&table->sequences.items[i]);
  free(table->sequences.items);
  xh_map_deinit(&table->numbers);
}
