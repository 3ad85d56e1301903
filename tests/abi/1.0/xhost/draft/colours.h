/* Colour scales. A colour is 0xRRGGBB, and a point beyond a scale's end gets that end's colour. */
#ifndef XHOST_DRAFT_COLOURS_H
#define XHOST_DRAFT_COLOURS_H

#include <stdbool.h>
#include <xhost/abi.h>

XH_BEGIN_KIT

/* From cream at 0 through orange to dark red at 1. */
uint32_t xh_heat_colour(double heat);
/* From magenta at -1 through near white to green at 1. */
uint32_t xh_change_colour(double change);
/* Whether white text reads better on it than black. */
bool xh_is_dark(uint32_t colour);

XH_END_KIT
#endif
