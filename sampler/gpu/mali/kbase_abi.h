/* The requests of kbase, Arm's own kernel driver. Pointers travel as 64-bit numbers. */
#ifndef HWS_GPU_MALI_KBASE_ABI_H
#define HWS_GPU_MALI_KBASE_ABI_H

#include "gpu/abi.h"

/* ---- The device ---- */

#define KBASE_VERSION_JM 0xC0048000U
#define KBASE_VERSION_CSF 0xC0048034U
#define KBASE_SET_FLAGS 0x40048001U
#define KBASE_GET_PROPERTIES 0x40108003U
#define KBASE_GET_RELEASE 0x4010800DU

enum { KBASE_FLAG_MONITOR = 2 }; /* A context that cannot submit work. */

typedef struct {
    uint16_t major, minor;
} kbase_version;

typedef struct {
    uint64_t address;
    uint32_t size, flags;
} kbase_buffer;

/* The properties are packed records: a 32-bit key, id << 2 | log2 of the value's size, then the value. */
enum {
    KBASE_PROPERTY_MAX_KHZ = 6,
    KBASE_PROPERTY_L2_LOG2_SIZE = 14,
    KBASE_PROPERTY_L2_SLICES = 15,
    KBASE_PROPERTY_SHADER_PRESENT = 25,
    KBASE_PROPERTY_L2_FEATURES = 29,
    KBASE_PROPERTY_CORE_FEATURES = 30,
    KBASE_PROPERTY_MEM_FEATURES = 31,
    KBASE_PROPERTY_GPU_ID = 55,
    KBASE_PROPERTY_THREAD_FEATURES = 59,
    KBASE_PROPERTY_CORE_GROUPS = 62,
    KBASE_PROPERTY_GROUP_MASK = 64, /* The first of KBASE_MAX_GROUPS. */
    KBASE_PROPERTY_GPU_FEATURES = 85,
    KBASE_PROPERTY_LIMIT,
    KBASE_MAX_GROUPS = 16,
    KBASE_FEATURE_RAY_TRACING = 4
};

HWS_ASSERT_REQUEST(KBASE_VERSION_JM, _IOWR, 0x80, 0, kbase_version);
HWS_ASSERT_REQUEST(KBASE_VERSION_CSF, _IOWR, 0x80, 52, kbase_version);
HWS_ASSERT_REQUEST(KBASE_SET_FLAGS, _IOW, 0x80, 1, uint32_t);
HWS_ASSERT_REQUEST(KBASE_GET_PROPERTIES, _IOW, 0x80, 3, kbase_buffer);
HWS_ASSERT_REQUEST(KBASE_GET_RELEASE, _IOW, 0x80, 13, kbase_buffer);

/* ---- The device before release r21. `code` is a function going in, and its result coming back. ---- */

#define LEGACY_VERSION 0xC0108000U
#define LEGACY_SET_FLAGS 0xC0108212U
#define LEGACY_GET_PROPERTIES 0xC218820EU
#define LEGACY_VINSTR_SETUP 0xC0208224U

enum { LEGACY_CODE_FLAGS = 530, LEGACY_CODE_PROPERTIES = 526, LEGACY_CODE_VINSTR = 548 };
enum { LEGACY_OUT_OF_MEMORY = 2, LEGACY_FAILED = 3 };

typedef struct {
    uint64_t code;
    kbase_version version;
    uint32_t padding;
} legacy_version;

typedef struct {
    uint64_t code;
    uint32_t flags, padding;
} legacy_flags;

typedef struct {
    uint64_t code;
    uint8_t unused_8[16];
    uint32_t max_khz;
    uint8_t unused_28[29];
    uint8_t l2_log2_size, l2_slices;
    uint8_t unused_59[45];
    uint64_t shader_present;
    uint8_t unused_112[24];
    uint32_t l2_features, unused_140, mem_features;
    uint8_t unused_148[92];
    uint32_t gpu_id, unused_244[3], thread_features, unused_260[2], core_groups, unused_272[2];
    struct {
        uint64_t mask, unused;
    } groups[KBASE_MAX_GROUPS];
} legacy_properties;

