/* What most analysis plugins need. Start reading at <xhost/abi.h> and <xhost/plugin.h>.
 *
 * The headers in this folder are the binary interface. Those in kit/ declare a static library that
 * is linked into each plugin. Kit functions keep no state of their own, so any thread may call them
 * on objects that no other thread is using. */
#ifndef XHOST_XHOST_H
#define XHOST_XHOST_H

#include <xhost/compare.h>
#include <xhost/diagnostics.h>
#include <xhost/output.h>
#include <xhost/plugin.h>
#include <xhost/results.h>
#include <xhost/symbols.h>
#include <xhost/trace.h>

#include <xhost/kit/escape.h>
#include <xhost/kit/inputs.h>
#include <xhost/kit/report.h>
#include <xhost/kit/units.h>
#include <xhost/kit/vector.h>
#include <xhost/kit/write.h>

#endif
