#include "perf/buffer.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

bool hws_perf_buffer_map(const hws_os *os, hws_perf_buffer *buffer, int fd, size_t least_size)
{
    size_t page_size = (size_t)sysconf(_SC_PAGESIZE);
    size_t size = page_size;
    while (size < least_size)
        size *= 2;
    void *address;
    if (os->mmap(os, page_size + size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0, &address) != 0)
        return false;
    *buffer = (hws_perf_buffer){.page = address,
                                .words = (const uint64_t *)address + page_size / sizeof(uint64_t),
                                .word_count = size / sizeof(uint64_t),
                                .mapped_size = page_size + size};
    return true;
}

void hws_perf_buffer_unmap(const hws_os *os, hws_perf_buffer *buffer)
{
    if (buffer->page != NULL)
        os->munmap(os, buffer->page, buffer->mapped_size);
    *buffer = (hws_perf_buffer){0};
}

void hws_perf_buffer_refresh(hws_perf_buffer *buffer)
{
    __atomic_store_n(&buffer->page->data_tail, buffer->tail * sizeof(uint64_t), __ATOMIC_RELEASE);
    /* A 32-bit kernel's head wraps at 2^32 bytes. */
    uint32_t head = (uint32_t)__atomic_load_n(&buffer->page->data_head, __ATOMIC_ACQUIRE);
    buffer->head = buffer->tail + (uint32_t)(head - buffer->tail * sizeof(uint64_t)) / sizeof(uint64_t);
}

uint64_t hws_perf_buffer_word(const hws_perf_buffer *buffer, unsigned at)
{
    return buffer->words[(buffer->tail + at) & (buffer->word_count - 1)];
}

bool hws_perf_buffer_peek(const hws_perf_buffer *buffer, struct perf_event_header *header)
{
    if (buffer->tail >= buffer->head)
        return false;
    uint64_t first = hws_perf_buffer_word(buffer, 0);
    memcpy(header, &first, sizeof *header);
    return true;
}

const uint64_t *hws_perf_buffer_record(const hws_perf_buffer *buffer, uint64_t *scratch)
{
    struct perf_event_header header = {0};
    hws_perf_buffer_peek(buffer, &header);
    size_t first = (size_t)(buffer->tail & (buffer->word_count - 1));
    size_t size_before_end = (buffer->word_count - first) * sizeof(uint64_t);
    if (header.size <= size_before_end)
        return buffer->words + first;
    memcpy(scratch, buffer->words + first, size_before_end);
    memcpy((char *)scratch + size_before_end, buffer->words, header.size - size_before_end);
    return scratch;
}

void hws_perf_buffer_pass(hws_perf_buffer *buffer)
{
    struct perf_event_header header;
    if (hws_perf_buffer_peek(buffer, &header))
        buffer->tail += header.size / sizeof(uint64_t);
}