HWS_ASSERT_REQUEST(LEGACY_VERSION, _IOWR, 0x80, 0, legacy_version);
HWS_ASSERT_REQUEST(LEGACY_SET_FLAGS, _IOWR, 0x80, LEGACY_CODE_FLAGS, legacy_flags);
HWS_ASSERT_REQUEST(LEGACY_GET_PROPERTIES, _IOWR, 0x80, LEGACY_CODE_PROPERTIES, legacy_properties);
HWS_ASSERT(offsetof(legacy_properties, l2_log2_size) == 57 &&
           offsetof(legacy_properties, l2_features) == 136);
HWS_ASSERT(offsetof(legacy_properties, gpu_id) == 240 && offsetof(legacy_properties, core_groups) == 268);

/* ---- vinstr: the counter interface up to release r44 ---- */

#define VINSTR_SETUP 0x40148008U /* On the device; the rest are on the descriptor that it gives. */
#define VINSTR_GET_FEATURES 0x4008BEFFU
#define VINSTR_GET_VERSION 0x4004BEFFU
#define VINSTR_GET_LAYOUT 0x8004BE00U
#define VINSTR_GET_SIZE 0x8004BE01U
#define VINSTR_DUMP 0x4004BE10U
#define VINSTR_CLEAR 0x4004BE11U
#define VINSTR_SET_INTERVAL 0x4004BE30U /* Takes the value, not its address. */
#define VINSTR_GET 0x8010BE20U
#define VINSTR_GET_WITH_CYCLES 0x8020BE20U
#define VINSTR_PUT 0x4010BE21U

enum { VINSTR_MAX_BUFFERS = 32 };

/* A bit of a mask enables four counters. */
typedef struct {
    uint32_t buffers, front_end, core, tiler, memory;
} vinstr_setup;

typedef struct {
    uint64_t code;
    vinstr_setup setup;
    int32_t fd;
} legacy_vinstr_setup;

typedef struct {
    uint32_t version, features;
} vinstr_features;

typedef struct {
    uint64_t end_ns;
    uint32_t is_periodic, buffer;
} vinstr_sample;

typedef struct {
    vinstr_sample sample;
    uint64_t cycles[2]; /* The top level's clock, and the shader cores'. */
} vinstr_timed_sample;

HWS_ASSERT_REQUEST(VINSTR_SETUP, _IOW, 0x80, 8, vinstr_setup);
HWS_ASSERT_REQUEST(LEGACY_VINSTR_SETUP, _IOWR, 0x80, LEGACY_CODE_VINSTR, legacy_vinstr_setup);
HWS_ASSERT_REQUEST(VINSTR_GET_FEATURES, _IOW, 0xBE, 0xFF, vinstr_features);
HWS_ASSERT_REQUEST(VINSTR_GET_VERSION, _IOW, 0xBE, 0xFF, uint32_t);
HWS_ASSERT_REQUEST(VINSTR_GET_LAYOUT, _IOR, 0xBE, 0x00, uint32_t);
HWS_ASSERT_REQUEST(VINSTR_GET_SIZE, _IOR, 0xBE, 0x01, uint32_t);
HWS_ASSERT_REQUEST(VINSTR_DUMP, _IOW, 0xBE, 0x10, uint32_t);
HWS_ASSERT_REQUEST(VINSTR_CLEAR, _IOW, 0xBE, 0x11, uint32_t);
HWS_ASSERT_REQUEST(VINSTR_SET_INTERVAL, _IOW, 0xBE, 0x30, uint32_t);
HWS_ASSERT_REQUEST(VINSTR_GET, _IOR, 0xBE, 0x20, vinstr_sample);
HWS_ASSERT_REQUEST(VINSTR_GET_WITH_CYCLES, _IOR, 0xBE, 0x20, vinstr_timed_sample);
HWS_ASSERT_REQUEST(VINSTR_PUT, _IOW, 0xBE, 0x21, vinstr_sample);

/* ---- kinstr_prfcnt: the counter interface from release r36 ---- */

