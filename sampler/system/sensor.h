/* A sensor is one family of files in /proc or /sys, with a stream of its own. Opening it is also how the
 * catalog learns what it has: a counter is available if the opened sensor has a column for it that answers.
 */
#ifndef HWS_SYSTEM_SENSOR_H
#define HWS_SYSTEM_SENSOR_H

#include "core/plausible.h"
#include "core/sampling/throttling.h"
#include "core/source.h"
#include "os/files.h"

#define HWS_MS INT64_C(1000000)
/* Percentages are stored in hundredths. */
#define HWS_PERCENT_SCALE 0.01
#define HWS_WHOLE INT64_C(10000)

enum { HWS_PART_SIZE = 48 };

/* One column. `counter` is a literal. */
typedef struct hws_channel {
    const char *counter;
    char part[HWS_PART_SIZE];
    double scale;
    int fd;        /* Its own file, or -1. */
    int64_t kept;  /* The sensor's to use, as for the reading before. */
    double factor; /* The unit that its file has shown: see hws_plausible(). */
    bool answers;  /* See `tries_a_reading`. */
} hws_channel;

/* An open sensor. */
typedef struct hws_panel {
    const hws_request *request;
    hws_output *output; /* NULL when it is opened only to see what it has. */
    void *self;         /* The sensor's own state, zeroed. */
    hws_channel *channels;
    uint32_t width;
    int *files; /* All that hws_panel_open_file() gave. */
    size_t file_count;
    int system_error; /* Why a file could not be opened; EACCES outranks others. */
    int read_error;   /* Why an open file gave no value: an errno, or ERANGE for an implausible one. */
    char reason[96];  /* Room to say so. */
    int64_t period_ns;
} hws_panel;

typedef struct hws_sensor {
    const char *name; /* Its row among the device's sources, which goes by its first counter. Or NULL. */
    const hws_counter *counters; /* Ended by a NULL name. */
    const char *missing;         /* Why a counter that has no column cannot be had. */
    const char *remedy;
    size_t size;
    int64_t period_ns;   /* 0 follows the interval, down to 100 ms. */
    int64_t shortest_ns; /* Its files count in steps so coarse that a shorter row would mislead. */
    /* Opening ends with a read() that has no output. A counter is then available only if that gave one of its
     * columns a value, or set `answers` itself. */
    bool tries_a_reading;

    void (*open)(hws_panel *panel);
    /* Sets the values that it has; the others stay "not measured". The first call only sets the baseline, and
     * its interval is empty. */
    void (*read)(hws_panel *panel, const hws_interval *interval, int64_t *values);
    /* These two may be NULL. */
    void (*state_conditions)(hws_panel *panel);
    void (*close)(hws_panel *panel);
} hws_sensor;

extern const hws_sensor hws_utilisation_sensor;
extern const hws_sensor hws_memory_sensor;
extern const hws_sensor hws_clocks_sensor;
extern const hws_sensor hws_bus_sensor;
extern const hws_sensor hws_pressure_sensor;
extern const hws_sensor hws_thermal_sensor;
extern const hws_sensor hws_power_sensor;
extern const hws_sensor hws_npu_sensor;
extern const hws_sensor hws_waits_sensor;
extern const hws_sensor hws_disks_sensor;
extern const hws_sensor hws_network_sensor;

/* Close the panel whether or not this succeeds. */
hws_status hws_panel_open(hws_panel *panel, const hws_sensor *sensor, hws_error *error);
void hws_panel_close(hws_panel *panel, const hws_sensor *sensor);
bool hws_panel_has(const hws_panel *panel, const char *counter);

/* Opens FOLDER/NAME until the panel closes. Negative on failure. */
int hws_panel_open_file(hws_panel *panel, const char *folder, const char *name);
/* The same for the first of `names`, which end with NULL, that holds a number other than 0. Failing that, for
 * the first that opens. */
int hws_panel_open_best(hws_panel *panel, const char *folder, const char *const *names);
/* Adds a column and gives its index. `part`, which may be NULL, is made safe and unique. If memory runs out,
 * the open fails afterwards. */
uint32_t hws_panel_add(hws_panel *panel, const char *counter, const char *part, double scale, int fd);
/* Calls `visit` for each entry of the folder whose name begins with `prefix`, with numbers in order. */
void hws_panel_visit(hws_panel *panel, const char *folder, const char *prefix,
                     void (*visit)(hws_panel *panel, const char *path, void *arg), void *arg);

/* The number in an open file, or HWS_NOT_MEASURED. */
int64_t hws_panel_read(hws_panel *panel, int fd);
/* hws_plausible(), and a refusal becomes the panel's `read_error`. */
int64_t hws_panel_believe(hws_panel *panel, hws_quantity quantity, int64_t raw, double *factor);
/* The start of an open file, which is empty if it cannot be read. */
void hws_panel_read_text(hws_panel *panel, int fd, char *text, size_t size);
/* These do nothing while the panel has no output. */
void hws_panel_note(const hws_panel *panel, const char *cause, const char *remedy);
void hws_panel_throttling(const hws_panel *panel, hws_throttling_sign sign, bool shows, int64_t time_ns);
/* part / whole in hundredths of a percent, or HWS_NOT_MEASURED. */
int64_t hws_share(int64_t part, int64_t whole);
/* Whether the text holds one of the words, which end with NULL, in any letter case. */
bool hws_mentions(const char *text, const char *const *words);

#endif
