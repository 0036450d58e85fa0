#include "names/cores.h"

#include <stddef.h>

#include "core/fail.h"

typedef struct {
    uint16_t part;
    const char *name;
} core;

static const core arm_ltd[] = {
    {0xc05, "Cortex-A5"},     {0xc07, "Cortex-A7"},   {0xc08, "Cortex-A8"},   {0xc09, "Cortex-A9"},
    {0xc0d, "Cortex-A17"},    {0xc0e, "Cortex-A17"},  {0xc0f, "Cortex-A15"},  {0xd01, "Cortex-A32"},
    {0xd02, "Cortex-A34"},    {0xd03, "Cortex-A53"},  {0xd04, "Cortex-A35"},  {0xd05, "Cortex-A55"},
    {0xd06, "Cortex-A65"},    {0xd07, "Cortex-A57"},  {0xd08, "Cortex-A72"},  {0xd09, "Cortex-A73"},
    {0xd0a, "Cortex-A75"},    {0xd0b, "Cortex-A76"},  {0xd0c, "Neoverse-N1"}, {0xd0d, "Cortex-A77"},
    {0xd0e, "Cortex-A76AE"},  {0xd40, "Neoverse-V1"}, {0xd41, "Cortex-A78"},  {0xd42, "Cortex-A78AE"},
    {0xd43, "Cortex-A65AE"},  {0xd44, "Cortex-X1"},   {0xd46, "Cortex-A510"}, {0xd47, "Cortex-A710"},
    {0xd48, "Cortex-X2"},     {0xd49, "Neoverse-N2"}, {0xd4a, "Neoverse-E1"}, {0xd4b, "Cortex-A78C"},
    {0xd4c, "Cortex-X1C"},    {0xd4d, "Cortex-A715"}, {0xd4e, "Cortex-X3"},   {0xd4f, "Neoverse-V2"},
    {0xd80, "Cortex-A520"},   {0xd81, "Cortex-A720"}, {0xd82, "Cortex-X4"},   {0xd83, "Neoverse-V3AE"},
    {0xd84, "Neoverse-V3"},   {0xd85, "Cortex-X925"}, {0xd87, "Cortex-A725"}, {0xd88, "Cortex-A520AE"},
    {0xd89, "Cortex-A720AE"}, {0xd8a, "C1-Nano"},     {0xd8b, "C1-Pro"},      {0xd8c, "C1-Ultra"},
    {0xd8e, "Neoverse-N3"},   {0xd8f, "Cortex-A320"}, {0xd90, "C1-Premium"},  {0}};

static const core broadcom[] = {{0x00f, "Brahma-B15"}, {0x100, "Brahma-B53"}, {0x516, "ThunderX2"}, {0}};

static const core cavium[] = {{0x0a0, "ThunderX"},         {0x0a1, "ThunderX-88XX"},
                              {0x0a2, "ThunderX-81XX"},    {0x0a3, "ThunderX-83XX"},
                              {0x0af, "ThunderX2-99xx"},   {0x0b0, "OcteonTX2"},
                              {0x0b1, "OcteonTX2-98XX"},   {0x0b2, "OcteonTX2-96XX"},
                              {0x0b3, "OcteonTX2-95XX"},   {0x0b4, "OcteonTX2-95XXN"},
                              {0x0b5, "OcteonTX2-95XXMM"}, {0x0b6, "OcteonTX2-95XXO"},
                              {0x0b8, "ThunderX3-T110"},   {0}};

static const core fujitsu[] = {{0x001, "A64FX"}, {0x003, "MONAKA"}, {0}};

static const core hisilicon[] = {
    {0xd01, "Kunpeng-920"}, {0xd02, "Kunpeng-920"}, {0xd03, "Kunpeng-920"}, {0xd06, "Kunpeng-950"},
    {0xd22, "Kunpeng-920"}, {0xd40, "Cortex-A76"},  {0xd41, "Cortex-A77"},  {0}};

static const core nvidia[] = {
    {0x000, "Denver"}, {0x003, "Denver-2"}, {0x004, "Carmel"}, {0x010, "Olympus"}, {0}};

static const core apm[] = {{0x000, "X-Gene"}, {0}};

static const core qualcomm[] = {{0x001, "Oryon"},
                                {0x00f, "Scorpion"},
                                {0x02d, "Scorpion"},
                                {0x04d, "Krait"},
                                {0x06f, "Krait"},
                                {0x201, "Kryo"},
                                {0x205, "Kryo"},
                                {0x211, "Kryo"},
                                {0x800, "Kryo-2xx-Gold"},
                                {0x801, "Kryo-2xx-Silver"},
                                {0x802, "Kryo-3xx-Gold"},
                                {0x803, "Kryo-3xx-Silver"},
                                {0x804, "Kryo-4xx-Gold"},
                                {0x805, "Kryo-4xx-Silver"},
                                {0xc00, "Falkor"},
                                {0xc01, "Saphira"},
                                {0}};

static const core samsung[] = {
    {0x001, "Exynos-M1"}, {0x002, "Exynos-M3"}, {0x003, "Exynos-M4"}, {0x004, "Exynos-M5"}, {0}};

static const core apple[] = {
    {0x022, "Icestorm-M1"},      {0x023, "Firestorm-M1"},     {0x024, "Icestorm-M1-Pro"},
    {0x025, "Firestorm-M1-Pro"}, {0x026, "Thunder-M10"},      {0x028, "Icestorm-M1-Max"},
    {0x029, "Firestorm-M1-Max"}, {0x030, "Blizzard-A15"},     {0x031, "Avalanche-A15"},
    {0x032, "Blizzard-M2"},      {0x033, "Avalanche-M2"},     {0x034, "Blizzard-M2-Pro"},
    {0x035, "Avalanche-M2-Pro"}, {0x036, "Sawtooth-A16"},     {0x037, "Everest-A16"},
    {0x038, "Blizzard-M2-Max"},  {0x039, "Avalanche-M2-Max"}, {0}};

static const core microsoft[] = {{0xd49, "Azure-Cobalt-100"}, {0}};

static const core phytium[] = {{0x303, "FTC310"}, {0x660, "FTC660"}, {0x661, "FTC661"}, {0x662, "FTC662"},
                               {0x663, "FTC663"}, {0x664, "FTC664"}, {0x862, "FTC862"}, {0}};

static const core ampere[] = {{0xac3, "Ampere-1"}, {0xac4, "Ampere-1a"}, {0}};

/* A part number means nothing without its implementer. */
static const struct {
    uint8_t code;
    const core *cores;
} implementers[] = {{0x41, arm_ltd},   {0x42, broadcom}, {0x43, cavium},   {0x46, fujitsu}, {0x48, hisilicon},
                    {0x4e, nvidia},    {0x50, apm},      {0x51, qualcomm}, {0x53, samsung}, {0x61, apple},
                    {0x6d, microsoft}, {0x70, phytium},  {0xc0, ampere}};

const char *hws_core_name(uint32_t midr)
{
    for (unsigned at = 0; at < HWS_LENGTH(implementers); at++)
        for (const core *known = implementers[at].cores; known->name != NULL; known++)
            if (implementers[at].code == midr >> 24 && known->part == (midr >> 4 & 0xfff))
                return known->name;
    return "";
}
