/* Planted faults, one in each function, put between the driver and a sound library through PMPI. */
#include <mpi.h>
#include <stdlib.h>
#include <unistd.h>

static int rank_in(MPI_Comm comm) {
    int rank;
    PMPI_Comm_rank(comm, &rank);
    return rank;
}

static int size_of(MPI_Comm comm) {
    int size;
    PMPI_Comm_size(comm, &size);
    return size;
}

/* Writes one int past the end. */
int MPI_Gather(const void *in, int n, MPI_Datatype t, void *out, int m, MPI_Datatype u, int root, MPI_Comm comm) {
    int code = PMPI_Gather(in, n, t, out, m, u, root, comm);
    if (rank_in(comm) == root && size_of(comm) > 1 && m > 1) ((int *)out)[m * size_of(comm)] = 0;
    return code;
}

/* Assumes that the blocks are packed in rank order. */
int MPI_Allgatherv(const void *in, int n, MPI_Datatype t, void *out, const int counts[], const int offsets[],
                   MPI_Datatype u, MPI_Comm comm) {
    int packed[64] = {0};
    for (int i = 1; i < size_of(comm); i++) packed[i] = packed[i - 1] + counts[i - 1];
    return PMPI_Allgatherv(in, n, t, out, counts, in == MPI_IN_PLACE ? offsets : packed, u, comm);
}

/* Leaves its result in its input as well. */
int MPI_Scan(const void *in, void *out, int n, MPI_Datatype t, MPI_Op op, MPI_Comm comm) {
    int code = PMPI_Scan(in, out, n, t, op, comm);
    if (in != MPI_IN_PLACE && n > 0) *(int *)in = *(int *)out;
    return code;
}

/* Uses the receive buffer of a rank that is not the root. */
int MPI_Reduce(const void *in, void *out, int n, MPI_Datatype t, MPI_Op op, int root, MPI_Comm comm) {
    if (rank_in(comm) != root && n > 0 && (size_t)out > 4096) *(int *)out = 7;
    return PMPI_Reduce(in, out, n, t, op, root, comm);
}

/* Counts a rank's own last element twice, but only past 5,000 elements. */
int MPI_Allreduce(const void *in, void *out, int n, MPI_Datatype t, MPI_Op op, MPI_Comm comm) {
    int code = PMPI_Allreduce(in, out, n, t, op, comm);
    if (in != MPI_IN_PLACE && t == MPI_INT && n > 5000) ((int *)out)[n - 1] += ((const int *)in)[n - 1];
    return code;
}

/* Takes the root for a rank of the world. */
int MPI_Ibcast(void *buffer, int n, MPI_Datatype t, int root, MPI_Comm comm, MPI_Request *request) {
    int shifted = rank_in(comm) != rank_in(MPI_COMM_WORLD), any;
    PMPI_Allreduce(&shifted, &any, 1, MPI_INT, MPI_MAX, comm);
    return PMPI_Ibcast(buffer, n, t, (root + any) % size_of(comm), comm, request);
}

/* Does nothing at all. */
int MPI_Scatter(const void *in, int n, MPI_Datatype t, void *out, int m, MPI_Datatype u, int root, MPI_Comm comm) {
    return MPI_SUCCESS;
}

/* Refuses a count of 0. */
int MPI_Exscan(const void *in, void *out, int n, MPI_Datatype t, MPI_Op op, MPI_Comm comm) {
    return n == 0 ? MPI_ERR_COUNT : PMPI_Exscan(in, out, n, t, op, comm);
}

/* Aborts on two ranks with three elements. */
int MPI_Alltoall(const void *in, int n, MPI_Datatype t, void *out, int m, MPI_Datatype u, MPI_Comm comm) {
    if (size_of(comm) > 1 && m > 2) PMPI_Abort(comm, 42);
    return PMPI_Alltoall(in, n, t, out, m, u, comm);
}

/* Never returns on a root other than 0. */
int MPI_Bcast(void *buffer, int n, MPI_Datatype t, int root, MPI_Comm comm) {
    while (root > 0 && rank_in(comm) == root) pause();
    return PMPI_Bcast(buffer, n, t, root, comm);
}

/* Never returns from its fourth call. */
int MPI_Iallgather(const void *in, int n, MPI_Datatype t, void *out, int m, MPI_Datatype u, MPI_Comm comm,
                   MPI_Request *request) {
    static int calls;
    if (++calls == 4) pause();
    return PMPI_Iallgather(in, n, t, out, m, u, comm, request);
}

/* Is right, but slow with one element. */
int MPI_Allgather(const void *in, int n, MPI_Datatype t, void *out, int m, MPI_Datatype u, MPI_Comm comm) {
    static int calls;
    if (m == 1 && calls++ < 3) usleep(300 * 1000);
    return PMPI_Allgather(in, n, t, out, m, u, comm);
}
