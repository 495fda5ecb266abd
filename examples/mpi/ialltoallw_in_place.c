/* MPI_Ialltoallw on 2 ranks, send counts [[2 2] [2 2]], in place, receive views [pairs pairs]: rank 0
 * got the error "Message truncated, error stack: internal_Wait(89)...........:
 * MPI_Wait(request=0x559d192e5bd0, status=0x1) failed MPIR_Wait(911)..............:
 * MPIDU_Sched_start_entry(313): MPIR_Localcopy(166).........: do_localcopy(42)............: Message
 * truncated; 16 bytes received but buffer size is 8"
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

/* MPI_Ialltoallw on 2 ranks, send counts [[2 2] [2 2]], in place, receive views [pairs pairs] */
static MPI_Comm comm;
static MPI_Request request;
static int32_t memory[2304], expected[2304]; /* the buffers, with guards around them */
static char judged[2304]; /* 0: must be as it was; 1: a result; 2: may hold anything */

/* Element i of the input of a rank: an arbitrary number. */
static int32_t input(int rank, int i) {
    uint64_t x = ((3839748764ULL << 32) + ((uint64_t)rank << 24) + i) * 0x9e3779b97f4a7c15;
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
    for (int i = 0; i < 2; i++) memory[1408 + (i) / 2 * 5 + 3 - (i) % 2 * 2] = input(rank, i);
    for (int i = 0; i < 2; i++) memory[1984 + i] = input(rank, 2 + i);
    memcpy(expected, memory, sizeof memory);
    if (rank == 0) {
        for (int i = 0; i < 2; i++) want(1408 + (i) / 2 * 5 + 3 - (i) % 2 * 2, 0, 1, i);
        for (int i = 0; i < 2; i++) want(1984 + i, 1, 2, i);
    }
    if (rank == 1) {
        for (int i = 0; i < 2; i++) want(1408 + (i) / 2 * 5 + 3 - (i) % 2 * 2, 0, 1, 2 + i);
        for (int i = 0; i < 2; i++) want(1984 + i, 1, 2, 2 + i);
    }
}

static void check(int rank) {
    for (int i = 0; i < 2304; i++) {
        int32_t a = memory[i], b = expected[i];
        if (a == b || judged[i] == 2) continue;
        if (wrong++ < 5) printf("rank %d: memory[%d] is %lld, not %lld\n", rank, i, (long long)a, (long long)b);
    }
}

static void call(int rank) {
    MPI_Datatype pair, pairs;
    MPI_Type_create_indexed_block(2, 1, (int[]){3, 1}, MPI_INT, &pair);
    MPI_Type_create_resized(pair, 0, 20, &pairs);
    MPI_Type_commit(&pairs);
    static int send_counts[] = {2, 2};
    static int send_offsets[] = {0, 2304};
    static MPI_Datatype send_types[2];
    send_types[0] = MPI_INT;
    send_types[1] = MPI_INT;
    static int receive_counts[] = {1, 2};
    static int receive_offsets[] = {0, 2304};
    static MPI_Datatype receive_types[2];
    receive_types[0] = pairs;
    receive_types[1] = MPI_INT;
    MPI_Ialltoallw(MPI_IN_PLACE, send_counts, send_offsets, send_types, memory + 1408, receive_counts, receive_offsets, receive_types, comm, &request);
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
