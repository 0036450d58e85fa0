/* What the HTTP server refuses. docs/api.md states the same figures. */
#ifndef HTTP_BOUNDS_H
#define HTTP_BOUNDS_H

/* civetweb gives each connection a thread for as long as it is open, a WebSocket included. */
#define HTTP_WORKERS 64
#define HTTP_MAX_LIVE_CLIENTS 32
/* Live clients and connections kept alive, together. The other workers are there for whoever comes next. */
#define HTTP_MAX_KEPT_ALIVE 48

/* When every worker is taken, a connection has this long to send a request that is let in. */
#define HTTP_STRANGER_MS 500

#define HTTP_MAX_HEADER_BYTES 65536 /* With the request line. */
#define HTTP_MAX_JSON_BYTES (128 << 10)

/* A live client is dropped when it is behind by both of these. One big message alone is no sign of a stall.
 */
#define HTTP_MAX_LIVE_BACKLOG_BYTES (1 << 20)
#define HTTP_MAX_LIVE_BACKLOG_S 2

/* For a request's headers to arrive, for a read or a write to make progress, and for an idle connection. */
#define HTTP_TIMEOUT_MS 10000

#endif
