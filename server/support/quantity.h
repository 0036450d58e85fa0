/* Numbers with their units, as people read and type them. */
#ifndef SUPPORT_QUANTITY_H
#define SUPPORT_QUANTITY_H

typedef struct quantity_words {
    char text[96];
} quantity_words;

/* Four digits and a prefix: "1.234 G", "16.67 ms" for ns, "2.1 GB/s" for bytes/s; "-" for NaN. The result
 * lasts to the end of the statement, so pass `.text` straight to printf. */
quantity_words quantity(double value, const char *unit);

/* How many of `unit` one `typed` is: 1e6 for "ms" in "ns", 1000 for "k" in any. NaN if it is another kind of
 * unit. A "/s" or "/frame" may be left out, but must not differ. */
double unit_factor(const char *typed, const char *unit);

/* A number and its unit ("2.5 ms", "200MB", "3k") as so many of `unit`, which a bare number is in. NaN if it
 * is anything else. */
double typed_quantity(const char *typed, const char *unit);

/* The same for a length of time, where "m" can only be minutes. A bare number is in `bare_unit`; if that is
 * NULL, only 0 may be bare. */
double typed_duration_ns(const char *typed, const char *bare_unit);

/* The unit without a prefix that a value in `unit` can be given in: "s" for "ms", "bytes" for "MB". It is
 * then `value / per_base`. Any other unit is its own base. */
const char *unit_base(const char *unit, double *per_base);

#endif
