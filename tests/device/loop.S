/* Runs 100 million instructions in user mode, and a few dozen more, in four equal rounds.
 * With any argument it moves between CPU 0 and CPU 2 before each round. */
    .global _start
_start:
    ldr x19, [sp]               /* argc */
    mov x20, #4                 /* Rounds left. */
    mov x21, #1                 /* The CPU mask. */
round:
    cmp x19, #1
    b.eq count
    str x21, [sp, #-16]!
    eor x21, x21, #1
    eor x21, x21, #4
    mov x0, #0
    mov x1, #8
    mov x2, sp
    mov x8, #122                /* sched_setaffinity */
    svc #0
count:
    ldr x0, =12500000
1:  subs x0, x0, #1
    b.ne 1b
    subs x20, x20, #1
    b.ne round
    mov x8, #93                 /* exit */
    svc #0
