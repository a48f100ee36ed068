/* Works a frame's layout out from its machine code, where the CFI is missing or needs a register.
 */
#pragma once

#include "symbols/frame_rule.h"
#include "target/memory.h"

/** What a call that goes through a register or memory gives as its callee. */
constexpr uint64_t UNKNOWN_CALLEE = UINT64_MAX;

/**
 * The rule at @pc, by following the code from the start of its @function; nullptr if no path tells.
 * Sets @varies if the function also moves sp by amounts that its code does not show.
 */
struct frame_rule *code_rule_from_entry(struct memory *code, remote_addr function, remote_addr pc,
                                        bool *varies);

/** The rule at @pc, by following the code to a return; nullptr if there is none. */
struct frame_rule *code_rule_from_return(struct memory *code, remote_addr pc);

/** What the call that ends at @address calls, through any linkage table; 0 if no call ends there.
 */
remote_addr code_callee_before(struct memory *code, remote_addr address);

/** Whether the call that returns to @pc can be made again, after some other call. */
bool code_is_in_working_loop(struct memory *code, remote_addr pc);

/** Whether the code at @pc does nothing but end its thread. */
bool code_ends_thread(struct memory *code, remote_addr pc);

/** Whether the code at @pc is what a signal handler returns to. */
bool code_ends_signal(struct memory *code, remote_addr pc);
