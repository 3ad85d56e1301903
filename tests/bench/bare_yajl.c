// Parses a JSON file with yajl and does nothing with it. Usage: bare_yajl FILE
#include <stdio.h>
#include <yajl/yajl_parse.h>

int main(int count, char **arguments) {
  static unsigned char piece[1 << 18];
  FILE *file = count == 2 ? fopen(arguments[1], "rb") : NULL;
  yajl_handle parser = yajl_alloc(NULL, NULL, NULL);
  if (!file || !parser)
    return 1;
  yajl_config(parser, yajl_dont_validate_strings, 1);
  for (size_t size; (size = fread(piece, 1, sizeof piece, file));)
    if (yajl_parse(parser, piece, size) != yajl_status_ok)
      return 1;
  return yajl_complete_parse(parser) != yajl_status_ok;
}
