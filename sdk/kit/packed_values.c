// The block holds the values, and then their names and texts in order. Pointers are kept only as
// whether they are NULL, so the block may move.
#include <xhost/kit/values.h>

static size_t size_of(const char *text) { return text ? strlen(text) + 1 : 0; }

size_t xh_packed_size(xh_array values) {
  size_t size = values.count * sizeof(xh_value);
  XH_EACH (xh_value, value, values)
    size += size_of(value->name) + size_of(value->text);
  return size;
}

static char *append(char *to, const char *text) { return text ? stpcpy(to, text) + 1 : to; }

void xh_pack_values(void *block, xh_array values) {
  xh_value *copy = block;
  char *texts = (char *)block + values.count * sizeof(xh_value);
  XH_EACH (xh_value, value, values) {
    *copy++ = *value;
    texts = append(append(texts, value->name), value->text);
  }
}

static const char *point_at(const char *texts, const char **field) {
  if (*field)
    *field = texts;
  return texts + size_of(*field);
}

xh_array xh_unpack_values(void *block, uint32_t count) {
  xh_value *values = block;
  const char *texts = (char *)block + count * sizeof(xh_value);
  for (uint32_t i = 0; i < count; i++)
    texts = point_at(point_at(texts, &values[i].name), &values[i].text);
  return xh_array_of(values, count, sizeof *values);
}
