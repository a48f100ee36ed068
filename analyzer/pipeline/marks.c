#include "pipeline/marks.h"

uint32_t mark_of(const struct diagnosis *diagnosis, const struct session_setup *setup)
{
    uint64_t sum = hash_pair(setup->book->digest, (uint64_t)setup->horizon_ns);
    FOR_EACH (const struct finding, finding, diagnosis->findings) {
        uint64_t hash =
            hash_pair(g_str_hash(finding->rule->id), g_str_hash(finding->subject->name ?: ""));
        if (!finding->provisional)
            sum += hash_mix(hash_mix(hash, finding->severity), finding->confidence);
    }
    return (uint32_t)sum | 1;
}

int64_t marks_lead_ns(const struct session_setup *setup)
{
    int64_t longest_ns = 0;
    FOR_EACH (const struct rule, rule, setup->book->rules)
        FOR_EACH (const struct rule_case, each, rule->cases)
            longest_ns = MAX(longest_ns, MAX(each->for_ns, each->confirm_ns));
    return longest_ns + setup->horizon_ns;
}
