/* Exact decimal numbers. A double cannot hold microseconds since 1970 to the nanosecond. */
#ifndef CHROME_DECIMAL_H
#define CHROME_DECIMAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The JSON number in `text` times 10 to the power `scale`, rounded to the nearest whole number.
 * `scale` is 0 to 3. False if it is no number or does not fit. */
bool parse_decimal(const char *text, size_t size, int scale, int64_t *value);

#endif
