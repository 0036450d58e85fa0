/* The file is "SIMPLEPERF", a version of 16 bits, and records that each follow a length of 32 bits, up to a
 * length of 0. The files and threads that samples refer to come after the samples. */
#include "android/stacks/report.h"

#include <stdlib.h>
#include <string.h>

#include "core/array.h"

#define MAGIC "SIMPLEPERF\1"

/* The fields' numbers, by message. */
enum { RECORD_SAMPLE = 1, RECORD_LOST, RECORD_FILE, RECORD_THREAD };
enum { SAMPLE_TIME = 1, SAMPLE_THREAD, SAMPLE_FRAME, SAMPLE_WEIGHT };
enum { FRAME_ADDRESS = 1, FRAME_FILE, FRAME_SYMBOL };
enum { FILE_ID = 1, FILE_PATH, FILE_SYMBOL, LOST_COUNT = 2 };
enum { THREAD_ID = 1, THREAD_PROCESS, THREAD_NAME };

enum { LONGEST_TEXT = 1024, MOST_FRAMES = 511, OUTER_FRAMES = 3, ROLE_CUT_SHORT = 2 };

typedef struct {
    size_t first; /* Among the texts: its path, and then its symbols. */
    size_t symbol_count;
} file;

typedef struct {
    int tid;
    int pid;
} thread;

typedef struct {
    const hws_report_visitor *visitor;
    char **texts;
    size_t text_count;
    file *files;
    size_t file_count;
    thread *threads;
    size_t thread_count;
} report;

static bool take_record(hws_proto *rest, hws_proto_field *out, bool *is_end)
{
    uint32_t size;
    if (rest->end - rest->at < (ptrdiff_t)sizeof size)
        return false;
    memcpy(&size, rest->at, sizeof size);
    rest->at += sizeof size;
    *is_end = size == 0;
    if (size > (size_t)(rest->end - rest->at))
        return false;
    hws_proto record = {rest->at, rest->at + size};
    rest->at += size;
    return hws_proto_take(&record, out);
}

static bool keep_text(report *r, hws_proto content)
{
    char text[LONGEST_TEXT];
    hws_proto_copy_text(content, text, sizeof text);
    if (!HWS_GROW(r->texts, r->text_count) || (r->texts[r->text_count] = strdup(text)) == NULL)
        return false;
    r->text_count++;
    return true;
}

/* Files are numbered in order. */
static void read_file(report *r, hws_proto message)
{
    file found = {r->text_count};
    if (hws_proto_number(message, FILE_ID) != (int64_t)r->file_count || !HWS_GROW(r->files, r->file_count) ||
        !keep_text(r, hws_proto_part(message, FILE_PATH)))
        return;
    for (hws_proto_field field;
         hws_proto_take(&message, &field) && (field.id != FILE_SYMBOL || keep_text(r, field.content));)
        found.symbol_count += field.id == FILE_SYMBOL;
    r->files[r->file_count++] = found;
}

static int id_of(hws_proto message, uint64_t field)
{
    int64_t id = hws_proto_number(message, field);
    return id > 0 && id <= INT32_MAX ? (int)id : 0;
}

static void read_thread(report *r, hws_proto message)
{
    char name[64];
    hws_proto_copy_text(hws_proto_part(message, THREAD_NAME), name, sizeof name);
    if (HWS_GROW(r->threads, r->thread_count))
        r->threads[r->thread_count++] = (thread){id_of(message, THREAD_ID), id_of(message, THREAD_PROCESS)};
    r->visitor->thread(r->visitor->self, id_of(message, THREAD_ID), name);
}

static hws_named_frame read_frame(const report *r, hws_proto message)
{
    uint64_t file_id = (uint64_t)hws_proto_number(message, FRAME_FILE);
    uint64_t symbol = (uint64_t)hws_proto_number(message, FRAME_SYMBOL);
    hws_named_frame frame = {"", "[unknown]", "", (uint64_t)hws_proto_number(message, FRAME_ADDRESS)};
    if (file_id >= r->file_count)
        return frame;
    const file *in = &r->files[file_id];
    frame.module = r->texts[in->first];
    if (symbol < in->symbol_count) {
        frame.name = r->texts[in->first + 1 + symbol];
        frame.address = 0; /* Or each of its instructions would be another function. */
    }
    return frame;
}

/* simpleperf does not say whether it reached the root. Every thread of an app begins in one of these. */
static bool reaches_root(const hws_named_frame *frames, size_t count)
{
    for (size_t at = 0; at < count && at < OUTER_FRAMES; at++)
        if (strcmp(frames[at].name, "__libc_init") == 0 || strcmp(frames[at].name, "__start_thread") == 0)
            return true;
    return false;
}

static void read_sample(const report *r, hws_proto message)
{
    hws_named_frame frames[MOST_FRAMES + 1];
    hws_named_frame *const end = frames + MOST_FRAMES + 1;
    hws_named_frame *root = end;
    hws_stack_sample sample = {HWS_STACK_CPU, .start_ns = hws_proto_number(message, SAMPLE_TIME),
                               .weight = hws_proto_number(message, SAMPLE_WEIGHT),
                               .tid = id_of(message, SAMPLE_THREAD)};
    for (hws_proto_field field; root > frames + 1 && hws_proto_take(&message, &field);)
        if (field.id == SAMPLE_FRAME)
            *--root = read_frame(r, field.content);
    if (!reaches_root(root, (size_t)(end - root)))
        *--root = (hws_named_frame){"[cut short]", "", "", .role = ROLE_CUT_SHORT};
    for (size_t at = 0; at < r->thread_count; at++)
        sample.pid = r->threads[at].tid == sample.tid ? r->threads[at].pid : sample.pid;
    sample.end_ns = sample.start_ns;
    sample.frames = root;
    sample.frame_count = (size_t)(end - root);
    if (sample.start_ns > 0 && sample.weight > 0 && sample.weight <= UINT32_MAX)
        r->visitor->sample(r->visitor->self, &sample);
}

bool hws_read_stack_report(const uint8_t *bytes, size_t size, const hws_report_visitor *visitor)
{
    if (size < sizeof MAGIC || memcmp(bytes, MAGIC, sizeof MAGIC) != 0)
        return false;
    const hws_proto records = {bytes + sizeof MAGIC, bytes + size};
    hws_proto_field record;
    bool is_whole = false;
    for (hws_proto rest = records; take_record(&rest, &record, &is_whole);)
        continue;
    if (!is_whole)
        return false;
    report r = {visitor};
    for (hws_proto rest = records; take_record(&rest, &record, &is_whole);)
        if (record.id == RECORD_FILE)
            read_file(&r, record.content);
        else if (record.id == RECORD_THREAD)
            read_thread(&r, record.content);
        else if (record.id == RECORD_LOST)
            visitor->lost(visitor->self, id_of(record.content, LOST_COUNT));
    for (hws_proto rest = records; take_record(&rest, &record, &is_whole);)
        if (record.id == RECORD_SAMPLE)
            read_sample(&r, record.content);
    for (size_t at = 0; at < r.text_count; at++)
        free(r.texts[at]);
    free(r.texts);
    free(r.files);
    free(r.threads);
    return true;
}
