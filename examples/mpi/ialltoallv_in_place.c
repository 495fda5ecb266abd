/* Shows, without tilecheck, that Open MPI 4.1.4 delivers the wrong block from an in-place
 * MPI_Ialltoallv in which one pair exchanges nothing. Run it on 4 ranks; it exits 1 on a wrong block.
 * With any argument it calls the blocking MPI_Alltoallv instead, which is right.
 */
#include <mpi.h>
#include <stdio.h>

enum { RANKS = 4, BLOCK = 10000, ROUNDS = 20 };

int main(int argc, char **argv) {
    static int buffer[RANKS * BLOCK];
    int rank, counts[RANKS], offsets[RANKS], wrong = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int peer = 0; peer < RANKS; peer++) {
        counts[peer] = (rank == 0 && peer == 3) || (rank == 3 && peer == 0) ? 0 : BLOCK;
        offsets[peer] = peer * BLOCK;
    }
    /* The fault is a race, so try a few times. */
    for (int round = 0; round < ROUNDS; round++) {
        /* 32 is what rank 3 has for rank 2. */
        for (int i = 0; i < RANKS * BLOCK; i++) buffer[i] = 10 * rank + i / BLOCK;
        MPI_Request request = MPI_REQUEST_NULL;
        if (argc > 1)
            MPI_Alltoallv(MPI_IN_PLACE, counts, offsets, MPI_INT, buffer, counts, offsets, MPI_INT, MPI_COMM_WORLD);
        else
            MPI_Ialltoallv(MPI_IN_PLACE, counts, offsets, MPI_INT, buffer, counts, offsets, MPI_INT, MPI_COMM_WORLD,
                           &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        for (int i = 0; i < RANKS * BLOCK && !wrong; i++) {
            int peer = i / BLOCK, want = 10 * peer + rank;
            wrong = counts[peer] > 0 && buffer[i] != want;
            if (wrong) printf("rank %d got %d from rank %d, not %d\n", rank, buffer[i], peer, want);
        }
    }
    MPI_Finalize();
    return wrong;
}
