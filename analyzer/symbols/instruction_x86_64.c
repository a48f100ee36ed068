#include "symbols/instruction.h"

#include "base/cursor.h"

/*
 * What follows each opcode. '.' nothing, 'm' a ModRM byte, 'b' 'w' 'r' 'o' an immediate of 1, 2, 4
 * or 8 bytes, 'e' one of 3, 'z' one of 2 or 4, 'v' one of up to 8, 'B' and 'Z' ModRM and then 'b'
 * or 'z', 'g' ModRM and, for TEST alone, an immediate. 'p' is a prefix and 'x' is not an
 * instruction.
 */
static const char one_byte_forms[] = "mmmmbzxxmmmmbzxx"
                                     "mmmmbzxxmmmmbzxx"
                                     "mmmmbzpxmmmmbzpx"
                                     "mmmmbzpxmmmmbzpx"
                                     "pppppppppppppppp"
                                     "................"
                                     "xxxmppppzZbB...."
                                     "bbbbbbbbbbbbbbbb"
                                     "BZxBmmmmmmmmmmmm"
                                     "..........x....."
                                     "oooo....bz......"
                                     "bbbbbbbbvvvvvvvv"
                                     "BBw.xxBZe.w.xbxx"
                                     "mmmmxxx.mmmmmmmm"
                                     "bbbbbbbbrrxb...."
                                     "pxpp..gg......mm";

static const char two_byte_forms[] = "mmmmx.....xxxm.B"
                                     "mmmmmmmmmmmmmmmm"
                                     "mmmmxxxxmmmmmmmm"
                                     "......x.xxxxxxxx"
                                     "mmmmmmmmmmmmmmmm"
                                     "mmmmmmmmmmmmmmmm"
                                     "mmmmmmmmmmmmmmmm"
                                     "BBBBmmm.mmxxmmmm"
                                     "rrrrrrrrrrrrrrrr"
                                     "mmmmmmmmmmmmmmmm"
                                     "...mBmxx...mBmmm"
                                     "mmmmmmmmmxBmmmmm"
                                     "mmBmBBBm........"
                                     "mmmmmmmmmmmmmmmm"
                                     "mmmmmmmmmmmmmmmm"
                                     "mmmmmmmmmmmmmmmx";

enum {
    REX_B = 1,
    REX_R = 4,
    REX_W = 8,
    SP = 4,
    FP = 5,
    R11 = 11,
    NO_REGISTER = -1,
    RELATIVE_TO_PC = -2,
    WORD = 8,
};

struct parts {
    unsigned rex;
    bool short_operand;
    bool short_address;
    unsigned map; /* 0 for one-byte opcodes, 1 after 0f, 2 after 0f 38, 3 after 0f 3a */
    unsigned opcode;
    int reg;
    int direct; /* the register that ModRM names, if it names no memory */
    int base;   /* of a memory operand without an index */
    int64_t displacement;
    int64_t immediate;
};

static unsigned next_byte(struct cursor *code)
{
    return (unsigned)cursor_uint(code, 1);
}

static int64_t next_signed(struct cursor *code, size_t width)
{
    unsigned unused = 64 - 8 * (unsigned)width;
    return width ? (int64_t)(cursor_uint(code, width) << unused) >> unused : 0;
}

static char read_opcode(struct cursor *code, struct parts *parts)
{
    unsigned byte = next_byte(code);
    for (; one_byte_forms[byte] == 'p'; byte = next_byte(code)) {
        parts->rex = byte >> 4 == 4 ? byte : 0;
        parts->short_operand |= byte == 0x66;
        parts->short_address |= byte == 0x67;
    }
    if (byte == 0xc5 || byte == 0xc4 || byte == 0x62) { // VEX of two or three bytes, and EVEX
        parts->map = byte == 0xc5 ? 1 : MAX(next_byte(code) & 7, 1);
        code->position += byte == 0x62 ? 2 : 1;
        byte = next_byte(code);
    } else if (byte == 0x0f) {
        byte = next_byte(code);
        parts->map = byte == 0x38 ? 2 : byte == 0x3a ? 3 : 1;
        if (parts->map > 1)
            byte = next_byte(code);
    }
    parts->opcode = byte;
    if (parts->map > 1)
        return parts->map == 3 ? 'B' : 'm';
    return (parts->map ? two_byte_forms : one_byte_forms)[byte];
}

