#include "versus/versus.h"

#include <fcntl.h>
#include <unistd.h>

#include "compare/statistic.h"
#include "stat/progress.h"
#include "stat/spawn.h"
#include "support/array.h"
#include "support/clock.h"
#include "support/signals.h"

/* After how many pairs the answer is looked at. Each look has an equal share of the false-alarm rate, and the
 * last one that the time limit allows takes the place of the next. */
static const int64_t looks[] = {6, 10, 16, 26, 40, 64, 100, COMPARE_MAX_RUNS};

enum { LOOKS = sizeof looks / sizeof *looks, LEAST_PAIRS = 4 };

/* With no rule, a change that must be smaller than this is as good as none. */
#define NEGLIGIBLE_PERCENT 2.0

typedef struct {
    char *line;
    char **words;
    char name[MAX_NAME_LENGTH + 8];
} contestant;

typedef struct {
    contest *rules;
    const settings *wanted;
    contestant sides[SIDES];
    progress_line progress;
    int64_t pairs;
    int own_fds[2]; /* Standard input and output, while the commands have /dev/null for them. */
} match;

static volatile sig_atomic_t is_interrupted;

static void note_interrupt(int signal)
{
    is_interrupted = true;
}

/* During a run, that takes the signal itself. */
static void catch_interrupts(void)
{
    sigset_t signals = stop_signals();
    for (int number = 1; number <= SIGTERM; number++)
        if (sigismember(&signals, number))
            signal(number, note_interrupt);
}

static bool add_word(char ***words, size_t *count, const char *word)
{
    if (!ARRAY_GROW(*words, *count))
        return false;
    (*words)[(*count)++] = (char *)word;
    return true;
}

static bool split_words(contestant *side, const char *line, bool needs_shell)
{
    size_t count = 0;
    bool complete = (side->line = strdup(line)) != NULL;
    if (needs_shell)
        complete = complete && add_word(&side->words, &count, "sh") && add_word(&side->words, &count, "-c") &&
                   add_word(&side->words, &count, side->line);
    for (char *rest = side->line, *word; complete && !needs_shell && (word = strsep(&rest, " \t")) != NULL;)
        complete = *word == '\0' || add_word(&side->words, &count, word);
    return complete && add_word(&side->words, &count, NULL);
}

/* A shell would add its own time, so both commands get one only if either needs it. */
static bool needs_shell(const char *line)
{
    static const char *const own_words[] = {"exit", "exec", "cd", ":", ".", "eval", "command", "ulimit"};
    line += strspn(line, " \t");
    size_t length = strcspn(line, " \t");
    for (size_t at = 0; at < sizeof own_words / sizeof *own_words; at++)
        if (strlen(own_words[at]) == length && strncmp(own_words[at], line, length) == 0)
            return true;
    return strpbrk(line, "|&;<>()$`\\\"'*?[]{}#~!\n") != NULL || memchr(line, '=', length) != NULL;
}

static bool read_commands(match *self, problem *why)
{
    const char *const *lines = self->rules->lines;
    for (side_id side = BASE; side < SIDES; side++) {
        if (lines[side][strspn(lines[side], " \t\r\n")] == '\0')
            return refuse(why, PROBLEM_INVALID,
                          "give each in quotes, as in `hwscope versus './old' './new --fast'`",
                          "a command is empty");
        if (!split_words(&self->sides[side], lines[side],
                         needs_shell(lines[BASE]) || needs_shell(lines[NEW])))
            return refuse_memory(why);
        snprintf(self->sides[side].name, sizeof self->sides[side].name, "%s-%s", self->rules->name,
                 side == BASE ? "base" : "new");
    }
    return true;
}

/* A rule that cannot be read is refused before anything runs. A statistic's name that is no counter's may be
 * a span's. */
static bool add_counters(const contest *self, settings *wanted, problem *why)
{
    if (!settings_add_counters(wanted, wanted->counters == NULL ? "overview" : "wall.time", why))
        return false;
    for (size_t at = 0; at < COMPARE_MAX_RULES && self->query.rules[at] != NULL; at++) {
        rule parsed;
        statistic asked;
        if (!rule_parse(self->query.rules[at], &parsed, why))
            return false;
        bool is_statistic = statistic_parse(parsed.series, &asked);
        if (is_statistic && (asked.is_of_spans || strchr(asked.of, '.') == NULL))
            continue;
        if (!settings_add_counters(wanted, is_statistic ? asked.of : parsed.series, why))
            return false;
    }
    return true;
}

/* As in hyperfine: printing to a terminal would be part of what is timed. */
static void silence_commands(match *self)
{
    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    for (int fd = STDIN_FILENO; fd <= STDOUT_FILENO; fd++) {
        self->own_fds[fd] = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        dup2(nothing, fd);
    }
    close(nothing);
}

static void restore_own_files(match *self)
{
    for (int fd = STDIN_FILENO; fd <= STDOUT_FILENO; fd++) {
        dup2(self->own_fds[fd], fd);
        close(self->own_fds[fd]);
    }
}

