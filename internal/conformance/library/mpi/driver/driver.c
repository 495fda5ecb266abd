/* The MPI side of `tilecheck conform --mpi`. It makes the calls that it is told to make and says what
 * the buffers hold afterwards. It knows nothing of what they should hold.
 *
 * Rank R follows the file orders.R, beside the program, and appends to replies.R. Files, rather than
 * MPI or the launcher's pipes, carry the orders so that a rank with nothing to do can sleep, and so
 * that a rank stuck in the library silences no other. wire.go describes the lines.
 */
#define _POSIX_C_SOURCE 200809L
#include <inttypes.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MAX_RANKS = 64, MAX_PATH = 4096, MAX_NAP_MICROSECONDS = 2000, LOOKS_PER_NAP = 32 };

/* A plain element is one int, kept in sum. A recording element is all three fields. */
typedef struct { uint64_t sum, order, scale; } Element;

/* Memory in segments. The library is given the address of the second: the first is a guard. */
typedef struct {
    char *memory, *start;
    int segments, *lengths;
} Buffer;

typedef struct {
    char collective[32];
    int nonblocking, in_place, recording, root, count;
    int size, members[MAX_RANKS];
    int send_counts[MAX_RANKS], send_offsets[MAX_RANKS], receive_counts[MAX_RANKS], receive_offsets[MAX_RANKS];
    Buffer send, receive;
} Order;

typedef struct Communicator {
    int size, members[MAX_RANKS];
    MPI_Comm handle;
    struct Communicator *next;
} Communicator;

static char orders_path[MAX_PATH], replies_path[MAX_PATH];
static MPI_Datatype recording_type;
static MPI_Op recording_operator;

static FILE *begin_reply(const char *word) {
    FILE *reply = fopen(replies_path, "a");
    if (!reply) {
        perror(replies_path);
        exit(1);
    }
    fputs(word, reply);
    return reply;
}

/* Closing the file is what shows the line to other hosts on a network file system. */
static void end_reply(FILE *reply) {
    fputc('\n', reply);
    fclose(reply);
}

/* need ends the driver over trouble of its own, which must not be blamed on a collective. */
static void need(int condition, const char *complaint) {
    if (condition) return;
    FILE *reply = begin_reply("trouble ");
    fputs(complaint, reply);
    end_reply(reply);
    exit(1);
}

static void *allocate(size_t bytes) {
    void *memory = malloc(bytes + 1);
    need(memory != NULL, "out of memory");
    return memory;
}

static void nap(long *microseconds) {
    struct timespec pause = {0, *microseconds * 1000};
    nanosleep(&pause, NULL);
    if (*microseconds < MAX_NAP_MICROSECONDS) *microseconds += *microseconds / 4;
}

/* next_line sleeps until a whole new line has been written. */
static char *next_line(void) {
    static char *line;
    static size_t capacity;
    static long offset;
    for (long pause = 200;; nap(&pause)) {
        FILE *orders = fopen(orders_path, "r");
        if (!orders) exit(1); /* tilecheck has gone */
        fseek(orders, offset, SEEK_SET);
        long length = getline(&line, &capacity, orders);
        fclose(orders);
        if (length > 0 && line[length - 1] == '\n') {
            offset += length;
            return line;
        }
    }
}

static uint64_t read_number(char **text) { return strtoull(*text, text, 10); }

static void read_list(char **text, int *list, int length) {
    for (int i = 0; i < length; i++) list[i] = (int)read_number(text);
}

static size_t width(int recording) { return recording ? sizeof(Element) : sizeof(int); }

static Element load(const char *at, int recording) {
    return recording ? *(const Element *)at : (Element){*(const unsigned *)at, 0, 0};
}

static void store(char *at, int recording, Element element) {
    if (recording) *(Element *)at = element;
    else *(unsigned *)at = (unsigned)element.sum;
}

static Buffer read_buffer(char **text, int recording) {
    Buffer buffer;
    char *at = buffer.memory = allocate(read_number(text) * width(recording));
    buffer.start = NULL;
    buffer.segments = (int)read_number(text);
    buffer.lengths = allocate(buffer.segments * sizeof(int));
    for (int s = 0; s < buffer.segments; s++) {
        if (s == 1) buffer.start = at;
        Element element;
        int length = buffer.lengths[s] = (int)read_number(text);
        element.sum = read_number(text);
        element.order = read_number(text);
        element.scale = read_number(text);
        for (int i = 0; i < length; i++, element.sum++, at += width(recording)) store(at, recording, element);
    }
    return buffer;
}

