#include "kinds.h"

#include <inttypes.h>

// clang ends its file with one of these for each kind of work, on a thread that never was.
static bool is_clang_total(const members *found) {
  static const char prefix[] = "Total ";
  return has(found, MEMBER_AVERAGE) && found->named.name.size >= strlen(prefix) &&
         memcmp(found->named.name.bytes, prefix, strlen(prefix)) == 0;
}

static item_kind kind_of_event(const members *found) {
  xh_text name = found->named.name;
  switch (number_or(found, MEMBER_PHASE, 0)) {
  case 'B':
  case 'E':
    return ITEM_CALL;
  case 'X':
    return is_clang_total(found) ? ITEM_TOTAL : ITEM_CALL;
  case 'b':
  case 'e':
  case 'S':
  case 'F':
    return ITEM_ASYNC;
  case 'i':
  case 'I':
  case 'n':
  case 'R':
    return XH_TEXT_IS(name, "CpuProfile") ? ITEM_PROFILE : ITEM_INSTANT;
  case 'P':
    return has(found, MEMBER_FRAME)                                          ? ITEM_SAMPLE
           : XH_TEXT_IS(name, "Profile") || XH_TEXT_IS(name, "ProfileChunk") ? ITEM_PROFILE
                                                                             : ITEM_OTHER;
  case 'M':
    return members_is_name(found) ? ITEM_NAME : ITEM_METADATA;
  case 'C':
    return ITEM_COUNTER;
  case 's':
  case 't':
  case 'f':
    return ITEM_FLOW;
  case 'N':
  case 'O':
  case 'D':
    return ITEM_OBJECT;
  case 'T':
  case 'p':
    return ITEM_STEP;
  case 'v':
  case 'V':
    return ITEM_MEMORY;
  default:
    return ITEM_OTHER;
  }
}

item_kind kind_of(section where, const members *found) {
  return where == SECTION_EVENTS    ? kind_of_event(found)
         : where == SECTION_FRAMES  ? ITEM_FRAME
         : has(found, MEMBER_FRAME) ? ITEM_SAMPLE
                                    : ITEM_OTHER;
}

uint64_t left_out_total(const struct left_out *left_out) {
  uint64_t total = 0;
  for (int kind = 0; kind < ITEM_KINDS; kind++)
    total += left_out->counts[kind];
  return total;
}

void left_out_report(const struct left_out *left_out, const xh_feed *feed) {
  static const char *const words[ITEM_KINDS] = {
      [ITEM_CALL] = "calls",       [ITEM_ASYNC] = "async spans",    [ITEM_INSTANT] = "instants",
      [ITEM_SAMPLE] = "samples",   [ITEM_PROFILE] = "CPU profiles", [ITEM_TOTAL] = "clang's totals",
      [ITEM_COUNTER] = "counters", [ITEM_FLOW] = "flows",           [ITEM_OBJECT] = "objects",
      [ITEM_STEP] = "async steps", [ITEM_MEMORY] = "memory dumps",  [ITEM_METADATA] = "metadata",
      [ITEM_OTHER] = "other kinds"};
  const uint64_t *counts = left_out->counts;
  xh_buffer buffer;
  xh_output *list = xh_buffer_init(&buffer);
  for (int kind = 0; kind < ITEM_KINDS; kind++)
    if (counts[kind])
      xh_printf(list, "%s%s (%" PRIu64 ")", xh_buffer_text(&buffer).size ? ", " : "", words[kind],
                counts[kind]);
  const char *advice = counts[ITEM_SAMPLE] || counts[ITEM_PROFILE]
                           ? "; --chrome-read samples reads the samples instead"
                       : counts[ITEM_CALL] || counts[ITEM_ASYNC]
                           ? "; --chrome-read calls reads the calls instead"
                           : "";
  if (left_out_total(left_out))
    xh_feed_report(feed, XH_NOTE, XH_NO_PLACE, "left out the events of %s%s",
                   xh_buffer_text(&buffer).bytes, advice);
  xh_feed_fact(feed, "other-events", "%" PRIu64, left_out_total(left_out));
  xh_buffer_deinit(&buffer);
}
