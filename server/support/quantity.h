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

#endif
