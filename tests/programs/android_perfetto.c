/* A stand-in for perfetto with the source android.power. It follows perfetto_cmd.cc and
 * android_power_data_source.cc. Its rails draw 0.5 W and 2 W. */
#include "android_scene.h"

typedef struct {
    uint8_t bytes[512];
    size_t size;
} message;

static void add_varint(message *m, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        m->bytes[m->size++] = (uint8_t)(value | 0x80);
    m->bytes[m->size++] = (uint8_t)value;
}

static void add_number(message *m, uint64_t field, int64_t value)
{
    add_varint(m, field << 3);
    add_varint(m, (uint64_t)value);
}

/* Like the real one, it pads every length to four bytes. */
static void add_bytes(message *m, uint64_t field, const void *bytes, size_t size)
{
    add_varint(m, field << 3 | 2);
    for (int at = 0; at < 4; at++)
        m->bytes[m->size++] = (uint8_t)((size >> 7 * at & 0x7f) | (at < 3 ? 0x80 : 0));
    memcpy(m->bytes + m->size, bytes, size);
    m->size += size;
}

static void write_packet(uint64_t field, const message *content)
{
    message packet = {0};
    message trace = {0};
    add_number(&packet, 8, clock_ns(CLOCK_BOOTTIME));
    add_bytes(&packet, field, content->bytes, content->size);
    add_number(&packet, 10, 2);
    add_bytes(&trace, 1, packet.bytes, packet.size);
    fwrite(trace.bytes, 1, trace.size, stdout);
}

static void write_battery(const char *config)
{
    message battery = {0};
    if (strstr(config, "BATTERY_COUNTER_CURRENT") != NULL)
        add_number(&battery, 3, scene_number("current"));
    if (strstr(config, "BATTERY_COUNTER_VOLTAGE") != NULL)
        add_number(&battery, 7, 3800000);
    write_packet(38, &battery);
}

static void write_rails(bool describes)
{
    static const struct {
        const char *name;
        int milliwatts;
    } rails[] = {{"S2S_VDD_G3D", 500}, {"VSYS PWR/display", 2000}};
    message all = {0};
    int64_t ms = clock_ns(CLOCK_BOOTTIME) / 1000000;
    for (int at = 0; at < 2; at++) {
        message descriptor = {0};
        message energy = {0};
        add_number(&descriptor, 1, 7 - at);
        add_bytes(&descriptor, 2, rails[at].name, strlen(rails[at].name));
        if (describes)
            add_bytes(&all, 1, descriptor.bytes, descriptor.size);
        add_number(&energy, 1, 7 - at);
        add_number(&energy, 2, ms);
        add_number(&energy, 3, ms * rails[at].milliwatts);
        add_bytes(&all, 2, energy.bytes, energy.size);
    }
    write_packet(40, &all);
}

int main(int argc, char **argv)
{
    enter_scene(argc, argv);
    char config[4096] = "";
    (void)!fread(config, 1, sizeof config - 1, stdin);
    const char *period = strstr(config, "battery_poll_ms:");
    if (argc != 6 || !is(argv[1], "--txt") || !is(argv[2], "-c") || !is(argv[3], "-") || !is(argv[4], "-o") ||
        !is(argv[5], "-") || !scene_number("traced") || strstr(config, "buffers") == NULL ||
        strstr(config, "\"android.power\"") == NULL || period == NULL ||
        (scene_number("version") < 15 && strstr(config, "BATTERY_COUNTER_VOLTAGE") != NULL))
        return 1;
    /* Without both, the packets stay in a buffer until the trace ends. */
    bool streams =
        strstr(config, "write_into_file: true") != NULL && strstr(config, "flush_period_ms") != NULL;
    for (bool is_first = true; !is_interrupted; is_first = false) {
        read_scene();
        write_battery(config);
        if (scene_number("rails") && strstr(config, "collect_power_rails: true") != NULL)
            write_rails(is_first);
        if (streams && fflush(stdout) != 0)
            return 1;
        usleep(1000 * (useconds_t)strtol(strchr(period, ':') + 1, NULL, 10));
    }
    return 0;
}
