// How hot each section is, and how much of it is in use.
#include "heatmap.h"
#include "rows.h"

#include <inttypes.h>
#include <xhost/kit/table.h>

static uint64_t blocks_to_reach(uint64_t address, uint64_t size) {
  return address / size + (address % size != 0);
}

static uint64_t blocks_in(const xh_heat *heat, const xh_part *section) {
  return xh_part_blocks(section, heat->settings.block_size);
}

// BOLT marks the code that it found hot. The blocks that start there count for it, as well as for
// their sections.
static bool find_hot_text(const xh_heat *heat, xh_part *hot) {
  const xh_symbols_service *symbols = xh_symbols(heat->host);
  *hot = (xh_part){.name = "[hot text]"};
  if (symbols->find_symbol(heat->host, heat->module, "__hot_start", &hot->address) != XH_OK ||
      symbols->find_symbol(heat->host, heat->module, "__hot_end", &hot->end) != XH_OK ||
      hot->address >= hot->end)
    return false;
  uint64_t first = blocks_to_reach(hot->address, heat->settings.block_size);
  uint64_t limit = blocks_to_reach(hot->end, heat->settings.block_size);
  for (size_t i = 0; i < heat->blocks.count; i++) {
    const xh_span *span = &heat->blocks.items[i];
    uint64_t from = span->first > first ? span->first : first;
    uint64_t to = span->last < limit ? span->last + 1 : limit;
    if (from < to && span->part != XH_NONE) {
      hot->used_blocks += to - from;
      hot->total += (to - from) * span->count;
    }
  }
  return true;
}

// In single precision, so that the last digit is llvm-bolt-heatmap's.
static float fraction(uint64_t part, uint64_t whole) {
  return whole ? (float)((double)part / (double)whole) : 0;
}

static void put_csv_name(xh_output *out, const char *name) {
  static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._$[]";
  bool needs_quotes = name[strspn(name, plain)] && strcmp(name, "[hot text]") != 0;
  (needs_quotes ? xh_put_csv : xh_put_plain)(out, name);
}

static void put_csv_row(xh_output *out, const xh_heat *heat, const xh_part *section) {
  float utilization = fraction(section->used_blocks, blocks_in(heat, section));
  float score = fraction(section->total, heat->total - heat->sections.unclaimed) * utilization;
  put_csv_name(out, section->name);
  xh_printf(out, ", 0x%" PRIx64 ", 0x%" PRIx64 ", %.4f, %.4f, %.4f\n", section->address,
            section->end, 100 * (double)fraction(section->total, heat->total),
            100 * (double)utilization, (double)score);
}

void put_sections_csv(xh_output *out, const xh_heat *heat) {
  xh_put(out, "Section Name, Begin Address, End Address, Percentage Hotness, Utilization Pct, "
              "Partition Score\n");
  for (size_t i = 0; i < heat->sections.parts.count; i++)
    put_csv_row(out, heat, &heat->sections.parts.items[i]);
  xh_part hot;
  if (find_hot_text(heat, &hot))
    put_csv_row(out, heat, &hot);
  if (heat->sections.unclaimed)
    xh_printf(out, "[unmapped], 0x0, 0x0, %.4f, 0, 0\n",
              100 * (double)heat->sections.unclaimed / (double)heat->total);
}

static void add_table_row(xh_table *table, const xh_heat *heat, const xh_part *section,
                          char letter) {
  bool has_place = section->end != 0;
  xh_table_cell(table, xh_count_label(section->total).text);
  xh_table_cell(table, xh_share_label((double)section->total, (double)heat->total).text);
  if (has_place)
    xh_table_cellf(table, "0x%" PRIx64, section->address);
  else
    xh_table_cell(table, "");
  xh_table_cell(table, has_place ? xh_size_label(section->end - section->address).text : "");
  xh_label used = xh_share_label((double)section->used_blocks, (double)blocks_in(heat, section));
  xh_table_cell(table, has_place ? used.text : "");
  xh_table_cellf(table, "%c %s", letter, section->name);
}

bool put_sections_table(xh_output *out, const xh_heat *heat) {
  const xh_breakdown *sections = &heat->sections;
  if (!sections->parts.count)
    return true;
  xh_table *table =
      xh_table_create(heat->basis == XH_HEAT_OF_SAMPLES ? "samples|share|address|size|used|<section"
                                                        : "hits|share|address|size|used|<section");
  for (uint32_t i = 0; i < sections->parts.count; i++)
    add_table_row(table, heat, &sections->parts.items[i], section_letter(i, 0));
  xh_part hot, unmapped = {.name = "[unmapped]", .total = sections->unclaimed};
  if (find_hot_text(heat, &hot))
    add_table_row(table, heat, &hot, ' ');
  if (unmapped.total)
    add_table_row(table, heat, &unmapped, section_letter(XH_NONE, 0));
  xh_put_char(out, '\n');
  return xh_table_finish(table, out);
}
