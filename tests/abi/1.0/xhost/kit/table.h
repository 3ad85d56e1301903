/* A table for people, with aligned columns. Add cells row by row; they are escaped when written. On
 * a terminal the heading is bold and the last column is fitted to the width. */
#ifndef XHOST_KIT_TABLE_H
#define XHOST_KIT_TABLE_H

#include <xhost/kit/vector.h>
#include <xhost/kit/write.h>

XH_BEGIN_KIT

typedef struct xh_table xh_table;

/* `headings` is like "calls|total|<function": columns align right, or left after '<'. NULL when
 * memory runs out; the other functions take that, and xh_table_write then fails. */
xh_table *xh_table_create(const char *headings);
void xh_table_cell(xh_table *table, const char *text);
XH_PRINTF(2, 3) void xh_table_cellf(xh_table *table, const char *format, ...);
/* False if memory ran out at any point. */
bool xh_table_write(xh_table *table, xh_output *out);
void xh_table_destroy(xh_table *table);
/* Writes it and destroys it. */
bool xh_table_finish(xh_table *table, xh_output *out);

XH_END_KIT
#endif
