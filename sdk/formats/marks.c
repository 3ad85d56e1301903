#include <xhost/formats/marks.h>

xh_array xh_record_marks(void) {
  static const xh_mark marks[] = {
      {XH_CALL_UNWOUND, "unwound"}, {XH_CALL_OPEN, "open"}, {XH_CALL_CLIPPED, "clipped"}};
  return (xh_array)XH_ARRAY(marks);
}

uint32_t xh_rank_namesake(xh_namesakes *namesakes, uint32_t function, xh_text name) {
  uint32_t number = xh_strings_number(&namesakes->names, name.bytes, name.size);
  if (number == XH_NONE || !XH_EXTEND(namesakes->uses, (size_t)number + 1) ||
      !XH_EXTEND(namesakes->ranks, (size_t)function + 1))
    return 0;
  return namesakes->ranks.items[function] = ++namesakes->uses.items[number];
}

void xh_namesakes_deinit(xh_namesakes *namesakes) {
  xh_strings_deinit(&namesakes->names);
  free(namesakes->uses.items);
  free(namesakes->ranks.items);
  *namesakes = (xh_namesakes){0};
}