static void read_order(char *text, Order *o) {
    int name_length = 0;
    need(sscanf(text, "%31s%n", o->collective, &name_length) == 1, "an order is empty");
    text += name_length;
    int *fields[] = {&o->nonblocking, &o->in_place, &o->recording, &o->root, &o->count, &o->size};
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) read_list(&text, fields[i], 1);
    int *lists[] = {o->members, o->send_counts, o->send_offsets, o->receive_counts, o->receive_offsets};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) read_list(&text, lists[i], o->size);
    o->send = read_buffer(&text, o->recording);
    o->receive = read_buffer(&text, o->recording);
}

static void write_element(FILE *reply, Element e) {
    fprintf(reply, " %" PRIu64 " %" PRIu64 " %" PRIu64, e.sum, e.order, e.scale);
}

/* A segment is described by its first element, the step to its second, how many elements keep that
 * step, and the first that does not. Every element is read. */
static void write_segment(FILE *reply, const char *at, int length, int recording) {
    Element first = load(at, recording), other = first;
    uint64_t step = length > 1 ? load(at + width(recording), recording).sum - first.sum : 0;
    int steady = 1;
    for (; steady < length; steady++) {
        other = load(at + steady * width(recording), recording);
        if (other.sum != first.sum + steady * step || other.order != first.order || other.scale != first.scale) break;
    }
    write_element(reply, first);
    fprintf(reply, " %" PRIu64 " %d", step, steady);
    write_element(reply, other);
}

static void write_and_free(FILE *reply, Buffer buffer, int recording) {
    const char *at = buffer.memory;
    for (int s = 0; s < buffer.segments; at += buffer.lengths[s++] * width(recording))
        write_segment(reply, at, buffer.lengths[s], recording);
    free(buffer.memory);
    free(buffer.lengths);
}

/* record appends the right operand's digits to the left's: associative, and not commutative. */
static void record(void *left_operands, void *right_operands, int *length, MPI_Datatype *type) {
    (void)type;
    const Element *left = left_operands;
    Element *right = right_operands;
    for (int i = 0; i < *length; i++, left++, right++)
        *right = (Element){left->sum + right->sum, left->order * right->scale + right->order, left->scale * right->scale};
}

/* communicator makes each group's once. Only its members take part, so the others stay asleep. */
static MPI_Comm communicator(Order *o) {
    static Communicator *known;
    int world_size, in_order = 1;
    MPI_Comm_size(MPI_COMM_WORLD, &world_size);
    for (int i = 0; i < o->size; i++) in_order = in_order && o->members[i] == i;
    if (in_order && o->size == world_size) return MPI_COMM_WORLD;
    for (Communicator *c = known; c; c = c->next)
        if (c->size == o->size && !memcmp(c->members, o->members, o->size * sizeof(int))) return c->handle;

    Communicator *c = allocate(sizeof *c);
    MPI_Group world, group;
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    MPI_Group_incl(world, o->size, o->members, &group);
    need(MPI_Comm_create_group(MPI_COMM_WORLD, group, 0, &c->handle) == MPI_SUCCESS, "MPI_Comm_create_group failed");
    MPI_Comm_set_errhandler(c->handle, MPI_ERRORS_RETURN);
    MPI_Group_free(&group);
    MPI_Group_free(&world);
    c->size = o->size;
    memcpy(c->members, o->members, sizeof c->members);
    c->next = known;
    known = c;
    return c->handle;
}

