/* What the XRay runtime's defaults do to a log. Both are an xh_source.review. */
#ifndef XRAY_ADVICE_H
#define XRAY_ADVICE_H

#include <xhost/source.h>

/* For any input with XH_FORMAT_XRAY. */
void xray_review(void *state, const xh_feed *feed, const xh_review *review);
void xray_review_basic(void *state, const xh_feed *feed, const xh_review *review);

#endif
