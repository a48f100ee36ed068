/* The commands, each in a file of its own, and what they share. */
#pragma once

#include "cli/options.h"
#include "pipeline/session.h"

int command_top(const struct options *options, GError **error);
int command_check(const struct options *options, GError **error);
int command_stacks(const struct options *options, GError **error);
int command_record(const struct options *options, GError **error);
int command_size(const struct options *options, GError **error);
int command_watch(const struct options *options, GError **error);
int command_ps(const struct options *options, GError **error);
int command_rules(const struct options *options, GError **error);

/** The rulebook and the setup that @options ask for. */
struct setup {
    struct rulebook *book;
    struct session_setup session;
};

/** Without @diagnose, sessions only read stacks. */
struct setup *setup_new(const struct options *options, bool diagnose, GError **error);
void setup_free(struct setup *setup);
typedef struct setup Setup;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Setup, setup_free)
