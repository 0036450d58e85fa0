#include "profile/symbols/symbol.h"

#include <demangle.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    char *name;
    size_t length;
    jmp_buf is_full;
} writing;

/* A short mangled name can stand for a text of any length, so the demangler is left as soon as it has given
 * enough. In this form it keeps its state on the stack. */
static void add_text(const char *text, size_t length, void *arg)
{
    writing *out = arg;
    size_t room = SYMBOL_NAME_SIZE - 1 - out->length;
    memcpy(out->name + out->length, text, length < room ? length : room);
    out->length += length < room ? length : room;
    out->name[out->length] = '\0';
    if (length > room)
        longjmp(out->is_full, 1);
}

static bool try_demangler(int (*demangle)(const char *, int, demangle_callbackref, void *), const char *raw,
                          char *name)
{
    writing out = {.name = name};
    *name = '\0';
    if (setjmp(out.is_full) != 0)
        return true;
    return demangle(raw, 0, add_text, &out) != 0 && *name != '\0';
}

static void drop_suffixes(char *name)
{
    static const char *const suffixes[] = {".cold",  ".isra.", ".constprop.", ".part.", ".lto_priv.",
                                           ".llvm.", "@"};
    for (size_t at = 0; at < sizeof suffixes / sizeof *suffixes; at++) {
        char *found = *name != '\0' ? strstr(name + 1, suffixes[at]) : NULL;
        /* Go's names have dots of their own, as in main.coldStart. */
        const char *rest = found != NULL ? found + strlen(suffixes[at]) : NULL;
        if (found != NULL && (*found == '@' || strchr(".0123456789", *rest) != NULL))
            *found = '\0';
    }
}

void demangle_name(const char *raw, char name[SYMBOL_NAME_SIZE])
{
    char plain[SYMBOL_NAME_SIZE];
    snprintf(plain, sizeof plain, "%s", raw);
    drop_suffixes(plain);
    /* Rust's older names are valid C++ ones too. */
    if (*plain != '_' || (!try_demangler(rust_demangle_callback, plain, name) &&
                          !try_demangler(cplus_demangle_v3_callback, plain, name)))
        memcpy(name, plain, strlen(plain) + 1);
}