static bool run_side(match *self, side_id side, bool counts, int64_t *id, problem *why)
{
    const contest *rules = self->rules;
    run_plan plan = {.host = rules->host,
                     .wanted = self->wanted,
                     .command = self->sides[side].words,
                     .sessions = counts ? rules->sessions : NULL,
                     .name = self->sides[side].name};
    run_result result;
    if (!run_helper_line(rules->habits.prepare, "--prepare", why))
        return false;
    if (!run_measurement(&plan, &result, why)) {
        why->code = result.exit_code != 0 ? PROBLEM_CANNOT_MEASURE : why->code;
        return false;
    }
    *id = result.session_id;
    is_interrupted |= result.interrupted;
    bool failed = result.exit_code != 0 && !rules->habits.ignores_failure;
    if (counts && (failed || result.interrupted))
        set_session_aside(&plan, &result);
    return !failed ||
           refuse(why, PROBLEM_CANNOT_MEASURE, "add --ignore-failure if that is expected", "%.200s %s",
                  rules->lines[side], word_failure(result.exit_code, result.signal).text);
}

/* Base first and new first by turns, so that a steady drift favours neither. */
static bool run_pair(match *self, int64_t number, bool counts, problem *why)
{
    char what[64];
    int64_t all = counts ? self->rules->pairs : self->rules->habits.warmups;
    snprintf(what, sizeof what, all > 0 ? "%s %lld of %lld" : "%s %lld", counts ? "Pair" : "Warm-up pair",
             (long long)number + 1, (long long)all);
    progress_show(&self->progress, what, counts ? number : 0, all);
    int64_t ids[SIDES] = {0};
    for (int64_t turn = 0; turn < SIDES && !is_interrupted; turn++) {
        side_id side = (number + turn) % 2 == 0 ? BASE : NEW;
        if (!run_side(self, side, counts, &ids[side], why))
            return false;
    }
    for (side_id side = BASE; counts && !is_interrupted && side < SIDES; side++)
        text_printf(&self->rules->ids[side], "%lld,", (long long)ids[side]);
    self->pairs += counts && !is_interrupted;
    return true;
}

static struct comparison *judge(contest *rules, problem *why)
{
    compare_query *query = &rules->query;
    query->base = text_string(&rules->ids[BASE]);
    query->new = text_string(&rules->ids[NEW]);
    memcpy(query->labels, rules->lines, sizeof query->labels);
    query->paired = true;
    query->leading = "wall.time";
    query->looks = rules->pairs > 0 ? 1 : LOOKS;
    query->ignores_exit_codes = rules->habits.ignores_failure;
    return compare_runs(rules->sessions, query, why);
}

static bool is_clear(const struct comparison *found)
{
    for (size_t at = 0; found->result != GATE_FAIL && at < found->judgement_count; at++)
        if (found->judgements[at].is_undecided)
            return false;
    const compared_series *time = run_table_find(&found->parts[0].series, "wall.time");
    if (found->rule_count > 0 || time == NULL || time->found.verdict != VERDICT_NO_CLEAR_CHANGE)
        return true;
    return change_percent(&time->found, fmax(time->found.high, -time->found.low)) < NEGLIGIBLE_PERCENT;
}

static struct comparison *play(match *self, problem *why)
{
    contest *rules = self->rules;
    for (int64_t number = 0; number < rules->habits.warmups && !is_interrupted; number++)
        if (!run_pair(self, number, false, why))
            return NULL;
    int64_t deadline_ns = clock_ns(CLOCK_MONOTONIC) + rules->time_limit_ns;
    for (size_t look = 0;;) {
        if (!run_pair(self, self->pairs, true, why) || (is_interrupted && self->pairs == 0))
            return NULL;
        bool is_late =
            self->pairs >= LEAST_PAIRS && self->pairs % 2 == 0 && clock_ns(CLOCK_MONOTONIC) >= deadline_ns;
        if (is_interrupted || (rules->pairs > 0 ? self->pairs == rules->pairs : is_late))
            return judge(rules, why);
        if (rules->pairs > 0 || self->pairs < looks[look])
            continue;
        struct comparison *found = judge(rules, why);
        if (found == NULL || is_clear(found) || ++look == LOOKS)
            return found;
        comparison_free(found);
    }
}

struct comparison *run_contest(contest *self, settings *wanted, problem *why)
{
    match playing = {.rules = self, .wanted = wanted, .progress = progress_begin()};
    struct comparison *found = NULL;
    if (read_commands(&playing, why) && add_counters(self, wanted, why)) {
        catch_interrupts();
        silence_commands(&playing);
        found = play(&playing, why);
        progress_clear(&playing.progress);
        run_helper_line(self->habits.cleanup, "--cleanup", why->code == PROBLEM_NONE ? why : &(problem){0});
        restore_own_files(&playing);
    }
    if (is_interrupted && why->code == PROBLEM_NONE)
        problem_set(why, PROBLEM_FAILED, NULL, "interrupted after %lld pairs", (long long)playing.pairs);
    for (side_id side = BASE; side < SIDES; side++) {
        free(playing.sides[side].line);
        free(playing.sides[side].words);
    }
    return found;
}
