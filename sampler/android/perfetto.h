/* A trace by Android's own tracing service, which shares each source among all who ask for it. It comes
 * through a pipe as it is made, up to a second late. If hwscope is killed, it ends at its next write. */
#ifndef HWS_ANDROID_PERFETTO_H
#define HWS_ANDROID_PERFETTO_H

#include "android/protobuf.h"
#include "android/tools.h"

/* `source` is the text inside a data source's `config {}`. A name in it that this version of Android does not
 * know fails the whole. The tool's `os` stays NULL if it cannot be run. */
void hws_perfetto_start(hws_tool *tool, const hws_os *os, int buffer_kb, const char *source);

/* Visits each TracePacket that has come. With `is_last` it ends the trace and waits for the rest. Closes the
 * tool once the trace has ended. */
typedef void (*hws_packet_visitor)(void *arg, hws_proto packet);
void hws_perfetto_read(hws_tool *tool, bool is_last, hws_packet_visitor visit, void *arg);

#endif