#define KINSTR_ENUMERATE 0xC0108038U /* These two are on the device. */
#define KINSTR_SETUP 0xC0108039U
#define KINSTR_COMMAND 0x4010BF00U
#define KINSTR_GET 0x8010BF01U
#define KINSTR_PUT 0x4010BF10U

enum { KINSTR_SLOTS = 32 };
enum { KINSTR_START = 1, KINSTR_STOP = 2, KINSTR_SAMPLE_NOW = 3, KINSTR_DISCARD = 5 };

typedef struct {
    uint32_t item_size, item_count;
    uint64_t items;
} kinstr_enumeration;

enum { KINSTR_OFFERS_BLOCK = 0, KINSTR_OFFERS_REQUEST = 1, KINSTR_OFFERS_CLOCKS = 2 };

/* The list ends with a block that has no instances. */
typedef struct {
    uint16_t type, version;
    uint32_t padding;
    union {
        struct {
            uint8_t type, set;
            uint16_t padding, instances, values;
            uint64_t counters[2];
        } block;
        struct {
            uint16_t kind, padding;
            uint32_t versions;
        } request;
        uint32_t clock_domains;
    } as;
} kinstr_offer;

typedef union {
    struct {
        uint32_t item_count, item_size;
        uint64_t items;
    } in;
    struct {
        uint32_t item_size, mapping_size;
    } out;
} kinstr_setup;

enum { KINSTR_WISH_MODE = 0x1000, KINSTR_WISH_ENABLE = 0x1001, KINSTR_WISH_SCOPE = 0x1002 };

/* The list ends with an item of zeros. */
typedef struct {
    uint16_t type, version;
    uint32_t padding;
    union {
        struct {
            uint8_t block, set, padding[6];
            uint64_t counters[2];
        } enable;
        struct {
            uint8_t is_periodic, padding[7];
            uint64_t period_ns;
        } mode;
    } as;
} kinstr_wish;

typedef struct {
    uint16_t command, padding[3];
    uint64_t tag; /* Comes back in the samples. */
} kinstr_command;

typedef struct {
    uint64_t sequence, offset;
} kinstr_access;

enum { KINSTR_ITEM_SAMPLE = 0x2000, KINSTR_ITEM_CLOCKS = 0x2001, KINSTR_ITEM_BLOCK = 0x2002 };
enum { KINSTR_STRETCHED = 1, KINSTR_FAILED = 1 << 30 };
enum { KINSTR_ON = 0x01, KINSTR_AVAILABLE = 0x04, KINSTR_NORMAL = 0x10, KINSTR_PROTECTED = 0x20 };

/* A sample is a list of these, ended by type 0. */
typedef struct {
    uint16_t type, version;
    uint32_t padding;
    union {
        struct {
            uint64_t start_ns, end_ns, sequence, tag;
            uint32_t flags, padding;
        } sample;
        struct {
            uint32_t domains, padding;
            uint64_t cycles[4];
        } clocks;
        struct {
            uint8_t type, index, set, padding;
            uint32_t state;
            uint32_t offset; /* Of its values, from the start of the mapping. */
        } block;
    } as;
} kinstr_item;

HWS_ASSERT_REQUEST(KINSTR_ENUMERATE, _IOWR, 0x80, 56, kinstr_enumeration);
HWS_ASSERT_REQUEST(KINSTR_SETUP, _IOWR, 0x80, 57, kinstr_setup);
HWS_ASSERT_REQUEST(KINSTR_COMMAND, _IOW, 0xBF, 0x00, kinstr_command);
HWS_ASSERT_REQUEST(KINSTR_GET, _IOR, 0xBF, 0x01, kinstr_access);
HWS_ASSERT_REQUEST(KINSTR_PUT, _IOW, 0xBF, 0x10, kinstr_access);
HWS_ASSERT(sizeof(kinstr_offer) == 32 && sizeof(kinstr_wish) == 32 && sizeof(kinstr_item) == 48);
HWS_ASSERT(offsetof(kinstr_offer, as.block.values) == 14 && offsetof(kinstr_item, as.block.offset) == 16);

#endif
