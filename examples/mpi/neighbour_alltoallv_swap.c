/* MPI_Neighbor_alltoallv on 1 rank, grid [1], periodic [true], counts [1]: rank 0, receive buffer[0]:
 * has r0[0]; it should be r0[1]
 *
 * Build this with mpicc and run it on 1 rank. A sound library prints nothing and exits 0.
 */
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int wrong;

/* MPI_Neighbor_alltoallv on 1 rank, grid [1], periodic [true], counts [1] */
static MPI_Comm comm;
static int32_t memory[1152], expected[1152]; /* the buffers, with guards around them */
static char judged[1152]; /* 0: must be as it was; 1: a result; 2: may hold anything */

/* Element i of the input of a rank: an arbitrary number. */
static int32_t input(int rank, int i) {
    uint64_t x = ((557509853ULL << 32) + ((uint64_t)rank << 24) + i) * 0x9e3779b97f4a7c15;
    x = (x ^ x >> 32) * 0x9e3779b97f4a7c15;
    return (int32_t)(x >> 32);
}

/* After the call, this place must hold element i of the ranks from begin up to end. */
static void want(int place, int begin, int end, int i) {
    int32_t a = input(begin, i);
    expected[place] = a;
    judged[place] = 1;
}

static void fill(int rank) {
    memset(memory, 85, sizeof memory);
    for (int i = 0; i < 1; i++) memory[256 + i] = input(rank, i);
    for (int i = 0; i < 1; i++) memory[256 + 1 + i] = input(rank, 1 + i);
    memcpy(expected, memory, sizeof memory);
    for (int i = 0; i < 1; i++) want(832 + i, 0, 1, 1 + i);
    for (int i = 0; i < 1; i++) want(832 + 1 + i, 0, 1, i);
}

static void check(int rank) {
    for (int i = 0; i < 1152; i++) {
        int32_t a = memory[i], b = expected[i];
        if (a == b || judged[i] == 2) continue;
        if (wrong++ < 5) printf("rank %d: memory[%d] is %lld, not %lld\n", rank, i, (long long)a, (long long)b);
    }
}

static void call(int rank) {
    static int send_counts[] = {1, 1};
    static int send_offsets[] = {0, 1};
    static int receive_counts[] = {1, 1};
    static int receive_offsets[] = {0, 1};
    MPI_Neighbor_alltoallv(memory + 256, send_counts, send_offsets, MPI_INT, memory + 832, receive_counts, receive_offsets, MPI_INT, comm);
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
        MPI_Cart_create(comm, 1, (int[]){1}, (int[]){1}, 0, &comm);
    }
    if (comm != MPI_COMM_NULL) {
        int rank = rank_in(comm);
        fill(rank);
        call(rank);
        check(rank);
    }
    MPI_Finalize();
    return wrong > 0;
}
