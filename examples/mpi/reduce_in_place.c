/* Shows, without tilecheck, that MPICH 4.0.2 crashes in an in-place MPI_Reduce of more than 2,048 bytes
 * to a root other than 0. Run it on 2 ranks; a sound library prints "sum 3".
 */
#include <mpi.h>
#include <stdio.h>

enum { COUNT = 513, ROOT = 1 };

int main(int argc, char **argv) {
    int rank, values[COUNT];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; i < COUNT; i++) values[i] = rank + 1;
    if (rank == ROOT) {
        MPI_Reduce(MPI_IN_PLACE, values, COUNT, MPI_INT, MPI_SUM, ROOT, MPI_COMM_WORLD);
        printf("sum %d\n", values[COUNT - 1]);
    } else {
        MPI_Reduce(values, NULL, COUNT, MPI_INT, MPI_SUM, ROOT, MPI_COMM_WORLD);
    }
    MPI_Finalize();
    return 0;
}
