/* A JSON text as one value of a list. */
#include <xhost/formats/json.h>

struct copier {
  xh_json json;
  xh_value_list *list; // NULL while the text is checked
  bool has_value;
};

static xh_value_list *list_of(void *json) {
  struct copier *copier = json;
  copier->has_value = true;
  return copier->list;
}

static int copy_null(void *json) {
  if (list_of(json))
    xh_value_list_null(list_of(json));
  return true;
}

static int copy_flag(void *json, int value) {
  if (list_of(json))
    xh_value_list_add(list_of(json), (xh_value){.type = XH_VALUE_FLAG, .whole = value != 0});
  return true;
}

static int copy_number(void *json, const char *text, size_t size) {
  if (list_of(json))
    xh_value_list_number(list_of(json), (xh_text){text, size});
  return true;
}

static int copy_string(void *json, const unsigned char *text, size_t size) {
  if (list_of(json))
    xh_value_list_text(list_of(json), (xh_text){(const char *)text, size});
  return true;
}

static int copy_key(void *json, const unsigned char *text, size_t size) {
  if (list_of(json))
    xh_value_list_name(list_of(json), (xh_text){(const char *)text, size});
  return true;
}

static int copy_open(void *json, bool is_object) {
  if (list_of(json))
    xh_value_list_open(list_of(json), is_object);
  return true;
}

static int copy_close(void *json, bool is_object) {
  if (list_of(json))
    xh_value_list_close(list_of(json), is_object);
  return true;
}

bool xh_value_list_json(xh_value_list *list, const xh_feed *feed, xh_text text) {
  static const xh_json_handlers handlers = {copy_null, copy_flag, copy_number, copy_string,
                                            copy_key,  copy_open, copy_close};
  struct copier check = {.json = {.feed = feed, .handlers = &handlers}}, copy = check;
  copy.list = list;
  int32_t status = xh_json_parse_text(&check.json, text);
  if (status == XH_DONE && check.has_value)
    return xh_json_parse_text(&copy.json, text) == XH_DONE;
  xh_value_list_text(list, text);
  return status != XH_FAILED;
}
