#include <strings.h>
#include <xhost/kit/unit_names.h>

uint64_t xh_usual_unit(const char *unit, const char **usual) {
  static const struct {
    const char *name;
    const char *short_name;
    const char *usual;
    uint64_t scale;
  } units[] = {
      {"nanoseconds", "ns", XH_UNIT_NANOSECONDS, 1},
      {"microseconds", "us", XH_UNIT_NANOSECONDS, 1000},
      {"milliseconds", "ms", XH_UNIT_NANOSECONDS, 1000000},
      {"seconds", "s", XH_UNIT_NANOSECONDS, 1000000000},
      {"bytes", "b", XH_UNIT_BYTES, 1},
      {"kilobytes", "kb", XH_UNIT_BYTES, 1 << 10},
      {"megabytes", "mb", XH_UNIT_BYTES, 1 << 20},
      {"count", "", XH_UNIT_COUNT, 1},
      {"samples", "none", XH_UNIT_COUNT, 1},
  };
  for (size_t i = 0; i < sizeof units / sizeof *units; i++)
    if (strcasecmp(unit, units[i].name) == 0 || strcasecmp(unit, units[i].short_name) == 0) {
      *usual = units[i].usual;
      return units[i].scale;
    }
  *usual = unit;
  return 1;
}
