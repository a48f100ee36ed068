#include "symbols/frame_rule.h"

#include <dwarf.h>
#include <stdlib.h>
#include <sys/ucontext.h>

enum {
    MAX_OPERATIONS = 64,
    /* bx, fp and r12 to r15 */
    CALLEE_SAVED = 1 << 3 | 1 << REGISTER_FP | 0xf << 12,
};

static struct location expression_of(const Dwarf_Op *operations, size_t count)
{
    if (count > MAX_OPERATIONS)
        return (struct location){.kind = LOCATION_LOST};
    return (struct location){LOCATION_EXPRESSION, (unsigned)count, 0,
                             g_memdup2(operations, count * sizeof *operations)};
}

static struct location location_of(Dwarf_Frame *frame, unsigned number)
{
    Dwarf_Op room[3];
    Dwarf_Op *operations = nullptr;
    size_t count = 0;
    if (dwarf_frame_register(frame, (int)number, room, &operations, &count) != 0)
        return (struct location){.kind = LOCATION_LOST};
    // The ABI decides where the CFI is silent: libdw 0.188 takes an unsaved bx for lost.
    if (count == 0)
        return (struct location){.kind = CALLEE_SAVED >> number & 1 ? LOCATION_UNCHANGED
                                                                    : LOCATION_LOST};
    if (count == 2 && operations[0].atom == DW_OP_call_frame_cfa &&
        operations[1].atom == DW_OP_plus_uconst)
        return (struct location){.kind = LOCATION_IN_FRAME,
                                 .offset = (int64_t)operations[1].number};
    return expression_of(operations, count);
}

struct frame_rule *frame_rule_from_cfi(Dwarf_CFI *cfi, Dwarf_Addr address)
{
    g_autofree Dwarf_Frame *frame = nullptr;
    Dwarf_Op *operations = nullptr;
    size_t count = 0;
    if (!cfi || dwarf_cfi_addrframe(cfi, address, &frame) != 0 ||
        dwarf_frame_cfa(frame, &operations, &count) != 0 || count == 0)
        return nullptr;
    struct frame_rule *rule = g_new0(struct frame_rule, 1);
    if (count == 1 && operations[0].atom == DW_OP_bregx && operations[0].number < REGISTERS) {
        rule->base = (unsigned)operations[0].number;
        rule->address =
            (struct location){.kind = LOCATION_IN_FRAME, .offset = (int64_t)operations[0].number2};
    } else {
        rule->address = expression_of(operations, count);
    }
    for (unsigned i = 0; i < REGISTERS; i++)
        rule->saved[i] = location_of(frame, i);
    dwarf_frame_info(frame, nullptr, nullptr, &rule->signal);
    rule->outermost = rule->saved[REGISTER_PC].kind == LOCATION_LOST;
    return rule;
}

struct frame_rule frame_rule_plain(unsigned base, int64_t offset, int64_t fp_offset)
{
    return (struct frame_rule){
        .base = base,
        .address = {.kind = LOCATION_IN_FRAME, .offset = offset},
        .saved[REGISTER_PC] = {.kind = LOCATION_IN_FRAME, .offset = -(int64_t)sizeof(uint64_t)},
        .saved[REGISTER_FP] = {.kind = fp_offset ? LOCATION_IN_FRAME : LOCATION_UNCHANGED,
                               .offset = fp_offset},
    };
}

static struct location in_signal_context(int saved_register, bool loaded)
{
    const Dwarf_Op operations[] = {
        {.atom = DW_OP_breg0 + REGISTER_SP,
         .number = offsetof(ucontext_t, uc_mcontext) + sizeof(greg_t) * (size_t)saved_register},
        {.atom = DW_OP_deref}};
    return (struct location){LOCATION_EXPRESSION, 1 + loaded, 0,
                             g_memdup2(operations, sizeof operations)};
}

struct frame_rule *frame_rule_of_signal(void)
{
    struct frame_rule rule = {.address = in_signal_context(REG_RSP, true),
                              .saved[REGISTER_FP] = in_signal_context(REG_RBP, false),
                              .saved[REGISTER_PC] = in_signal_context(REG_RIP, false),
                              .signal = true};
    return g_memdup2(&rule, sizeof rule);
}

void frame_rule_free(struct frame_rule *rule)
{
    if (!rule)
        return;
    g_free(rule->address.operations);
    for (unsigned i = 0; i < REGISTERS; i++)
        g_free(rule->saved[i].operations);
    g_free(rule);
}

struct machine {
    const struct registers *frame;
    const struct word_reader *stack;
    uint64_t frame_address;
    uint64_t values[MAX_OPERATIONS + 1];
    unsigned depth;
    bool is_value; /* the result is the register's value, and not where it is kept */
    enum step status;
};

