#include "base/failure.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void failure_set(failure *error, bool is_usage, const char *format, ...) {
  if (error->has_failed)
    return;
  error->has_failed = true;
  error->is_usage = is_usage;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(error->text, sizeof error->text, format, arguments);
  va_end(arguments);
}

void failure_prefix(failure *error, const char *format, ...) {
  char cause[sizeof error->text];
  memcpy(cause, error->text, sizeof cause);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(error->text, sizeof error->text, format, arguments);
  va_end(arguments);
  size_t used = strlen(error->text);
  snprintf(error->text + used, sizeof error->text - used, ": %.*s", (int)sizeof cause - 3, cause);
}
