/* Shows, without tilecheck, that MPICH refuses NULL for rank 0's receive buffer in MPI_Exscan, although the
 * standard says that it is not significant there. Run it on 2 ranks; a sound library prints "prefix 1".
 */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
    int rank, one = 1, prefix = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Exscan(&one, rank == 0 ? NULL : &prefix, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 1) printf("prefix %d\n", prefix);
    return MPI_Finalize();
}
