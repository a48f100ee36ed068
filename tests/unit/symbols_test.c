/* Function names, and the decoder that frame sizes are worked out with. */
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/limits.h"
#include "support/test.h"
#include "symbols/demangle.h"
#include "symbols/elf_file.h"
#include "symbols/instruction.h"

static void names_read_as_people_write_them(void **)
{
    static const char *const cases[][2] = {
        {"pthread_cond_wait@@GLIBC_2.3.2", "pthread_cond_wait"},
        {"flush.part.0.cold", "flush"},
        {"_ZN4shop5Order5placeEi", "shop::Order::place"},
        {"_ZN4shop4loadIiEEvT_.isra.0", "shop::load<int>"},
        {"_ZN4shop6worker3run17h0123456789abcdefE", "shop::worker::run"},
        {"_RNvNtCs1234_4shop6worker3run", "shop::worker::run"},
        {"_Znot_mangled", "_Znot_mangled"},
        {"evil\033[2J", "evil?[2J"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *name = demangle(cases[i][0]);
        assert_string_equal(name, cases[i][1]);
    }
}

static void a_symbol_that_doubles_at_each_step_stays_short(void **)
{
    g_autoptr(GString) symbol = g_string_new("_Z1fI1pIiiE");
    for (const char *step = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"; *step; step++)
        g_string_append_printf(symbol, "S0_IS%c_S%c_E", *step, *step);
    g_autofree char *name = demangle(g_string_append(symbol, "Evv")->str);
    assert_in_range(strlen(name), 1, MAX_NAME_CHARS);
}

static void instructions_show_their_effect_on_the_stack(void **)
{
    static const struct {
        uint8_t bytes[INSTRUCTION_BYTES];
        unsigned length;
        enum effect effect;
        int64_t operand;
    } cases[] = {
        {{0x55}, 1, EFFECT_PUSH_FP, -8},
        {{0x41, 0x57}, 2, EFFECT_MOVE_SP, -8},
        {{0x48, 0x83, 0xec, 0x28}, 4, EFFECT_MOVE_SP, -40},
        {{0x48, 0x81, 0xc4, 0x00, 0x10}, 7, EFFECT_MOVE_SP, 4096},
        {{0x48, 0x8d, 0x65, 0xf0}, 4, EFFECT_SP_FROM_FP, -16},
        {{0xe8, 0x10}, 5, EFFECT_CALL, 16},
        {{0x75, 0xfe}, 2, EFFECT_BRANCH, -2},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct instruction found = instruction_decode(cases[i].bytes);
        assert_int_equal(found.length, cases[i].length);
        assert_int_equal(found.effect, cases[i].effect);
        assert_int_equal(found.operand, cases[i].operand);
    }
    const uint8_t align[INSTRUCTION_BYTES] = {0x48, 0x83, 0xe4, 0xc0};
    assert_int_equal(instruction_decode(align).effect, EFFECT_LOSE_SP);
}

static void any_bytes_decode_within_their_length(void **)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (int round = 0; round < 200000; round++) {
        uint8_t bytes[INSTRUCTION_BYTES];
        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = (uint8_t)g_rand_int(random);
        struct instruction found = instruction_decode(bytes);
        if (found.effect != EFFECT_INVALID)
            assert_in_range(found.length, 1, INSTRUCTION_BYTES);
    }
}

static void a_file_may_shrink_in_use(void **)
{
    g_autofree char *program = nullptr;
    size_t size = 0;
    int fd = memfd_create("program", MFD_CLOEXEC);
    assert_true(g_file_get_contents("/proc/self/exe", &program, &size, nullptr));
    assert_int_equal(write(fd, program, size), size);
    struct elf_file *file = elf_file_open(dup(fd));
    assert_non_null(elf_file_section(file, ".text"));
    assert_int_equal(ftruncate(fd, 0), 0);
    assert_null(elf_file_section(file, ".text"));
    elf_file_free(file);
    close(fd);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_read_as_people_write_them),
        cmocka_unit_test(a_symbol_that_doubles_at_each_step_stays_short),
        cmocka_unit_test(instructions_show_their_effect_on_the_stack),
        cmocka_unit_test(any_bytes_decode_within_their_length),
        cmocka_unit_test(a_file_may_shrink_in_use),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
