/* Names from files that the compiler and binutils make here. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "profile/symbols/elf_symbols.h"
#include "profile/symbols/jit_map.h"
#include "profile/symbols/kernel_symbols.h"
#include "support/scratch.h"
#include "support/suite.h"

/* Three functions of 64 bytes from TEXT, each with 64 bytes of nothing after it. */
#define TEXT 0x4000
#define FUNCTION(name) ".type " name ",%function\n" name ": .skip 64\n.size " name ",64\n.skip 64\n"
#define LINK "-shared -nostdlib -Wl,--build-id=0xabcdef12,--section-start=.text=0x4000 code.s -o full.so"

static const char *root;

static void run(const char *command)
{
    ck_assert_msg(system(command) == 0, "%s", command); /* NOLINT(cert-env33-c) */
}

static void build(const char *compiler, const char *prologue)
{
    ck_assert_int_eq(chdir(root = scratch_folder()), 0);
    char text[1024];
    snprintf(text, sizeof text, "%s%s", prologue,
             ".text\n.globl __libc_first, _ZN4game5World4stepEf\n.weak first\n" FUNCTION(
                 "__libc_first") ".set first, __libc_first\n" FUNCTION("hidden.isra.0")
                 FUNCTION("_ZN4game5World4stepEf"));
    scratch_write(root, "code.s", text);
    snprintf(text, sizeof text, "%s " LINK, compiler);
    run(text);
}

static void check_names(elf_file *file, const char *debug_root, const char *hidden)
{
    ck_assert_ptr_nonnull(file);
    ck_assert_str_eq(file->build_id, "abcdef12");
    elf_symbols *symbols = elf_symbols_open(file, debug_root);
    const char *const names[] = {"first", hidden, "game::World::step"};
    for (uint64_t address = TEXT - 1; address < TEXT + 3 * 128; address++) {
        symbol found;
        bool is_found = elf_symbols_find(symbols, address, &found);
        ck_assert_pstr_eq(is_found ? found.name : NULL,
                          address % 128 < 64 ? names[(address - TEXT) / 128] : NULL);
        ck_assert(!is_found || (found.start == address / 128 * 128 && found.size == 64));
    }
    elf_symbols_close(symbols);
    elf_close(file);
}

START_TEST(each_table_names_its_functions_and_never_a_neighbour)
{
    build("cc", "");
    elf_cache *cache = elf_cache_new();
    check_names(elf_open_path("full.so", 0, cache), NULL, "hidden");
    run("objcopy --strip-all full.so bare.so && objcopy --only-keep-debug full.so debug");
    check_names(elf_open_path("bare.so", 0, cache), root, NULL);
    run("mkdir -p usr/lib/debug/.build-id/ab && cp debug usr/lib/debug/.build-id/ab/cdef12.debug");
    check_names(elf_open_path("bare.so", 0, cache), root, "hidden");
    run("cc " LINK "2 -Wl,--build-id=0x77777777 && cp full.so2 usr/lib/debug/.build-id/ab/cdef12.debug");
    check_names(elf_open_path("bare.so", 0, NULL), root, NULL);
    run("objcopy -S -K hidden.isra.0 debug mini && xz mini && objcopy --add-section .gnu_debugdata=mini.xz "
        "bare.so");
    check_names(elf_open_path("bare.so", 0, cache), NULL, "hidden");
    elf_cache_free(cache);
}
END_TEST

START_TEST(a_32_bit_arm_library_is_read_without_its_thumb_bits)
{
    build("clang --target=armv7-linux-gnueabihf -fuse-ld=lld", ".thumb\n");
    elf_file *file = elf_open_path("full.so", 0, NULL);
    ck_assert(file != NULL && !file->is_64_bit && file->machine == EM_ARM);
    check_names(file, NULL, "hidden");
}
END_TEST

START_TEST(a_library_is_found_inside_an_apk_by_offset_and_by_name)
{
    build("cc", "");
    run("mkdir -p lib/arm64 && cp full.so lib/arm64/libgame.so && zip -q base.apk code.s full.so && "
        "zip -q0 base.apk lib/arm64/libgame.so && zip -q base.apk lib");
    elf_file *named = elf_open_named("base.apk!/lib/arm64/libgame.so");
    ck_assert(named != NULL && named->base > 0);
    uint64_t offset = named->base + elf_section(named, ".text")->sh_offset;
    check_names(named, NULL, "hidden");
    elf_file *mapped = elf_open_path("base.apk", offset, NULL);
    uint64_t address;
    ck_assert(mapped != NULL && elf_address_of(mapped, offset + 5, &address) && address == TEXT + 5);
    ck_assert_str_eq(mapped->member, "libgame.so");
    check_names(mapped, NULL, "hidden");
    ck_assert_ptr_null(elf_open_named("base.apk!/full.so"));
    ck_assert_ptr_null(elf_open_path("base.apk", 100, NULL));
}
END_TEST

START_TEST(a_file_that_shrinks_or_is_a_pipe_gives_nothing)
{
    build("cc", "");
    elf_file *file = elf_open_path("full.so", 0, NULL);
    elf_symbols *symbols = elf_symbols_open(file, NULL);
    uint64_t word;
    ck_assert(elf_read_address(file, TEXT, &word, sizeof word));
    ck_assert(!elf_read_address(file, UINT64_MAX - 3, &word, sizeof word));
    ck_assert_int_eq(truncate("full.so", 100), 0);
    ck_assert(!elf_read_address(file, TEXT, &word, sizeof word));
    ck_assert(!elf_symbols_find(symbols, TEXT, &(symbol){0}));
    elf_symbols_close(symbols);
    elf_close(file);
    ck_assert_int_eq(mkfifo("pipe", 0600), 0);
    ck_assert_ptr_null(elf_open_path("pipe", 0, NULL));
}
END_TEST

