/* Shows, without tilecheck, that MPICH corrupts its heap or its result in a reduce-scatter with an operator that is
 * not commutative and a datatype that ends in a gap. Run it on 2 ranks; a sound library prints "0 wrong" twice.
 */
#include <mpi.h>
#include <stdio.h>

enum { COUNT = 64 };

/* Keeps the left operand. Each int is followed by a gap of one. */
static void first(void *left, void *right, int *length, MPI_Datatype *type) {
    for (int i = 0; i < *length; i++) ((int *)right)[2 * i] = ((int *)left)[2 * i];
}

int main(int argc, char **argv) {
    int rank, wrong = 0, send[4 * COUNT], receive[2 * COUNT];
    MPI_Datatype spaced;
    MPI_Op op;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &spaced);
    MPI_Type_commit(&spaced);
    MPI_Op_create(first, 0, &op);
    for (int i = 0; i < 2 * COUNT; i++) send[2 * i] = 1000 * rank + i;
    MPI_Reduce_scatter_block(send, receive, COUNT, spaced, op, MPI_COMM_WORLD);
    for (int i = 0; i < COUNT; i++) wrong += receive[2 * i] != rank * COUNT + i;
    printf("%d wrong\n", wrong);
    MPI_Type_free(&spaced);
    MPI_Finalize();
    return wrong > 0;
}
