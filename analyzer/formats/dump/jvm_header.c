#include "formats/dump/jvm_header.h"

#include "base/clock.h"
#include "formats/dump/java_dump.h"
#include "formats/dump/scan.h"

/** Reads "12.34ms" or "12.34s". The JVM prints the decimal point of its locale. */
static int64_t scan_duration(const char *text)
{
    uint64_t whole = 0;
    text = scan_number(text, 10, &whole);
    double amount = (double)whole;
    if (text && (*text == '.' || *text == ',')) {
        double unit = 1;
        for (text++; g_ascii_isdigit(*text); text++) {
            unit /= 10;
            amount += unit * (*text - '0');
        }
    }
    text = scan_blanks(text);
    if (!scan_past_any(text, (const char *const[]){"ns", "ms", "s", nullptr}))
        return UNKNOWN;
    amount *= (double)(*text == 'n' ? 1 : *text == 'm' ? NS_PER_MS : NS_PER_S);
    return amount < 9e18 ? (int64_t)(amount + 0.5) : UNKNOWN;
}

static void parse_word(const char *word, struct jvm_header *header)
{
    static const char *const java_ids[] = {"#", "Id=", "id=", "t@", nullptr};
    const char *value = scan_past_any(word, java_ids);
    if (value && !header->has_java_id && scan_number(value, 10, &header->id)) {
        header->has_java_id = true;
        if (*word != '#')
            header->layout = LAYOUT_MXBEAN;
    } else if (scan_past(word, "tid=")) {
        scan_number(word + strlen("tid="), 16, &header->vm_address);
    } else if (scan_past(word, "nid=") || scan_past(word, "lwp_id=")) {
        header->tid = scan_int(strchr(word, '=') + 1);
    } else if (*word == '[' && !header->vm_address) {
        header->tid = scan_int(word + 1);
    } else if (scan_past(word, "cpu=")) {
        header->cpu_ns = scan_duration(word + strlen("cpu="));
    } else if (scan_past(word, "elapsed=")) {
        header->elapsed_ns = scan_duration(word + strlen("elapsed="));
    } else if (header->state == THREAD_UNKNOWN) {
        header->daemon |= scan_past(word, "daemon") != nullptr;
        header->is_virtual |= scan_past(word, "virtual") != nullptr;
        header->state = java_state_parse(scan_past(word, "state=") ?: word);
    }
}

static void parse_words(struct jvm_header *header)
{
    for (const char *word = header->rest; *word && *word != '"';) {
        word += strspn(word, " ,(");
        parse_word(word, header);
        word += strcspn(word, " \"");
    }
}

/** Names are printed with their quotes unescaped, so only what follows tells where one ends. */
static bool ends_name(const char *after_quote)
{
    static const char *const followers[] = {
        "#", "daemon ", "prio=", "os_prio=", "tid=", "Id=", "id=", "- Thread t@", "t@", nullptr};
    size_t gap = strspn(after_quote, " ,(");
    const char *rest = scan_past_any(after_quote + gap, followers);
    return gap > 0 && rest && (g_ascii_isxdigit(*rest) || after_quote[gap] == 'd');
}

static void identify_by_name(struct jvm_header *header)
{
    header->layout = LAYOUT_PLAIN;
    header->has_java_id = false;
    header->id = header->name_length + 1;
    for (size_t i = 0; i < header->name_length; i++)
        header->id = hash_pair(header->id, (uint8_t)header->name[i]);
}

static bool parse_quoted(const char *text, struct jvm_header *header)
{
    const char *quote = strchr(text + 1, '"');
    while (quote && !ends_name(quote + 1))
        quote = strchr(quote + 1, '"');
    if (!quote)
        return false;
    header->name = text + 1;
    header->name_length = (size_t)(quote - header->name);
    header->rest = quote + 1;
    parse_words(header);
    if (header->layout == LAYOUT_MXBEAN) {
        // A log's `user "ann" id=7` has the same shape.
        return header->state != THREAD_UNKNOWN || header->cpu_ns != UNKNOWN ||
               scan_find_any(header->rest,
                             (const char *const[]){"t@", "NEW", "TERMINATED", nullptr});
    }
    if (header->has_java_id)
        return header->vm_address || header->tid || strstr(header->rest, "prio=");
    header->id = hash_pair(header->vm_address, (uint64_t)header->tid);
    if (!header->vm_address && !header->tid)
        identify_by_name(header);
    return header->layout == LAYOUT_HOTSPOT || strstr(header->rest, "prio=");
}

bool jvm_header_parse_plain(const char *text, struct jvm_header *header)
{
    *header = (struct jvm_header){.cpu_ns = UNKNOWN, .elapsed_ns = UNKNOWN};
    const char *quote = *text == '"' ? strchr(text + 1, '"') : nullptr;
    if (!quote || (quote[1] && quote[1] != ' '))
        return false;
    header->name = text + 1;
    header->name_length = (size_t)(quote - header->name);
    header->rest = quote + 1;
    parse_words(header);
    identify_by_name(header);
    return true;
}

static const char *scan_jcmd_id(const char *text, uint64_t *id)
{
    return scan_past(scan_number(scan_past(text, "#"), 10, id), " \"");
}

static bool parse_jcmd(const char *name, struct jvm_header *header)
{
    const char *quote = strrchr(name, '"');
    if (!quote)
        return false;
    header->layout = LAYOUT_JCMD;
    header->has_java_id = true;
    header->name = name;
    header->name_length = (size_t)(quote - name);
    header->rest = quote + 1;
    parse_words(header);
    return header->state != THREAD_UNKNOWN ||
           scan_done(scan_past(header->rest, " virtual") ?: header->rest) ||
           scan_find_any(header->rest, (const char *const[]){" NEW ", " TERMINATED ", nullptr});
}

static bool parse_agent(const char *text, struct jvm_header *header)
{
    text = scan_past(text, "Thread ");
    const char *number = scan_past(text, "t@") ?: text;
    const char *state = scan_past(scan_number(number, 10, &header->id), ": (state = ");
    header->layout = LAYOUT_AGENT;
    header->name = header->rest = "";
    header->tid = number == text ? scan_int(number) : 0;
    // Its "BLOCKED" is every thread that neither runs Java nor native code.
    if (scan_past(state, "IN_"))
        header->state = THREAD_RUNNABLE;
    return state != nullptr;
}

bool jvm_header_parse(const char *text, struct jvm_header *header)
{
    *header = (struct jvm_header){.cpu_ns = UNKNOWN, .elapsed_ns = UNKNOWN};
    if (*text == '"')
        return parse_quoted(text, header);
    const char *name = scan_jcmd_id(text, &header->id);
    return name ? parse_jcmd(name, header) : parse_agent(text, header);
}

bool jvm_header_may_start(const char *text)
{
    uint64_t id = 0;
    return *text == '"' || scan_jcmd_id(text, &id);
}

const char *jvm_header_find(const char *line)
{
    struct jvm_header header;
    const char *quote = strchr(line, '"');
    if (!quote || (quote - line > 3 && scan_past(quote - 3, "by ")))
        return nullptr; // or it is a lock's owner
    const char *hash = memrchr(line, '#', (size_t)(quote - line));
    if (hash && jvm_header_parse(hash, &header))
        return hash;
    return jvm_header_parse(quote, &header) ? quote : nullptr;
}
