/* Shows, without tilecheck, that MPICH 4.0.2 aborts in an in-place MPI_Reduce_scatter of 512 KiB in
 * which rank 0 gets nothing. Run it on 2 ranks; a sound library prints "sum 3".
 */
#include <mpi.h>
#include <stdio.h>

enum { COUNT = 131072 };

int main(int argc, char **argv) {
    static int values[COUNT];
    int rank, counts[] = {0, COUNT};
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; i < COUNT; i++) values[i] = rank + 1;
    MPI_Reduce_scatter(MPI_IN_PLACE, values, counts, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 1) printf("sum %d\n", values[COUNT - 1]);
    MPI_Finalize();
    return 0;
}
