/* MPI_Neighbor_alltoallw on 2 ranks, distributed graph [[1 0] []], send counts [[1 1] [1 1]]: rank 1,
 * receive buffer[0]: was never written; it should be r0[0]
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

/* MPI_Neighbor_alltoallw on 2 ranks, distributed graph [[1 0] []], send counts [[1 1] [1 1]] */
static MPI_Comm comm;
static int32_t memory[1728], expected[1728]; /* the buffers, with guards around them */
static char judged[1728]; /* 0: must be as it was; 1: a result; 2: may hold anything */

/* Element i of the input of a rank: an arbitrary number. */
static int32_t input(int rank, int i) {
    uint64_t x = ((372420580ULL << 32) + ((uint64_t)rank << 24) + i) * 0x9e3779b97f4a7c15;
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
    if (rank == 0) {
        for (int i = 0; i < 1; i++) memory[256 + i] = input(rank, i);
        for (int i = 0; i < 1; i++) memory[832 + i] = input(rank, 1 + i);
    }
    memcpy(expected, memory, sizeof memory);
    if (rank == 0) {
        for (int i = 0; i < 1; i++) want(1408 + i, 0, 1, 1 + i);
    }
    if (rank == 1) {
        for (int i = 0; i < 1; i++) want(256 + i, 0, 1, i);
    }
}

static void check(int rank) {
    for (int i = 0; i < 1728; i++) {
        int32_t a = memory[i], b = expected[i];
        if (a == b || judged[i] == 2) continue;
        if (wrong++ < 5) printf("rank %d: memory[%d] is %lld, not %lld\n", rank, i, (long long)a, (long long)b);
    }
}

static void call(int rank) {
    if (rank == 0) {
        static int send_counts[] = {1, 1};
        static MPI_Aint send_offsets[] = {0, 2304};
        static MPI_Datatype send_types[2];
        send_types[0] = MPI_INT;
        send_types[1] = MPI_INT;
        static int receive_counts[] = {1};
        static MPI_Aint receive_offsets[] = {0};
        static MPI_Datatype receive_types[1];
        receive_types[0] = MPI_INT;
        MPI_Neighbor_alltoallw(memory + 256, send_counts, send_offsets, send_types, memory + 1408, receive_counts, receive_offsets, receive_types, comm);
    }
    if (rank == 1) {
        static int send_counts[] = {0};
        static MPI_Aint send_offsets[] = {0};
        static MPI_Datatype send_types[1];
        static int receive_counts[] = {1};
        static MPI_Aint receive_offsets[] = {0};
        static MPI_Datatype receive_types[1];
        receive_types[0] = MPI_INT;
        MPI_Neighbor_alltoallw(memory + 0, send_counts, send_offsets, send_types, memory + 256, receive_counts, receive_offsets, receive_types, comm);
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
        if (rank == 0) {
            MPI_Dist_graph_create_adjacent(comm, 1, (int[]){0}, MPI_UNWEIGHTED, 2, (int[]){1, 0}, MPI_UNWEIGHTED, MPI_INFO_NULL, 0, &comm);
        }
        if (rank == 1) {
            MPI_Dist_graph_create_adjacent(comm, 1, (int[]){0}, MPI_UNWEIGHTED, 0, (int[]){0}, MPI_UNWEIGHTED, MPI_INFO_NULL, 0, &comm);
        }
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