static void read_modrm(struct cursor *code, struct parts *parts)
{
    unsigned modrm = next_byte(code);
    unsigned mode = modrm >> 6;
    unsigned low = modrm & 7;
    unsigned extension = parts->rex & REX_B ? 8 : 0;
    parts->reg = (int)((modrm >> 3 & 7) | (parts->rex & REX_R ? 8 : 0));
    if (mode == 3) {
        parts->direct = (int)(low | extension);
        return;
    }
    bool scaled = low == SP;
    unsigned sib = scaled ? next_byte(code) : 0;
    low = scaled ? sib & 7 : low;
    bool absolute = mode == 0 && low == FP;
    if (absolute && !scaled)
        parts->base = RELATIVE_TO_PC;
    else if (!absolute && (!scaled || (sib >> 3 & 7) == SP))
        parts->base = (int)(low | extension);
    parts->displacement = next_signed(code, mode == 1 ? 1 : mode == 2 || absolute ? 4 : 0);
}

static size_t immediate_width(char form, const struct parts *parts)
{
    size_t sized = parts->short_operand && !(parts->rex & REX_W) ? 2 : 4;
    switch (form) {
    case 'b':
    case 'B':
        return 1;
    case 'w':
        return 2;
    case 'e':
        return 3;
    case 'r':
        return 4;
    case 'o':
        return parts->short_address ? 4 : 8;
    case 'z':
    case 'Z':
        return sized;
    case 'v':
        return parts->rex & REX_W ? 8 : sized;
    case 'g':
        return (parts->reg & 7) > 1 ? 0 : parts->opcode & 1 ? sized : 1;
    default:
        return 0;
    }
}

static struct instruction having(enum effect effect, int64_t operand)
{
    return (struct instruction){.effect = effect, .operand = operand};
}

/*
 * A large frame is made a page at a time, in a loop that runs to a limit in r11. Its one pass moves
 * sp by a page, so the setting of the limit stands for the rest.
 */
static struct instruction probe_limit(int64_t bytes)
{
    bool whole_pages = bytes > PAGE_BYTES && bytes % PAGE_BYTES == 0;
    return having(whole_pages ? EFFECT_MOVE_SP : EFFECT_NONE, PAGE_BYTES - bytes);
}

static struct instruction classify_arithmetic(const struct parts *parts)
{
    enum {
        ADD = 0,
        SUBTRACT = 5,
        COMPARE = 7
    };
    if (parts->direct == R11 && parts->reg == SUBTRACT)
        return probe_limit(parts->immediate);
    if (parts->direct != SP || parts->reg == COMPARE)
        return having(EFFECT_NONE, 0);
    if (parts->reg != ADD && parts->reg != SUBTRACT)
        return having(EFFECT_LOSE_SP, 0);
    return having(EFFECT_MOVE_SP, parts->reg == ADD ? parts->immediate : -parts->immediate);
}

static struct instruction classify_address_load(const struct parts *parts)
{
    if (parts->reg == R11 && parts->base == SP)
        return probe_limit(-parts->displacement);
    if (parts->reg != SP)
        return having(EFFECT_NONE, 0);
    return having(parts->base == SP   ? EFFECT_MOVE_SP
                  : parts->base == FP ? EFFECT_SP_FROM_FP
                                      : EFFECT_LOSE_SP,
                  parts->displacement);
}

