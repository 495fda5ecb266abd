/* MPI_Allgather_init on 2 ranks, count 1: rank 0, receive buffer[1]: was never written; it should be
 * r1[0]
 *
 * Build this with mpicc and run it on 2 ranks. A sound library prints nothing and exits 0.
 */
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#if defined(OPEN_MPI) && OMPI_MAJOR_VERSION == 4
#include <mpi-ext.h>
#define MPI_Allgather_init MPIX_Allgather_init
#endif

static int wrong;

/* MPI_Allgather_init on 2 ranks, count 1 */
static MPI_Comm comm;
static MPI_Request request;
static int32_t memory[1152], expected[1152]; /* the buffers, with guards around them */
static char judged[1152]; /* 0: must be as it was; 1: a result; 2: may hold anything */

/* Element i of the input of a rank: an arbitrary number. */
static int32_t input(int rank, int i) {
    uint64_t x = ((1634534822ULL << 32) + ((uint64_t)rank << 24) + i) * 0x9e3779b97f4a7c15;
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
    memcpy(expected, memory, sizeof memory);
    for (int i = 0; i < 1; i++) want(832 + i, 0, 1, i);
    for (int i = 0; i < 1; i++) want(832 + 1 + i, 1, 2, i);
}

static void check(int rank) {
    for (int i = 0; i < 1152; i++) {
        int32_t a = memory[i], b = expected[i];
        if (a == b || judged[i] == 2) continue;
        if (wrong++ < 5) printf("rank %d: memory[%d] is %lld, not %lld\n", rank, i, (long long)a, (long long)b);
    }
}

static void call(int rank) {
    MPI_Allgather_init(memory + 256, 1, MPI_INT, memory + 832, 1, MPI_INT, comm, MPI_INFO_NULL, &request);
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
        call(rank);
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        fill(rank);
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        MPI_Request_free(&request);
        check(rank);
    }
    MPI_Finalize();
    return wrong > 0;
}
