#include "profile/places.h"

#include <string.h>
#include <unistd.h>

#include "support/clock.h"

#define JIT_CHECK_NS (20 * NS_PER_MS)

enum { LONGEST_SIGNAL_RETURN = 32 };

static void read_kernel_symbols(places *all)
{
    if (!all->has_tried_kernel)
        all->kernel = kernel_symbols_open("/proc/kallsyms");
    all->has_tried_kernel = true;
}

void places_open(places *all)
{
    all->modules = module_set_new();
    all->spaces.modules = &all->modules;
    /* Root is sure to need them, and a container's first processes could end while they were being read. */
    if (geteuid() == 0)
        read_kernel_symbols(all);
}

/* `*is_known` says whether it holds this address already. */
static remembered_place *recall(places *all, uint64_t serial, uint64_t address, bool *is_known)
{
    uint64_t mixed = (address + (serial << 40)) * UINT64_C(0x9e3779b97f4a7c15);
    remembered_place *place = &all->remembered[(mixed >> 40) % REMEMBERED_PLACES];
    *is_known = place->owner == serial + 1 && place->address == address;
    if (!*is_known)
        *place = (remembered_place){address, (uint32_t)serial + 1};
    return place;
}

static bool is_scheduler(const char *name)
{
    return strncmp(name, "schedule", 8) == 0 || strncmp(name, "__schedule", 10) == 0 ||
           strncmp(name, "io_schedule", 11) == 0;
}

const remembered_place *find_kernel_place(places *all, uint64_t address)
{
    bool is_known;
    remembered_place *place = recall(all, 0, address, &is_known);
    if (is_known)
        return place;
    read_kernel_symbols(all);
    symbol found;
    /* No address is stored, since a session may be shared, and it would give away where the kernel is. */
    const char *name = kernel_symbols_find(all->kernel, address, &found) ? found.name : "[kernel]";
    place->function = function_number(
        &all->functions, &(stack_function){FUNCTION_KERNEL, name, "[kernel]", "", .is_named = true});
    place->is_scheduler = is_scheduler(name);
    return place;
}

/* For C libraries whose tables do not say so, or that have none. */
static bool begins_threads(const char *name)
{
    static const char *const names[] = {"_start",       "start_thread",      "__start_thread",
                                        "thread_start", "__libc_start_main", "libc_start_main_stage2",
                                        "__libc_init",  "runtime.goexit",    "runtime.goexit.abi0"};
    for (size_t at = 0; at < sizeof names / sizeof *names; at++)
        if (strcmp(name, names[at]) == 0)
            return true;
    return false;
}

static void name_place(places *all, module *in, const stack_walk *walk, remembered_place *place)
{
    symbol found;
    frame_description described;
    stack_function function = {FUNCTION_USER, found.name, module_name(in), in->file->build_id,
                               place->address};
    function.is_named = elf_symbols_find(in->symbols, place->address, &found);
    uint64_t size = function.is_named ? found.size : 0;
    if (function.is_named) {
        function.address = found.start;
    } else if (walk != NULL &&
               unwind_tables_find(&in->tables, walk->engine, walk->space, place->address, &described)) {
        function.address = described.start;
        size = described.end - described.start;
    }
    /* The test of size spares reading the code of every other function. */
    place->is_signal_return =
        in->file->is_64_bit && size <= LONGEST_SIGNAL_RETURN && is_signal_return(in->file, place->address);
    place->begins_threads = function.is_named && begins_threads(found.name);
    if (place->is_signal_return)
        function = (stack_function){FUNCTION_USER, "[signal]", "", "", .is_named = true};
    place->function = function_number(&all->functions, &function);
}

/* A known address is checked only now and then for having been reused, but an unknown one at once. */
static bool find_generated(address_space *space, int64_t time_ns, uint64_t address, symbol *out)
{
    bool is_due = space->jit_checked_ns == 0 || time_ns - space->jit_checked_ns >= JIT_CHECK_NS;
    if (is_due) {
        space->jit = space->jit != NULL ? space->jit : jit_map_open(space->pid);
        space->jit_checked_ns = time_ns;
    } else if (jit_map_find(space->jit, address, out)) {
        return true;
    }
    jit_map_refresh(space->jit);
    return jit_map_find(space->jit, address, out);
}

static user_place place_without_file(places *all, address_space *space, const mapping *mapped,
                                     uint64_t address)
{
    symbol found;
    bool is_listed = find_generated(space, all->functions.time_ns, address, &found);
    stack_function function = {FUNCTION_USER, is_listed ? found.name : "[generated code]", "[jit]", "",
                               .is_named = true};
    /* Without the file, nothing could name it later, so one function will do. */
    if (!is_listed && mapped->module != NULL)
        function = (stack_function){FUNCTION_USER, "[unreadable file]", module_name(mapped->module), "",
                                    .is_named = true};
    return (user_place){function_number(&all->functions, &function)};
}

bool find_user_place(places *all, const hws_stack_sample *sample, const stack_walk *walk, uint64_t address,
                     user_place *out)
{
    address_space *space = space_of(&all->spaces, sample->pid);
    const mapping *mapped = space != NULL ? space_find(&all->spaces, space, sample->tid, address) : NULL;
    if (mapped == NULL)
        return false;
    module *in = mapped->module;
    uint64_t own;
    /* A vDSO of another word size is not this program's. */
    if (in == NULL ||
        !module_open(&all->modules, in, (const int[]){sample->tid, space->parent}, mapped->start,
                     mapped->end) ||
        (walk != NULL && in->file->machine != walk->engine->elf_machine) ||
        !elf_address_of(in->file, address - mapped->start + mapped->file_offset, &own)) {
        *out = place_without_file(all, space, mapped, address);
        return true;
    }
    bool is_known;
    remembered_place *place = recall(all, in->serial, own, &is_known);
    if (!is_known)
        name_place(all, in, walk, place);
    *out = (user_place){place->function, place->begins_threads, {&in->tables, own, place->is_signal_return}};
    return true;
}

void places_close(places *all)
{
    space_set_free(&all->spaces);
    module_set_free(&all->modules);
    function_numbers_free(&all->functions);
    kernel_symbols_close(all->kernel);
}
