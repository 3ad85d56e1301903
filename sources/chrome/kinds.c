#include "kinds.h"

// clang ends its file with one of these for each kind of work, on a thread that never was.
static bool is_clang_total(const members *found) {
  static const char prefix[] = "Total ";
  return has(found, MEMBER_AVERAGE) && found->named.name.size >= strlen(prefix) &&
         memcmp(found->named.name.bytes, prefix, strlen(prefix)) == 0;
}

static item_kind kind_of_event(const members *found) {
  xh_text name = found->named.name;
  int64_t phase = number_or(found, MEMBER_PHASE, 0);
  uint32_t kind = xh_slice_kind_of_phase(phase);
  if (kind == XH_SLICE_INSTANT)
    return XH_TEXT_IS(name, "CpuProfile") ? ITEM_PROFILE : ITEM_INSTANT;
  if (kind != XH_NONE)
    return xh_is_async_phase(phase) ? ITEM_ASYNC : is_clang_total(found) ? ITEM_TOTAL : ITEM_CALL;
  switch (phase) {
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

void report_left_out(const xh_feed *feed, const uint64_t counts[ITEM_KINDS]) {
  static const char *const words[ITEM_KINDS] = {[ITEM_CALL] = "events of calls",
                                                [ITEM_ASYNC] = "async events",
                                                [ITEM_INSTANT] = "instants",
                                                [ITEM_SAMPLE] = "samples",
                                                [ITEM_PROFILE] = "parts of CPU profiles",
                                                [ITEM_TOTAL] = "clang's totals",
                                                [ITEM_COUNTER] = "counter events",
                                                [ITEM_FLOW] = "flow events",
                                                [ITEM_OBJECT] = "object events",
                                                [ITEM_MEMORY] = "memory dumps",
                                                [ITEM_METADATA] = "metadata events",
                                                [ITEM_OTHER] = "other events"};
  const char *advice = counts[ITEM_SAMPLE] || counts[ITEM_PROFILE]
                           ? "; --chrome-read samples reads the samples instead"
                       : counts[ITEM_CALL] || counts[ITEM_ASYNC]
                           ? "; --chrome-read calls reads the calls instead"
                           : "";
  xh_report_left_out(feed, words, counts, ITEM_KINDS, advice);
}
