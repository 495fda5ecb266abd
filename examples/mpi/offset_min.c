/* MPI_Reduce on 2 ranks, root 0, count 1, MPI_OFFSET, min: rank 0, receive buffer[0]: has
 * 992524616204225139 rather than -8186812324321151329; it should be min(r0[0], r1[0])
 *
 * Build this with mpicc and run it on 2 ranks. A sound library prints nothing and exits 0.
 */
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int wrong;

/* MPI_Reduce on 2 ranks, root 0, count 1, MPI_OFFSET, min */
static MPI_Comm comm;
static int64_t memory[1152], expected[1152]; /* the buffers, with guards around them */
static char judged[1152]; /* 0: must be as it was; 1: a result; 2: may hold anything */

/* Element i of the input of a rank: an arbitrary number. */
static int64_t input(int rank, int i) {
    uint64_t x = ((4279659403ULL << 32) + ((uint64_t)rank << 24) + i) * 0x9e3779b97f4a7c15;
    x = (x ^ x >> 32) * 0x9e3779b97f4a7c15;
    return (int64_t)(x >> 0);
}

/* After the call, this place must hold element i of the ranks from begin up to end. */
static void want(int place, int begin, int end, int i) {
    int64_t a = input(begin, i);
    for (int rank = begin + 1; rank < end; rank++) {
        int64_t b = input(rank, i);
        a = a < b ? a : b;
    }
    expected[place] = a;
    judged[place] = 1;
}

static void fill(int rank) {
    memset(memory, 85, sizeof memory);
    for (int i = 0; i < 1; i++) memory[256 + i] = input(rank, i);
    memcpy(expected, memory, sizeof memory);
    if (rank == 0) {
        for (int i = 0; i < 1; i++) want(832 + i, 0, 2, i);
    }
}

static void check(int rank) {
    for (int i = 0; i < 1152; i++) {
        int64_t a = memory[i], b = expected[i];
        if (a == b || judged[i] == 2) continue;
        if (wrong++ < 5) printf("rank %d: memory[%d] is %lld, not %lld\n", rank, i, (long long)a, (long long)b);
    }
}

static void call(int rank) {
    MPI_Reduce(memory + 256, memory + 832, 1, MPI_OFFSET, MPI_MIN, 0, comm);
}

static int rank_in(MPI_Comm comm) {
    int rank;
    MPI_Comm_rank(comm, &rank);
    return rank;
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    comm = MPI_COMM_WORLD;
    if (comm != MPI_COMM_NULL) {
        int rank = rank_in(comm);
        fill(rank);
        call(rank);
        check(rank);
    }
    MPI_Finalize();
    return wrong > 0;
}
