/*
 * screen_timer STEP... -- COMMAND...: runs a command on an 80x24 terminal, and prints a line for
 * each step:
 *   await=TEXT  the milliseconds from the start until TEXT has been written
 *   keys=KEYS   the milliseconds until the median key and the slowest are answered, and the
 *               position of that one; each of the keys must change the screen
 *   type=KEYS   nothing; it types them
 *   idle=N      the percentage of a core used over N seconds, and the peak resident megabytes
 */
#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    ROUNDS = 9,
    MOST_KEYS = 64,
    QUIET_MS = 20,
    PATIENCE_MS = 120000,
};

static int terminal;
static pid_t child;
static char written[1 << 16];

static double clock_ms(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void give_up(const char *why)
{
    fprintf(stderr, "screen_timer: %s\n", why);
    kill(child, SIGKILL);
    exit(1);
}

/* Keeps the end of the output before, since a text may come in two parts. */
static bool take_output(int timeout_ms)
{
    enum {
        KEPT = 256
    };
    struct pollfd output = {.fd = terminal, .events = POLLIN};
    if (poll(&output, 1, timeout_ms) <= 0)
        return false;
    size_t length = strlen(written);
    size_t kept = length < KEPT ? length : KEPT;
    memmove(written, written + length - kept, kept);
    ssize_t count = read(terminal, written + kept, sizeof written - kept - 1);
    if (count <= 0)
        give_up("the command has ended");
    written[kept + (size_t)count] = '\0';
    return true;
}

static void await(const char *text, double began_ms)
{
    while (!strstr(written, text))
        if (!take_output(PATIENCE_MS) || clock_ms(CLOCK_MONOTONIC) - began_ms > PATIENCE_MS)
            give_up("the text did not come");
    printf("%.1f\n", clock_ms(CLOCK_MONOTONIC) - began_ms);
}

static void type(const char *keys, size_t count)
{
    if (write(terminal, keys, count) != (ssize_t)count)
        give_up("cannot type");
}

static int ascending(const void *left, const void *right)
{
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

static double median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, ascending);
    return values[count / 2];
}

/* Each key counts with its median over the rounds, so the longest is the slowest key's. */
static void time_keys(const char *keys)
{
    double times[MOST_KEYS][ROUNDS];
    double medians[MOST_KEYS];
    size_t count = strnlen(keys, MOST_KEYS);
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < count; i++) {
            while (take_output(QUIET_MS))
                continue;
            double began_ms = clock_ms(CLOCK_MONOTONIC);
            type(keys + i, 1);
            if (!take_output(PATIENCE_MS))
                give_up("a key got no answer");
            times[i][round] = clock_ms(CLOCK_MONOTONIC) - began_ms;
        }
    }
    size_t slowest = 0;
    for (size_t i = 0; i < count; i++) {
        medians[i] = median(times[i], ROUNDS);
        slowest = medians[i] > medians[slowest] ? i : slowest;
    }
    double longest = count ? medians[slowest] : 0;
    printf("%.1f %.1f %zu\n", count ? median(medians, count) : 0, longest, slowest + 1);
}

static long peak_kb(void)
{
    char line[256];
    snprintf(line, sizeof line, "/proc/%d/status", child);
    FILE *status = fopen(line, "r");
    while (status && fgets(line, sizeof line, status) && strncmp(line, "VmHWM:", 6) != 0)
        continue;
    if (status)
        fclose(status);
    return strtol(line + 6, nullptr, 10);
}

static void idle(double seconds)
{
    clockid_t cpu;
    if (clock_getcpuclockid(child, &cpu) != 0)
        give_up("cannot read the command's CPU time");
    double began_ms = clock_ms(CLOCK_MONOTONIC);
    double cpu_ms = clock_ms(cpu);
    while (clock_ms(CLOCK_MONOTONIC) - began_ms < seconds * 1e3)
        take_output(QUIET_MS);
    printf("%.2f %ld\n", 100 * (clock_ms(cpu) - cpu_ms) / (clock_ms(CLOCK_MONOTONIC) - began_ms),
           peak_kb() / 1024);
}

int main(int argc, char **argv)
{
    int steps = 1;
    while (steps < argc && strcmp(argv[steps], "--") != 0)
        steps++;
    if (steps + 1 >= argc) {
        fputs("usage: screen_timer STEP... -- COMMAND...\n", stderr);
        return 2;
    }
    double began_ms = clock_ms(CLOCK_MONOTONIC);
    child = forkpty(&terminal, nullptr, nullptr, &(struct winsize){.ws_row = 24, .ws_col = 80});
    if (child == 0) {
        setenv("TERM", "xterm-256color", 1);
        execvp(argv[steps + 1], argv + steps + 1);
    }
    if (child <= 0)
        return 127;
    for (char **step = argv + 1; step < argv + steps; step++) {
        const char *argument = strchr(*step, '=') ? strchr(*step, '=') + 1 : "";
        if (strncmp(*step, "await=", 6) == 0)
            await(argument, began_ms);
        else if (strncmp(*step, "keys=", 5) == 0)
            time_keys(argument);
        else if (strncmp(*step, "type=", 5) == 0)
            type(argument, strlen(argument));
        else
            idle(strtod(argument, nullptr));
    }
    kill(child, SIGKILL);
    return waitpid(child, nullptr, 0) < 0;
}
