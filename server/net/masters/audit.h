/* The record of what operators have done. */
#pragma once

struct admin_call;

/* Puts the call, which has just finished, into the commit that holds its change, and makes its
 * answer wait for that. */
void audit_note(struct admin_call *call);
