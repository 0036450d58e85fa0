/* The files of /proc, which --sysroot can take from anywhere. */
#include <stdlib.h>
#include <string.h>

#include "core/lines.h"
#include "core/topology/files.h"
#include "proc/text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    hws_parse_cpuinfo(text, (hws_cpu_traits[HWS_MAX_CPUS]){{0}}, &(hws_cpuinfo){0});
    hws_parse_kilobytes(text, "MemTotal");
    hws_process_stat stat;
    if (hws_parse_process_stat(text, &stat) && (stat.cpu_ns < 0 || stat.reaped_ns < 0 || stat.parent < 0))
        abort();
    hws_cpu_times times;
    for (const char *line = text; *line != '\0'; line = hws_next_line(line))
        if (hws_parse_cpu_times(line, &times) && (times.cpu < 0 || times.busy < 0 || times.idle < 0))
            abort();
    free(text);
    return 0;
}
