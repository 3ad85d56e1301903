#include <math.h>
#include <xhost/views/colours.h>

typedef struct hsv {
  double hue; // in degrees
  double saturation;
  double value;
} hsv;

static double channel(uint32_t colour, unsigned shift) { return (colour >> shift & 0xff) / 255.0; }

static hsv to_hsv(uint32_t colour) {
  double red = channel(colour, 16), green = channel(colour, 8), blue = channel(colour, 0);
  double most = fmax(red, fmax(green, blue));
  double chroma = most - fmin(red, fmin(green, blue));
  if (chroma == 0)
    return (hsv){0, 0, most};
  double sector = most == red     ? (green - blue) / chroma
                  : most == green ? (blue - red) / chroma + 2
                                  : (red - green) / chroma + 4;
  return (hsv){60 * (sector < 0 ? sector + 6 : sector), chroma / most, most};
}

static uint32_t to_byte(double share) { return (uint32_t)floor(share * 255 + 0.5); }

static uint32_t to_rgb(hsv colour) {
  // For each sixth of the circle: which of `levels` goes to red, green and blue.
  static const uint8_t orders[6][3] = {{2, 1, 0}, {1, 2, 0}, {0, 2, 1},
                                       {0, 1, 2}, {1, 0, 2}, {2, 0, 1}};
  double sector = fmod(colour.hue, 360) / 60;
  double chroma = colour.value * colour.saturation;
  double least = colour.value - chroma;
  double levels[] = {least, chroma * (1 - fabs(fmod(sector, 2) - 1)) + least, chroma + least};
  const uint8_t *order = orders[(size_t)sector % 6];
  return to_byte(levels[order[0]]) << 16 | to_byte(levels[order[1]]) << 8 |
         to_byte(levels[order[2]]);
}

static double between(double from, double to, double share) { return from + share * (to - from); }

static uint32_t blend(uint32_t first, uint32_t second, double share) {
  hsv from = to_hsv(first), to = to_hsv(second);
  if (to.hue - from.hue > 180)
    from.hue += 360;
  else if (from.hue - to.hue > 180)
    to.hue += 360;
  return to_rgb((hsv){between(from.hue, to.hue, share),
                      between(from.saturation, to.saturation, share),
                      between(from.value, to.value, share)});
}

// `offset` is from the first stop, and the stops lie `step` apart.
static uint32_t along(const uint32_t *stops, size_t count, double step, double offset) {
  if (!(offset > 0))
    return stops[0];
  double index = floor(offset / step);
  if (index >= (double)(count - 1))
    return stops[count - 1];
  return blend(stops[(size_t)index], stops[(size_t)index + 1], (offset - index * step) / step);
}

// The stops are ColorBrewer's OrRd and PiYG, which llvm-xray also draws with.

uint32_t xh_heat_colour(double heat) {
  static const uint32_t stops[] = {0xFFF7EC, 0xFEE8C8, 0xFDD49E, 0xFDBB84, 0xFC8D59,
                                   0xEF6548, 0xD7301F, 0xB30000, 0x7F0000};
  return along(stops, sizeof stops / sizeof *stops, 0.125, heat);
}

uint32_t xh_change_colour(double change) {
  static const uint32_t stops[] = {0x8E0152, 0xC51B7D, 0xDE77AE, 0xF1B6DA, 0xFDE0EF, 0xF7F7F7,
                                   0xE6F5D0, 0xB8E186, 0x7FBC41, 0x4D9221, 0x276419};
  return along(stops, sizeof stops / sizeof *stops, 0.2, change + 1);
}

bool xh_is_dark(uint32_t colour) {
  return 0.299 * channel(colour, 16) + 0.587 * channel(colour, 8) + 0.114 * channel(colour, 0) <
         0.5;
}
