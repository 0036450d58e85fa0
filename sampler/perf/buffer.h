/* The mapped ring in which the kernel leaves a perf event's records. One thread reads it. */
#ifndef HWS_PERF_BUFFER_H
#define HWS_PERF_BUFFER_H

#include <linux/perf_event.h>

#include "hwscope/os.h"

/* All zero until it is mapped. */
typedef struct hws_perf_buffer {
    struct perf_event_mmap_page *page;
    const uint64_t *words;
    size_t word_count; /* A power of two. */
    size_t mapped_size;
    uint64_t head; /* In words, from the start. */
    uint64_t tail;
} hws_perf_buffer;

/* It holds at least that many bytes. False on failure. */
bool hws_perf_buffer_map(const hws_os *os, hws_perf_buffer *buffer, int fd, size_t least_size);
void hws_perf_buffer_unmap(const hws_os *os, hws_perf_buffer *buffer);

/* Gives the kernel back what has been passed, and sees what it has added. */
void hws_perf_buffer_refresh(hws_perf_buffer *buffer);
/* The header of the next record. False if there is none. */
bool hws_perf_buffer_peek(const hws_perf_buffer *buffer, struct perf_event_header *header);
/* A word of that record. The header is word 0. */
uint64_t hws_perf_buffer_word(const hws_perf_buffer *buffer, unsigned at);
/* All of that record. One that wraps around is put together in `scratch`, of 64 kB. */
const uint64_t *hws_perf_buffer_record(const hws_perf_buffer *buffer, uint64_t *scratch);
void hws_perf_buffer_pass(hws_perf_buffer *buffer);

#endif
