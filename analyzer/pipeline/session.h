/* One source, taken sample by sample through analysis and the rules. */
#pragma once

#include "model/verdict.h"

/** All of it outlives the session. */
struct session_setup {
    const struct rulebook *book;
    struct plan plan;    /* without plan.diagnose, threads are only grouped into pools */
    const char *sysroot; /* or nullptr */
    char *const *pools;  /* globs of the pools to judge and show; nullptr for all */
    int64_t horizon_ns;  /* how far rates and trends look back */
    bool keep_trends;    /* for verdict.trends */
    bool skims;          /* it may pass over those samples of a recording that change no finding */
    /** Told of long work, with the share that is done or a negative number. May be nullptr. */
    void (*progress)(const char *what, double share);
};

/**
 * @sources is one pid, or files, and ends with nullptr. One thread at a time may use a session, but
 * any may read its diagnoses and verdicts meanwhile. They must end before it does.
 */
struct session *session_open(char *const *sources, const struct session_setup *setup,
                             GError **error);
void session_free(struct session *session);
typedef struct session Session;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_free)

enum source_kind session_kind(const struct session *session);

/** A measure of what it has come to hold, which only grows. */
size_t session_names_count(const struct session *session);

/**
 * Takes a sample, without waiting. Sets @diagnosis, which the session holds until the next call, or
 * nullptr after a file's last sample. ERROR_GONE says that a live process has exited.
 */
bool session_next(struct session *session, struct diagnosis **diagnosis, GError **error);

/**
 * The verdict so far, which the caller frees; there must have been a sample. A finding that has not
 * yet held for as long as its rule asks counts only if @last, when no more samples will come.
 */
struct verdict *session_verdict(struct session *session, bool last);

/** Whether a source is taken as a pid, and not as a file. */
bool session_names_a_pid(const char *source);
