//go:build ignore

/* A floor for "build a schedule and check it": walk the bisection tree over N ranks, store each step, and mark each
 * receiver in a bitset. It validates nothing and knows no strides, failures or other tilings.
 * It comes unchanged from the project's design notes, where the speed targets were set against it.
 *
 *   cc -O2 -o floor floor.c && ./floor 1048576
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { int64_t from, to; } step;

static step *emit(step *out, int64_t root, int64_t size) {
    while (size > 1) {
        int64_t half = size / 2;
        *out++ = (step){root, root + half};
        out = emit(out, root + half, size - half);
        size = half;
    }
    return out;
}

int main(int argc, char **argv) {
    int64_t n = argc > 1 ? atoll(argv[1]) : 1 << 20;
    step *steps = malloc(n * sizeof *steps);
    uint64_t *seen = calloc(n / 64 + 1, sizeof *seen);
    if (n < 1 || !steps || !seen) return 2;
    step *end = emit(steps, 0, n);
    int64_t reached = 1;
    seen[0] = 1;
    for (step *s = steps; s < end; s++) {
        uint64_t sender = seen[s->from / 64] >> (s->from % 64) & 1;
        uint64_t again = seen[s->to / 64] >> (s->to % 64) & 1;
        seen[s->to / 64] |= (uint64_t)1 << (s->to % 64);
        reached += sender & !again;
    }
    printf("%lld of %lld reached\n", (long long)reached, (long long)n);
    return reached != n;
}
