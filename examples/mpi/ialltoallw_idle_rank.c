/* MPI_Ialltoallw on 2 ranks, send counts [[0 0] [0 1]], in place: it hangs: rank 1 had not returned
 * after 3s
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

/* MPI_Ialltoallw on 2 ranks, send counts [[0 0] [0 1]], in place */
static MPI_Comm comm;
static MPI_Request request;
static int32_t memory[2176], expected[2176]; /* the buffers, with guards around them */
static char judged[2176]; /* 0: must be as it was; 1: a result; 2: may hold anything */

/* Element i of the input of a rank: an arbitrary number. */
static int32_t input(int rank, int i) {
    uint64_t x = ((3929090928ULL << 32) + ((uint64_t)rank << 24) + i) * 0x9e3779b97f4a7c15;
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
    if (rank == 1) {
        for (int i = 0; i < 1; i++) memory[1856 + i] = input(rank, i);
    }
    memcpy(expected, memory, sizeof memory);
    if (rank == 1) {
        for (int i = 0; i < 1; i++) want(1856 + i, 1, 2, i);
    }
}

static void check(int rank) {
    for (int i = 0; i < 2176; i++) {
        int32_t a = memory[i], b = expected[i];
        if (a == b || judged[i] == 2) continue;
        if (wrong++ < 5) printf("rank %d: memory[%d] is %lld, not %lld\n", rank, i, (long long)a, (long long)b);
    }
}

static void call(int rank) {
    if (rank == 0) {
        static int send_counts[] = {0, 0};
        static int send_offsets[] = {0, 2048};
        static MPI_Datatype send_types[2];
        send_types[0] = MPI_INT;
        send_types[1] = MPI_INT;
        static int receive_counts[] = {0, 0};
        static int receive_offsets[] = {0, 2048};
        static MPI_Datatype receive_types[2];
        receive_types[0] = MPI_INT;
        receive_types[1] = MPI_INT;
        MPI_Ialltoallw(MPI_IN_PLACE, send_counts, send_offsets, send_types, memory + 1280, receive_counts, receive_offsets, receive_types, comm, &request);
    }
    if (rank == 1) {
        static int send_counts[] = {0, 1};
        static int send_offsets[] = {0, 2048};
        static MPI_Datatype send_types[2];
        send_types[0] = MPI_INT;
        send_types[1] = MPI_INT;
        static int receive_counts[] = {0, 1};
        static int receive_offsets[] = {0, 2048};
        static MPI_Datatype receive_types[2];
        receive_types[0] = MPI_INT;
        receive_types[1] = MPI_INT;
        MPI_Ialltoallw(MPI_IN_PLACE, send_counts, send_offsets, send_types, memory + 1344, receive_counts, receive_offsets, receive_types, comm, &request);
    }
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
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        check(rank);
    }
    MPI_Finalize();
    return wrong > 0;
}
