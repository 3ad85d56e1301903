/* Pairs a piece's records before it is known which calls are running at its start, so that all
 * workers pair at once.
 *
 * Most calls begin and end within one piece. A worker pairs those on an empty stack, and so cuts
 * the piece into sections: whole subtrees of one thread, ended by the exit of a call from an
 * earlier piece or by a change of thread. Joining the sections to the true stacks is the only step
 * in input order, and takes time for the few calls that cross an edge. It leaves each section the
 * callers that it ran under, from which the worker gives its calls their depth, caller and
 * XH_CALL_NESTED. From the first damage on, the rest of the piece is left to the pairer.
 *
 * Calls get no `node`, and one that crosses an edge may lack XH_CALL_RECURSES. */
#ifndef ACCOUNTANT_LOCAL_PAIRING_H
#define ACCOUNTANT_LOCAL_PAIRING_H

#include "accountant/pairing.h"

/* One worker's. A zeroed one is ready. */
typedef struct local_pairer {
  _Alignas(64) call_stack stack;
  XH_VECTOR(struct section) sections;
  XH_VECTOR(running_call) left_open;
  index_list callers;                /* the functions on the true stacks, outermost first */
  XH_VECTOR(uint16_t) times_outside; /* by function: how often it is among one section's callers */
} local_pairer;

/* In any order. `calls` is empty. */
bool local_pair(local_pairer *local, const record_list *records, call_list *calls, failure *error);
/* In order. Leaves in `records` those that are still to be paired. */
bool local_join(local_pairer *local, struct pairer *pairer, record_list *records, call_list *calls,
                failure *error);
/* In any order again, and ready for the next piece. False when memory runs out. */
bool local_place_calls(local_pairer *local, call_list *calls);
void local_pairer_deinit(local_pairer *local);

#endif