static uint64_t pop(struct machine *machine)
{
    if (machine->depth > 0)
        return machine->values[--machine->depth];
    machine->status = STEP_UNREADABLE;
    return 0;
}

static uint64_t register_value(struct machine *machine, uint64_t number)
{
    if (number < REGISTERS && machine->frame->known >> number & 1)
        return machine->frame->value[number];
    machine->status = STEP_NEEDS_REGISTER;
    return 0;
}

static uint64_t load(struct machine *machine, remote_addr address)
{
    uint64_t word = 0;
    if (machine->status == STEP_DONE &&
        !machine->stack->read(machine->stack->context, address, &word))
        machine->status = STEP_UNREADABLE;
    return word;
}

static uint64_t combine(struct machine *machine, unsigned atom)
{
    uint64_t right = pop(machine);
    uint64_t left = pop(machine);
    switch (atom) {
    case DW_OP_plus:
        return left + right;
    case DW_OP_minus:
        return left - right;
    case DW_OP_mul:
        return left * right;
    case DW_OP_and:
        return left & right;
    case DW_OP_shl:
        return left << (right & 63);
    case DW_OP_ge:
        return (int64_t)left >= (int64_t)right;
    default:
        machine->status = STEP_NEEDS_REGISTER;
        return 0;
    }
}

/* Covers what compilers, linkers and signal trampolines put in CFI. */
static uint64_t operate(struct machine *machine, const Dwarf_Op *operation)
{
    switch (operation->atom) {
    case DW_OP_call_frame_cfa:
        return machine->frame_address;
    case DW_OP_lit0 ... DW_OP_lit31:
        return operation->atom - (unsigned)DW_OP_lit0;
    case DW_OP_const1u ... DW_OP_consts:
        return operation->number;
    case DW_OP_breg0 ... DW_OP_breg31:
        return register_value(machine, operation->atom - (unsigned)DW_OP_breg0) + operation->number;
    case DW_OP_bregx:
        return register_value(machine, operation->number) + operation->number2;
    case DW_OP_regx:
        machine->is_value = true;
        return register_value(machine, operation->number);
    case DW_OP_stack_value:
        machine->is_value = true;
        return pop(machine);
    case DW_OP_plus_uconst:
        return pop(machine) + operation->number;
    case DW_OP_deref:
        return load(machine, pop(machine));
    default:
        return combine(machine, operation->atom);
    }
}

static uint64_t evaluate(struct machine *machine, const struct location *location)
{
    machine->depth = 0;
    machine->is_value = false;
    for (unsigned i = 0; i < location->operation_count && machine->status == STEP_DONE; i++) {
        uint64_t result = operate(machine, &location->operations[i]);
        machine->values[machine->depth++] = result;
    }
    return pop(machine);
}

static uint64_t restore(struct machine *machine, const struct location *location, unsigned number)
{
    if (location->kind == LOCATION_EXPRESSION) {
        uint64_t result = evaluate(machine, location);
        return machine->is_value ? result : load(machine, result);
    }
    // In an epilogue the CFI still names the slot that the register was popped from.
    remote_addr slot = machine->frame_address + (uint64_t)location->offset;
    if (location->kind == LOCATION_UNCHANGED || slot < machine->frame->value[REGISTER_SP])
        return register_value(machine, number);
    return load(machine, slot);
}

enum step frame_rule_apply(const struct frame_rule *rule, const struct registers *frame,
                           const struct word_reader *stack, struct registers *caller)
{
    struct machine machine;
    machine.frame = frame;
    machine.stack = stack;
    machine.frame_address = 0;
    machine.status = STEP_DONE;
    machine.frame_address =
        rule->address.kind == LOCATION_IN_FRAME
            ? register_value(&machine, rule->base) + (uint64_t)rule->address.offset
            : evaluate(&machine, &rule->address);
    if (machine.status != STEP_DONE)
        return machine.status;
    caller->known = 1 << REGISTER_SP;
    caller->value[REGISTER_SP] = machine.frame_address;
    // The pc comes last, so its status is the one that is returned.
    for (unsigned i = 0; i < REGISTERS; i++) {
        machine.status = STEP_NEEDS_REGISTER;
        if (rule->saved[i].kind == LOCATION_LOST)
            continue;
        machine.status = STEP_DONE;
        uint64_t value = restore(&machine, &rule->saved[i], i);
        if (machine.status == STEP_DONE) {
            caller->value[i] = value;
            caller->known |= 1U << i;
        }
    }
    return machine.status;
}