START_TEST(names_are_demangled_and_stay_within_bounds)
{
    static const char *const pairs[][2] = {
        {"_ZNSt6vectorIiSaIiEE9push_backERKi.cold", "std::vector<int, std::allocator<int> >::push_back"},
        {"_ZN4core3fmt5write17h0123456789abcdefE", "core::fmt::write"},
        {"_RNvCs1234_7mycrate3foo.llvm.123", "mycrate::foo"},
        {"memcpy@@GLIBC_2.14", "memcpy"},
        {"main.coldStart", "main.coldStart"},
        {"_Znonsense", "_Znonsense"},
    };
    char name[SYMBOL_NAME_SIZE];
    for (size_t at = 0; at < sizeof pairs / sizeof *pairs; at++) {
        demangle_name(pairs[at][0], name);
        ck_assert_str_eq(name, pairs[at][1]);
    }
    /* Each argument holds the one before twice. */
    char doubling[600] = "_Z1fI1AIiE";
    for (const char *earlier = "123456789ABCDEFGHIJKLMNOPQRSTUVWXY"; *earlier != '\0'; earlier++)
        snprintf(doubling + strlen(doubling), 16, "S0_IS%c_S%c_E%s", *earlier, *earlier,
                 earlier[1] == '\0' ? "Evv" : "");
    demangle_name(doubling, name);
    ck_assert_uint_eq(strlen(name), SYMBOL_NAME_SIZE - 1);
}
END_TEST

static const char *kernel_name(const kernel_symbols *symbols, uint64_t offset)
{
    static symbol found;
    return kernel_symbols_find(symbols, UINT64_C(0xffff800000000000) + offset, &found) ? found.name : NULL;
}

START_TEST(a_kernel_function_ends_at_the_next_symbol)
{
    ck_assert_int_eq(chdir(root = scratch_folder()), 0);
    scratch_write(root, "hidden", "0000000000000000 T schedule\n0000000000000000 T vfs_read\n");
    ck_assert_ptr_null(kernel_symbols_open("hidden"));
    scratch_write(
        root, "kallsyms",
        "ffff800000900000 t kbase_irq\t[mali]\nffff800000001000 T __sched_text_start\n"
        "ffff800000001000 T schedule\nffff800000001200 t vfs_read.part.0\nffff800000001300 T _etext\n"
        "ffff800000002000 D jiffies\n");
    kernel_symbols *symbols = kernel_symbols_open("kallsyms");
    ck_assert_pstr_eq(kernel_name(symbols, 0xfff), NULL);
    ck_assert_pstr_eq(kernel_name(symbols, 0x11ff), "schedule");
    ck_assert_pstr_eq(kernel_name(symbols, 0x1200), "vfs_read");
    ck_assert_pstr_eq(kernel_name(symbols, 0x1300), NULL);
    ck_assert_pstr_eq(kernel_name(symbols, 0x2000), NULL);
    ck_assert_pstr_eq(kernel_name(symbols, 0x900010), "kbase_irq");
    ck_assert_pstr_eq(kernel_name(symbols, 0x950000), NULL);
    kernel_symbols_close(symbols);
}
END_TEST

static const char *jit_name(const jit_map *map, uint64_t address)
{
    static symbol found;
    return jit_map_find(map, address, &found) ? found.name : NULL;
}

START_TEST(a_jits_map_is_followed_as_it_grows_and_a_stale_one_is_not_used)
{
    char path[64];
    snprintf(path, sizeof path, "/tmp/perf-%d.map", (int)getpid());
    FILE *out = fopen(path, "w");
    setbuf(out, NULL);
    fputs("1000 100 JS:*old a.js:1\r\nnonsense\n0x2000 0x10 unfinis", out);
    ck_assert_int_eq(futimens(fileno(out), (struct timespec[]){{1}, {1}}), 0);
    jit_map *stale = jit_map_open(getpid());
    ck_assert_int_eq(futimens(fileno(out), NULL), 0);
    jit_map *map = jit_map_open(getpid());
    unlink(path);
    ck_assert(stale == NULL && !jit_map_refresh(map));
    ck_assert_pstr_eq(jit_name(map, 0x10ff), "JS:*old a.js:1");
    ck_assert_pstr_eq(jit_name(map, 0x1100), NULL);
    ck_assert_pstr_eq(jit_name(map, 0x2000), NULL);
    fprintf(out, "hed\n3000 10 %40000s\nf00 180 new\n", "5000 10 tail");
    for (int round = 0; round < 2; round++) {
        ck_assert(jit_map_refresh(map));
        ck_assert_pstr_eq(jit_name(map, 0x2000), "unfinished");
        ck_assert_pstr_eq(jit_name(map, 0x1010), "new");
        ck_assert_pstr_eq(jit_name(map, 0x5000), NULL);
        for (unsigned at = 0; at < 1000; at++)
            fprintf(out, "%x 8 f%u\n", 0x90000 - 16 * at, at);
    }
    ck_assert_pstr_eq(jit_name(map, 0x90000 - 16 * 7), "f7");
    fclose(out);
    jit_map_close(map);
}
END_TEST

TESTS(each_table_names_its_functions_and_never_a_neighbour,
      a_32_bit_arm_library_is_read_without_its_thumb_bits,
      a_library_is_found_inside_an_apk_by_offset_and_by_name, a_file_that_shrinks_or_is_a_pipe_gives_nothing,
      names_are_demangled_and_stay_within_bounds, a_kernel_function_ends_at_the_next_symbol,
      a_jits_map_is_followed_as_it_grows_and_a_stale_one_is_not_used)
