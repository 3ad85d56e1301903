#include <xhost/formats/summary.h>
#include <xhost/plugin.h>
#include <xhost/symbols.h>

const xh_summary_kind xh_summary_groupings[XH_SUMMARY_GROUPINGS] = {
    {"function", XH_WANT_FUNCTION_STATS},
    {"edge", XH_WANT_EDGE_STATS},
    {"thread", XH_WANT_THREAD_STATS},
    {"self", XH_WANT_SELF_STATS},
    {"recursion", XH_WANT_RECURSION_STATS}};

const xh_summary_kind xh_summary_range_kinds[XH_SUMMARY_RANGE_KINDS] = {
    {"address", XH_RANGES_ADDRESSES},
    {"run", XH_RANGES_RUNS},
    {"branch", XH_RANGES_BRANCHES},
    {"loose end", XH_RANGES_LOOSE_ENDS}};

const xh_summary_kind xh_summary_origin_kinds[XH_SUMMARY_ORIGIN_KINDS] = {
    {"made-with", XH_SUMMARY_MADE_WITH}, {"warned", XH_SUMMARY_WARNED}};

const uint32_t xh_summary_content_flags[XH_SUMMARY_CONTENT_FLAGS] = {
    XH_INPUT_TREE, XH_INPUT_DURATIONS, XH_INPUT_RANGES, XH_INPUT_SAMPLED};

const uint32_t xh_summary_range_flags[XH_SUMMARY_RANGE_FLAGS] = {
    XH_ADDRESS_KERNEL, XH_ADDRESS_FILE_OFFSET, XH_RUN_IS_CUT};

const uint32_t xh_summary_function_flags[XH_SUMMARY_FUNCTION_FLAGS] = {
    XH_FUNCTION_GROUP, XH_FUNCTION_NO_ADDRESS, XH_FUNCTION_IN_SEVERAL_MODULES};

#define STATS(field) offsetof(xh_stats, field)
const size_t xh_summary_stats_figures[XH_SUMMARY_STATS_FIGURES] = {
    STATS(count),       STATS(sum),           STATS(self),
    STATS(outermost),   STATS(min),           STATS(median),
    STATS(p90),         STATS(p99),           STATS(p999),
    STATS(max),         STATS(unwound_count), STATS(partial_count),
    STATS(partial_sum), STATS(partial_self),  STATS(partial_outermost)};

#define NODE(field) offsetof(xh_node, field)
const size_t xh_summary_node_figures[XH_SUMMARY_NODE_FIGURES] = {
    NODE(count),    NODE(sum),           NODE(self),        NODE(min),
    NODE(max),      NODE(self_min),      NODE(self_max),    NODE(leaf_count),
    NODE(leaf_sum), NODE(partial_count), NODE(partial_sum), NODE(unwound_count)};

enum { MORE = 0x80, PAYLOAD = 0x7f, LONGEST_ENTRY = 20 };

static inline char *put_number(char *to, uint64_t number) {
  for (; number > PAYLOAD; number >>= 7)
    *to++ = (char)(number | MORE);
  *to++ = (char)number;
  return to;
}

// Twice a step may need 65 bits, so the first byte is made by itself.
static inline char *put_entry(char *to, uint64_t step, uint64_t count) {
  uint64_t rest = step >> 6;
  *to++ = (char)((step << 1 & PAYLOAD) | (count != 1) | (rest ? MORE : 0));
  if ((rest | count) > PAYLOAD) {
    to = rest ? put_number(to, rest) : to;
    return count == 1 ? to : put_number(to, count);
  }
  // Which of these bytes are needed cannot be predicted.
  *to = (char)rest;
  to += rest != 0;
  *to = (char)count;
  return to + (count != 1);
}

void xh_put_summary_values(xh_output *out, xh_array values) {
  uint64_t previous = 0;
  XH_EACH (xh_value_count, entry, values) {
    out->cursor = put_entry(xh_room(out, LONGEST_ENTRY), entry->value - previous, entry->count);
    previous = entry->value;
  }
}

// Adds a number's bits to `number`, from `shift` on. Returns its end, or NULL.
static inline const uint8_t *take_number(const uint8_t *next, const uint8_t *end, unsigned shift,
                                         uint64_t *number) {
  for (; next < end && shift < 64; shift += 7) {
    uint64_t bits = *next & PAYLOAD;
    if (bits << shift >> shift != bits)
      return NULL;
    *number |= bits << shift;
    if (!(*next++ & MORE))
      return next;
  }
  return NULL;
}

bool xh_decode_summary_values(const uint8_t *bytes, size_t size, xh_summary_values *values) {
  values->count = 0;
  if (size == 0)
    return true;
  uint64_t value = 0;
  for (const uint8_t *next = bytes, *end = bytes + size; next < end;) {
    uint8_t first = *next++;
    uint64_t step = (uint64_t)(first & PAYLOAD) >> 1;
    uint64_t count = !(first & 1);
    if ((first & MORE && !(next = take_number(next, end, 6, &step))) ||
        (first & 1 && !(next = take_number(next, end, 0, &count))) ||
        __builtin_add_overflow(value, step, &value) || count == 0)
      return false;
    values->items[values->count++] = (xh_value_count){value, count};
  }
  return true;
}