static int start_call(Order *o, MPI_Comm comm, MPI_Request *request) {
    MPI_Datatype type = o->recording ? recording_type : MPI_INT;
    MPI_Op op = o->recording ? recording_operator : MPI_SUM;
    void *send = o->in_place ? MPI_IN_PLACE : o->send.start, *receive = o->receive.start;
    void *scattered = o->in_place ? MPI_IN_PLACE : receive;
    int count = o->count, root = o->root;

#define CALL(blocking, immediate, ...)     \
    if (!strcmp(o->collective, #blocking)) \
    return o->nonblocking ? immediate(__VA_ARGS__, comm, request) : blocking(__VA_ARGS__, comm)

    CALL(MPI_Bcast, MPI_Ibcast, receive, count, type, root);
    CALL(MPI_Scatter, MPI_Iscatter, o->send.start, count, type, scattered, count, type, root);
    CALL(MPI_Scatterv, MPI_Iscatterv, o->send.start, o->send_counts, o->send_offsets, type, scattered, count, type, root);
    CALL(MPI_Gather, MPI_Igather, send, count, type, receive, count, type, root);
    CALL(MPI_Gatherv, MPI_Igatherv, send, count, type, receive, o->receive_counts, o->receive_offsets, type, root);
    CALL(MPI_Allgather, MPI_Iallgather, send, count, type, receive, count, type);
    CALL(MPI_Allgatherv, MPI_Iallgatherv, send, count, type, receive, o->receive_counts, o->receive_offsets, type);
    CALL(MPI_Alltoall, MPI_Ialltoall, send, count, type, receive, count, type);
    CALL(MPI_Alltoallv, MPI_Ialltoallv, send, o->send_counts, o->send_offsets, type,
         receive, o->receive_counts, o->receive_offsets, type);
    CALL(MPI_Reduce, MPI_Ireduce, send, receive, count, type, op, root);
    CALL(MPI_Allreduce, MPI_Iallreduce, send, receive, count, type, op);
    CALL(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, send, receive, count, type, op);
    CALL(MPI_Reduce_scatter, MPI_Ireduce_scatter, send, receive, o->send_counts, type, op);
    CALL(MPI_Scan, MPI_Iscan, send, receive, count, type, op);
    CALL(MPI_Exscan, MPI_Iexscan, send, receive, count, type, op);
    need(0, "an order names no collective");
    return MPI_ERR_OTHER;
}

/* await sleeps between looks, since MPI_Wait may spin on a core that another rank needs. */
static int await(MPI_Request *request) {
    int done = 0;
    for (int looks = 1; MPI_Request_get_status(*request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !done; looks++) {
        long pause = 20;
        if (looks % LOOKS_PER_NAP == 0) nap(&pause);
    }
    return MPI_Wait(request, MPI_STATUS_IGNORE);
}

static void reply_with_text(FILE *reply, const char *text) {
    for (fputc(' ', reply); *text; text++) fputc(*text == '\n' ? '\t' : *text, reply);
    end_reply(reply);
}

static void obey(char *line) {
    Order order;
    read_order(line, &order);
    MPI_Comm comm = communicator(&order);
    end_reply(begin_reply("calling"));

    MPI_Request request = MPI_REQUEST_NULL;
    int code = start_call(&order, comm, &request);
    if (code == MPI_SUCCESS && order.nonblocking) code = await(&request);
    if (code != MPI_SUCCESS) {
        char text[MPI_MAX_ERROR_STRING] = "";
        int length;
        MPI_Error_string(code, text, &length);
        reply_with_text(begin_reply("error"), text);
        return; /* the library may still hold the buffers */
    }
    FILE *reply = begin_reply("saw");
    write_and_free(reply, order.send, order.recording);
    write_and_free(reply, order.receive, order.recording);
    end_reply(reply);
}

static void greet(const char *program) {
    static char version[MPI_MAX_LIBRARY_VERSION_STRING];
    int rank, size, length;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Get_library_version(version, &length);
    const char *slash = strrchr(program, '/');
    int folder_length = slash ? (int)(slash - program) + 1 : 0;
    snprintf(orders_path, sizeof orders_path, "%.*sorders.%d", folder_length, program, rank);
    snprintf(replies_path, sizeof replies_path, "%.*sreplies.%d", folder_length, program, rank);
    FILE *reply = begin_reply("ready");
    fprintf(reply, " %d", size);
    version[strcspn(version, ",\n")] = '\0';
    reply_with_text(reply, version);
}

int main(int argc, char **argv) {
    const char *program = argv[0];
    MPI_Init(&argc, &argv);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Type_contiguous(3, MPI_UINT64_T, &recording_type);
    MPI_Type_commit(&recording_type);
    MPI_Op_create(record, 0, &recording_operator);
    greet(program);
    for (char *line; strcmp(line = next_line(), "stop\n");) obey(line);
    MPI_Op_free(&recording_operator);
    MPI_Type_free(&recording_type);
    MPI_Finalize();
    return 0;
}
