/* Just enough of an instruction decoder to follow control flow and the stack pointer. */
#pragma once

#include "target/target.h"

enum {
    INSTRUCTION_BYTES = 16, /* more than the longest */
};

enum effect {
    EFFECT_NONE,
    EFFECT_INVALID, /* also an instruction that traps */
    EFFECT_HALT,
    EFFECT_MOVE_SP, /* by operand; also a push or pop of anything but the frame pointer */
    EFFECT_PUSH_FP,
    EFFECT_POP_FP,
    EFFECT_SP_FROM_FP, /* sp becomes fp + operand */
    EFFECT_LEAVE,
    EFFECT_LOSE_SP, /* sp changes by an amount that the code does not tell */
    EFFECT_CALL,
    EFFECT_JUMP,
    EFFECT_BRANCH,
    EFFECT_RETURN,
    EFFECT_SYSCALL,
};

/** How a call or a jump names its destination. */
enum destination {
    DESTINATION_DIRECT, /* at operand, from the next instruction */
    DESTINATION_SLOT,   /* in the word there, as in a linkage table */
    DESTINATION_COMPUTED,
};

struct instruction {
    unsigned length;
    enum effect effect;
    enum destination destination;
    int64_t operand;
};

struct instruction instruction_decode(const uint8_t bytes[static INSTRUCTION_BYTES]);

enum call_form {
    CALL_OTHER,
    CALL_OF_REGISTER,
    CALL_OF_SLOT, /* a linkage table's, or a global variable */
};

/** How the call is made that ends where @bytes end. */
enum call_form instruction_call_form(const uint8_t bytes[static INSTRUCTION_BYTES]);
