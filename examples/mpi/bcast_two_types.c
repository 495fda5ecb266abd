/* MPI_Bcast on 2 ranks, root 0, count 6, views [contiguous pairs],
 * coll_tuned_bcast_algorithm=split_binary_tree: rank 1 got the error "MPI_ERR_TRUNCATE: message
 * truncated"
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

/* MPI_Bcast on 2 ranks, root 0, count 6, views [contiguous pairs], coll_tuned_bcast_algorithm=split_binary_tree */
static MPI_Comm comm;
static int32_t memory[576], expected[576]; /* the buffers, with guards around them */
static char judged[576]; /* 0: must be as it was; 1: a result; 2: may hold anything */

/* Element i of the input of a rank: an arbitrary number. */
static int32_t input(int rank, int i) {
    uint64_t x = ((1693308948ULL << 32) + ((uint64_t)rank << 24) + i) * 0x9e3779b97f4a7c15;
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
        for (int i = 0; i < 6; i++) memory[256 + i] = input(rank, i);
    }
    memcpy(expected, memory, sizeof memory);
    if (rank == 0) {
        for (int i = 0; i < 6; i++) want(256 + i, 0, 1, i);
    }
    if (rank == 1) {
        for (int i = 0; i < 6; i++) want(256 + (i) / 2 * 5 + 3 - (i) % 2 * 2, 0, 1, i);
    }
}

static void check(int rank) {
    for (int i = 0; i < 576; i++) {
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
    if (rank == 0) {
        MPI_Bcast(memory + 256, 6, MPI_INT, 0, comm);
    }
    if (rank == 1) {
        MPI_Bcast(memory + 256, 3, pairs, 0, comm);
    }
}

static int rank_in(MPI_Comm comm) {
    int rank;
    MPI_Comm_rank(comm, &rank);
    return rank;
}

int main(int argc, char **argv) {
    setenv("OMPI_MCA_coll_tuned_use_dynamic_rules", "1", 1);
    setenv("OMPI_MCA_coll_tuned_bcast_algorithm", "split_binary_tree", 1);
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
