/* An admin call that another node must serve goes there whole, and is applied and audited there.
 * Only the node that the operator called forwards; any other sends a call that is not its own back.
 */
#pragma once

#include "net/admin.h"

enum { FORWARDINGS_MAX = 8 };

/* Sets a refusal that admin_finish takes to mean that the call is that node's. Always false. */
bool forwarding_refuse(struct admin_call *call, uint64_t node);
/* For a call whose error names another node. False, with another error, if it cannot go there. */
bool forwarding_send(struct admin_call *call);
/* Tells its sender, if it has one, how a finished call ended. */
void forwarding_answer(struct admin_call *call);