/* Moves, additions and the like. Bit 1 of the opcode says which operand is written. */
static struct instruction classify_two_operands(const struct parts *parts)
{
    int written = parts->opcode & 2 ? parts->reg : parts->direct;
    int source = parts->opcode & 2 ? parts->direct : parts->reg;
    if (written != SP || !(parts->rex & REX_W))
        return having(EFFECT_NONE, 0);
    return having(parts->opcode > 0x80 && source == FP ? EFFECT_SP_FROM_FP : EFFECT_LOSE_SP, 0);
}

static struct instruction classify_indirect(const struct parts *parts)
{
    enum {
        CALL = 2,
        JUMP = 4,
        PUSH = 6
    };
    int kind = parts->reg & 7;
    if (kind != CALL && kind != JUMP)
        return having(kind == PUSH ? EFFECT_MOVE_SP : EFFECT_NONE, -WORD);
    struct instruction transfer =
        having(kind == CALL ? EFFECT_CALL : EFFECT_JUMP, parts->displacement);
    transfer.destination = parts->base == RELATIVE_TO_PC ? DESTINATION_SLOT : DESTINATION_COMPUTED;
    return transfer;
}

static struct instruction classify(const struct parts *parts)
{
    bool of_fp = (parts->opcode & 7) == FP && !(parts->rex & REX_B);
    switch (parts->map << 8 | parts->opcode) {
    case 0x50 ... 0x57:
        return having(of_fp ? EFFECT_PUSH_FP : EFFECT_MOVE_SP, -WORD);
    case 0x58 ... 0x5f:
        return having(of_fp ? EFFECT_POP_FP : EFFECT_MOVE_SP, WORD);
    case 0x68:
    case 0x6a:
    case 0x9c:
        return having(EFFECT_MOVE_SP, -WORD);
    case 0x8f:
    case 0x9d:
        return having(EFFECT_MOVE_SP, WORD);
    case 0x70 ... 0x7f:
    case 0xe0 ... 0xe3:
    case 0x180 ... 0x18f:
        return having(EFFECT_BRANCH, parts->immediate);
    case 0x81:
    case 0x83:
        return classify_arithmetic(parts);
    case 0x01:
    case 0x03:
    case 0x21:
    case 0x23:
    case 0x29:
    case 0x2b:
    case 0x89:
    case 0x8b:
        return classify_two_operands(parts);
    case 0x8d:
        return classify_address_load(parts);
    case 0xc2:
    case 0xc3:
        return having(EFFECT_RETURN, 0);
    case 0xc8:
        return having(EFFECT_LOSE_SP, 0);
    case 0xc9:
        return having(EFFECT_LEAVE, 0);
    case 0xe8:
        return having(EFFECT_CALL, parts->immediate);
    case 0xe9:
    case 0xeb:
        return having(EFFECT_JUMP, parts->immediate);
    case 0xf4:
        return having(EFFECT_HALT, 0);
    case 0xff:
        return classify_indirect(parts);
    case 0x105:
        return having(EFFECT_SYSCALL, 0);
    default:
        return having(EFFECT_NONE, 0);
    }
}

struct instruction instruction_decode(const uint8_t bytes[static INSTRUCTION_BYTES])
{
    struct cursor code = {bytes, INSTRUCTION_BYTES - 1, 0, false};
    struct parts parts = {.reg = NO_REGISTER, .direct = NO_REGISTER, .base = NO_REGISTER};
    char form = read_opcode(&code, &parts);
    if (strchr("mBZg", form))
        read_modrm(&code, &parts);
    parts.immediate = next_signed(&code, immediate_width(form, &parts));
    struct instruction instruction =
        form == 'x' || code.overrun ? having(EFFECT_INVALID, 0) : classify(&parts);
    instruction.length = (unsigned)code.position;
    return instruction;
}

enum call_form instruction_call_form(const uint8_t bytes[static INSTRUCTION_BYTES])
{
    const uint8_t *end = bytes + INSTRUCTION_BYTES;
    if (end[-6] == 0xff && end[-5] == 0x15)
        return CALL_OF_SLOT;
    return end[-2] == 0xff && (end[-1] & 0xf8) == 0xd0 ? CALL_OF_REGISTER : CALL_OTHER;
}
