/* The MPI side of `tilecheck conform --mpi`. It reads memory from a file, makes the calls that it is told
 * to make, and writes the memory back. It knows nothing of what the memory should hold.
 *
 * Its files lie beside the program. Package mailbox describes them and the replies, and wire.go the orders.
 */
#define _POSIX_C_SOURCE 200809L
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Open MPI had persistent collectives before it claimed MPI 4, at first as an extension. */
#if defined(OPEN_MPI) && OMPI_MAJOR_VERSION == 4
#include <mpi-ext.h>
#endif
#if MPI_VERSION >= 4 || (defined(OPEN_MPI) && OMPI_MAJOR_VERSION >= 5)
#define PERSISTENT(name, ...) MPI_##name##_init(__VA_ARGS__, MPI_INFO_NULL, &c->request)
#elif defined(OMPI_HAVE_MPI_EXT_PCOLLREQ)
#define PERSISTENT(name, ...) MPIX_##name##_init(__VA_ARGS__, MPI_INFO_NULL, &c->request)
#else
#define NO_PERSISTENT
#define PERSISTENT(name, ...) MPI_ERR_OTHER
#endif

enum { MAX_RANKS = 64, MAX_CALLS = 8, MAX_NAME = 128, MAX_PATH = 4096, MAX_NAP_MICROSECONDS = 2000, LOOKS_PER_NAP = 32 };
enum { BLOCKING, NONBLOCKING, PERSISTENT_MODE };
enum { IN_PLACE = -1, NULL_ARGUMENT = -2, JUNK_ARGUMENT = -3 };
enum { CONTIGUOUS, STRIDED, PAIRS, VIEWS };
enum { NO_TOPOLOGY, GRID, GRAPH, DISTRIBUTED_GRAPH };
enum { RECORDED_LANES = 3 };

/* The arguments for one buffer. The lists point into the storage, unless they are to be ignored. */
typedef struct {
    void *buffer;
    int count, *counts, *offsets;
    MPI_Datatype type, *types;
    MPI_Count *large_counts;
    MPI_Aint *large_offsets;
    struct {
        int counts[MAX_RANKS], offsets[MAX_RANKS];
        MPI_Datatype types[MAX_RANKS];
        MPI_Count large_counts[MAX_RANKS];
        MPI_Aint large_offsets[MAX_RANKS];
    } storage;
} Side;

typedef struct {
    char collective[MAX_NAME], variable[MAX_NAME], value[MAX_NAME];
    int mode, large, overlaps, late, root;
    size_t bytes;
    char *memory;
    MPI_Op op;
    MPI_Comm comm;
    MPI_Request request;
    Side send, receive;
} Call;

static char orders_path[MAX_PATH], replies_path[MAX_PATH], memory_path[MAX_PATH];
static const char *forced_at_launch = "";
static MPI_Datatype recorded_type;
static MPI_Op recorded_operator;

/* ---- The mailbox ---- */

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
static void end_reply(FILE *reply, const char *text) {
    fputc(' ', reply);
    for (; *text; text++) fputc(*text == '\n' ? '\t' : *text, reply);
    fputc('\n', reply);
    fclose(reply);
}

static void say(const char *word, const char *text) { end_reply(begin_reply(word), text); }

/* need ends the driver over trouble of its own, which must not be blamed on a collective. */
static void need(int condition, const char *complaint) {
    if (condition) return;
    say("trouble", complaint);
    exit(1);
}

static void nap(long *microseconds) {
    struct timespec pause = {0, *microseconds * 1000};
    nanosleep(&pause, NULL);
    if (*microseconds < MAX_NAP_MICROSECONDS) *microseconds += *microseconds / 4;
}

/* next_line sleeps until a whole new line has been written. Meanwhile it probes now and then: a library may
 * finish its part in a call only when it is next entered, and a rank that waits for that does not hang. */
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
        int arrived;
        if (pause >= MAX_NAP_MICROSECONDS) MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &arrived, MPI_STATUS_IGNORE);
    }
}

static void transfer_memory(Call *calls, int count, int writing) {
    FILE *file = fopen(memory_path, "r+b");
    need(file != NULL, "the memory file cannot be opened");
    for (Call *c = calls; c < calls + count; c++)
        need((writing ? fwrite(c->memory, 1, c->bytes, file) : fread(c->memory, 1, c->bytes, file)) == c->bytes,
             "the memory file is short");
    need(fclose(file) == 0, "the memory file cannot be written");
}

/* ---- Operators, datatypes and algorithms ---- */

/* record is the non-commutative operator. operators.go explains it. */
static void record(void *left_operands, void *right_operands, int *length, MPI_Datatype *type) {
    MPI_Aint lower, extent;
    MPI_Type_get_extent(*type, &lower, &extent);
    for (int i = 0; i < *length * RECORDED_LANES; i++) {
        size_t at = i / RECORDED_LANES * (extent / sizeof(uint64_t)) + i % RECORDED_LANES;
        uint64_t left = ((uint64_t *)left_operands)[at], right = ((uint64_t *)right_operands)[at];
        uint64_t order = left >> 32;
        for (uint64_t operands = right >> 58; operands > 0; operands--) order *= 9;
        order = (order + (right >> 32)) & 0x3ffffff;
        ((uint64_t *)right_operands)[at] = ((left >> 58) + (right >> 58)) << 58 | order << 32 | (uint32_t)(left + right);
    }
}

#define NAMED(handle) if (!strcmp(name, #handle)) return handle

static MPI_Op operator_named(const char *name) {
    NAMED(MPI_SUM); NAMED(MPI_PROD); NAMED(MPI_MIN); NAMED(MPI_MAX); NAMED(MPI_MINLOC); NAMED(MPI_MAXLOC);
    NAMED(MPI_BAND); NAMED(MPI_BOR); NAMED(MPI_BXOR); NAMED(MPI_LAND); NAMED(MPI_LOR); NAMED(MPI_LXOR);
    need(!strcmp(name, "recorded"), "an order names no operator");
    return recorded_operator;
}

static MPI_Datatype type_named(const char *name) {
    NAMED(MPI_INT); NAMED(MPI_UNSIGNED); NAMED(MPI_SIGNED_CHAR); NAMED(MPI_UNSIGNED_CHAR);
    NAMED(MPI_SHORT); NAMED(MPI_UNSIGNED_SHORT); NAMED(MPI_LONG); NAMED(MPI_UNSIGNED_LONG);
    NAMED(MPI_LONG_LONG); NAMED(MPI_UNSIGNED_LONG_LONG);
    NAMED(MPI_INT8_T); NAMED(MPI_INT16_T); NAMED(MPI_INT32_T); NAMED(MPI_INT64_T);
    NAMED(MPI_UINT8_T); NAMED(MPI_UINT16_T); NAMED(MPI_UINT32_T); NAMED(MPI_UINT64_T);
    NAMED(MPI_AINT); NAMED(MPI_OFFSET); NAMED(MPI_COUNT);
    NAMED(MPI_BYTE); NAMED(MPI_C_BOOL); NAMED(MPI_2INT); NAMED(MPI_FLOAT); NAMED(MPI_DOUBLE);
    need(!strcmp(name, "recorded"), "an order names no type");
    return recorded_type;
}

/* views_of returns a datatype for each view of an element. view.go says where they put the elements. */
static const MPI_Datatype *views_of(MPI_Datatype element, int width) {
    static MPI_Datatype known[64][VIEWS];
    static int count;
    for (int i = 0; i < count; i++)
        if (known[i][CONTIGUOUS] == element) return known[i];

    MPI_Datatype *views = known[count++], pair;
    int size, places[] = {3, 1};
    MPI_Type_size(element, &size);
    need(size == width, "a type does not have the size that it has on 64-bit Unix");
    views[CONTIGUOUS] = element;
    MPI_Type_create_resized(element, 0, 2 * width, &views[STRIDED]);
    MPI_Type_create_indexed_block(2, 1, places, element, &pair);
    MPI_Type_create_resized(pair, 0, 5 * width, &views[PAIRS]);
    MPI_Type_free(&pair);
    MPI_Type_commit(&views[STRIDED]);
    MPI_Type_commit(&views[PAIRS]);
    return views;
}

/* Open MPI's algorithms are the values of its control variables, which the tool interface reads and writes. */
#ifdef OPEN_MPI
static int describe_variable(int index, char *name, MPI_T_enum *values) {
    int length = MAX_NAME, none = 0, verbosity, binding, scope, count;
    MPI_Datatype type;
    if (MPI_T_cvar_get_info(index, name, &length, &verbosity, &type, values, NULL, &none, &binding, &scope) != MPI_SUCCESS ||
        strncmp(name, "coll_", 5) || !strstr(name, "_algorithm") || *values == MPI_T_ENUM_NULL)
        return 0;
    return MPI_T_enum_get_info(*values, &count, NULL, &none) == MPI_SUCCESS ? count : 0;
}

static int describe_value(MPI_T_enum values, int item, char *name) {
    int value, length = MAX_NAME;
    MPI_T_enum_get_item(values, item, &value, name, &length);
    return value;
}

static int write_variable(int index, int value) {
    int count;
    MPI_T_cvar_handle handle;
    if (MPI_T_cvar_handle_alloc(index, NULL, &handle, &count) != MPI_SUCCESS) return 0;
    int code = MPI_T_cvar_write(handle, &value);
    MPI_T_cvar_handle_free(&handle);
    return code == MPI_SUCCESS;
}

/* list_algorithms also sets each variable to 0, which leaves the choice to the library, and names those that refuse. */
static void list_algorithms(FILE *reply) {
    int variables = 0;
    char variable[MAX_NAME], value[MAX_NAME];
    MPI_T_enum values;
    MPI_T_cvar_get_num(&variables);
    for (int index = 0; index < variables; index++)
        for (int item = 0, items = describe_variable(index, variable, &values); item < items; item++) {
            describe_value(values, item, value);
            fprintf(reply, " %s=%s", variable, value);
            if (item == 0 && !write_variable(index, 0)) fprintf(reply, " fixed:%s", variable);
        }
}

static void force_algorithm(const char *variable, const char *wanted) {
    int index, written = 0;
    char name[MAX_NAME];
    MPI_T_enum values;
    if (!strcmp(variable, "-") || !strcmp(variable, forced_at_launch)) return;
    need(MPI_T_cvar_get_index(variable, &index) == MPI_SUCCESS, "an algorithm's variable is missing");
    for (int item = 0, items = describe_variable(index, name, &values); item < items; item++) {
        int value = describe_value(values, item, name);
        if (!strcmp(name, wanted)) written = write_variable(index, value);
    }
    need(written, "an algorithm cannot be forced");
}
#else
#define list_algorithms(reply) ((void)0)
#define force_algorithm(variable, wanted) ((void)0)
#endif

/* ---- Reading an order ---- */

static long read_number(char **text) { return strtol(*text, text, 10); }

static int read_list(char **text, int *list) {
    int length = (int)read_number(text);
    for (int i = 0; i < length; i++) list[i] = (int)read_number(text);
    return length;
}

static MPI_Comm *communicator_numbered(long number) {
    static MPI_Comm *known;
    static long count;
    for (; count <= number; count++) {
        known = realloc(known, (count + 1) * sizeof *known);
        need(known != NULL, "out of memory");
        known[count] = MPI_COMM_NULL;
    }
    return &known[number];
}

/* read_group makes each group's communicator once. Only its members take part, so the others stay asleep. */
static MPI_Comm read_group(char **text, int may_be_world) {
    MPI_Comm *comm = communicator_numbered(read_number(text));
    int members[MAX_RANKS], size = read_list(text, members), world_size, in_order = 1;
    if (*comm != MPI_COMM_NULL) return *comm;
    MPI_Comm_size(MPI_COMM_WORLD, &world_size);
    for (int i = 0; i < size; i++) in_order = in_order && members[i] == i;
    if (may_be_world && in_order && size == world_size) {
        *comm = MPI_COMM_WORLD;
        return *comm;
    }

    MPI_Group world, group;
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    MPI_Group_incl(world, size, members, &group);
    need(MPI_Comm_create_group(MPI_COMM_WORLD, group, 0, comm) == MPI_SUCCESS, "MPI_Comm_create_group failed");
    MPI_Comm_set_errhandler(*comm, MPI_ERRORS_RETURN);
    MPI_Group_free(&group);
    MPI_Group_free(&world);
    return *comm;
}

static MPI_Comm read_topology(char **text, MPI_Comm group) {
    static int first[MAX_RANKS], second[MAX_RANKS * MAX_RANKS];
    MPI_Comm *comm = communicator_numbered(read_number(text));
    int kind = (int)read_number(text);
    int firsts = read_list(text, first);
    int seconds = read_list(text, second);
    int *volatile unweighted = MPI_UNWEIGHTED; /* volatile, or GCC warns that it is no array */
    if (*comm != MPI_COMM_NULL) return *comm;
    int code = kind == GRID    ? MPI_Cart_create(group, firsts, first, second, 0, comm)
               : kind == GRAPH ? MPI_Graph_create(group, firsts, first, second, 0, comm)
                               : MPI_Dist_graph_create_adjacent(group, firsts, first, unweighted, seconds, second, unweighted,
                                                                MPI_INFO_NULL, 0, comm);
    need(code == MPI_SUCCESS, "a topology could not be made");
    MPI_Comm_set_errhandler(*comm, MPI_ERRORS_RETURN);
    return *comm;
}

/* address gives what is real for a code from 0 up. Junk is in the first page, so that any use of it traps. */
static void *address(long code, void *real) {
    return code == IN_PLACE ? MPI_IN_PLACE : code == NULL_ARGUMENT ? NULL : code == JUNK_ARGUMENT ? (void *)64 : real;
}

static MPI_Datatype datatype(long code, const MPI_Datatype *views) {
    return code == NULL_ARGUMENT ? MPI_DATATYPE_NULL : code == JUNK_ARGUMENT ? MPI_LONG_DOUBLE : views[code];
}

static void read_side(char **text, Side *s, char *memory, const MPI_Datatype *views) {
    int codes[MAX_RANKS];
    long offset = read_number(text);
    s->buffer = address(offset, offset < 0 ? NULL : memory + offset);
    s->count = (int)read_number(text);
    s->type = datatype(read_number(text), views);
    long lists = read_number(text);
    read_list(text, s->storage.counts);
    read_list(text, s->storage.offsets);
    for (int i = 0, blocks = read_list(text, codes); i < blocks; i++) {
        s->storage.types[i] = datatype(codes[i], views);
        s->storage.large_counts[i] = s->storage.counts[i];
        s->storage.large_offsets[i] = s->storage.offsets[i];
    }
    s->counts = address(lists, s->storage.counts);
    s->offsets = address(lists, s->storage.offsets);
    s->types = address(lists, s->storage.types);
    s->large_counts = address(lists, s->storage.large_counts);
    s->large_offsets = address(lists, s->storage.large_offsets);
}

static void read_order(char *text, Call *c) {
    char type[MAX_NAME], op[MAX_NAME];
    int length = 0;
    need(sscanf(text, "%127s %127s %127s %127s %127s%n", c->collective, type, op, c->variable, c->value, &length) == 5,
         "an order is cut short");
    text += length;
    int *fields[] = {&c->mode, &c->large, &c->overlaps, &c->late, &c->root};
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) *fields[i] = (int)read_number(&text);
    const MPI_Datatype *views = views_of(type_named(type), (int)read_number(&text));
    c->bytes = read_number(&text);
    c->memory = malloc(c->bytes + 1);
    need(c->memory != NULL, "out of memory");
    c->op = operator_named(op);
    c->request = MPI_REQUEST_NULL;
    force_algorithm(c->variable, c->value);
    MPI_Comm group = read_group(&text, !strcmp(c->variable, "-"));
    c->comm = read_topology(&text, group);
    read_side(&text, &c->send, c->memory, views);
    read_side(&text, &c->receive, c->memory, views);
}

/* ---- Making the calls ---- */

#define ONE(side) c->side.buffer, c->side.count, c->side.type
#define V(side, counts, offsets) c->side.buffer, c->side.counts, c->side.offsets, c->side.type
#define W(side, counts, offsets) c->side.buffer, c->side.counts, c->side.offsets, c->side.types
#define REDUCTION(counts) c->send.buffer, c->receive.buffer, c->send.counts, c->send.type, c->op

#define COLLECTIVES(CALL, counts, offsets)                                                           \
    CALL(Bcast, Ibcast, ONE(receive), c->root, c->comm);                                             \
    CALL(Scatter, Iscatter, ONE(send), ONE(receive), c->root, c->comm);                              \
    CALL(Scatterv, Iscatterv, V(send, counts, offsets), ONE(receive), c->root, c->comm);             \
    CALL(Gather, Igather, ONE(send), ONE(receive), c->root, c->comm);                                \
    CALL(Gatherv, Igatherv, ONE(send), V(receive, counts, offsets), c->root, c->comm);               \
    CALL(Allgather, Iallgather, ONE(send), ONE(receive), c->comm);                                   \
    CALL(Allgatherv, Iallgatherv, ONE(send), V(receive, counts, offsets), c->comm);                  \
    CALL(Alltoall, Ialltoall, ONE(send), ONE(receive), c->comm);                                     \
    CALL(Alltoallv, Ialltoallv, V(send, counts, offsets), V(receive, counts, offsets), c->comm);     \
    CALL(Alltoallw, Ialltoallw, W(send, counts, offsets), W(receive, counts, offsets), c->comm);     \
    CALL(Reduce, Ireduce, REDUCTION(count), c->root, c->comm);                                       \
    CALL(Allreduce, Iallreduce, REDUCTION(count), c->comm);                                          \
    CALL(Reduce_scatter_block, Ireduce_scatter_block, REDUCTION(count), c->comm);                    \
    CALL(Reduce_scatter, Ireduce_scatter, REDUCTION(counts), c->comm);                               \
    CALL(Scan, Iscan, REDUCTION(count), c->comm);                                                    \
    CALL(Exscan, Iexscan, REDUCTION(count), c->comm);                                                \
    CALL(Neighbor_allgather, Ineighbor_allgather, ONE(send), ONE(receive), c->comm);                 \
    CALL(Neighbor_allgatherv, Ineighbor_allgatherv, ONE(send), V(receive, counts, offsets), c->comm); \
    CALL(Neighbor_alltoall, Ineighbor_alltoall, ONE(send), ONE(receive), c->comm);                   \
    CALL(Neighbor_alltoallv, Ineighbor_alltoallv, V(send, counts, offsets), V(receive, counts, offsets), c->comm); \
    CALL(Neighbor_alltoallw, Ineighbor_alltoallw, W(send, counts, large_offsets), W(receive, counts, large_offsets), c->comm)

#define CALL(name, immediate, ...)                                                     \
    if (!strcmp(c->collective, "MPI_" #name))                                          \
    return c->mode == BLOCKING      ? MPI_##name(__VA_ARGS__)                          \
           : c->mode == NONBLOCKING ? MPI_##immediate(__VA_ARGS__, &c->request)        \
                                    : PERSISTENT(name, __VA_ARGS__)

#define CALL_LARGE(name, immediate, ...)                                               \
    if (c->large && !strcmp(c->collective, "MPI_" #name))                              \
    return c->mode == BLOCKING      ? MPI_##name##_c(__VA_ARGS__)                      \
           : c->mode == NONBLOCKING ? MPI_##immediate##_c(__VA_ARGS__, &c->request)    \
                                    : MPI_##name##_init_c(__VA_ARGS__, MPI_INFO_NULL, &c->request)

static int invoke(Call *c) {
#if MPI_VERSION >= 4
    COLLECTIVES(CALL_LARGE, large_counts, large_offsets);
#endif
    COLLECTIVES(CALL, counts, offsets);
    CALL(Barrier, Ibarrier, c->comm);
    need(0, "an order names no collective");
    return MPI_ERR_OTHER;
}

/* await sleeps between looks, since MPI_Wait may spin on a core that another rank needs. */
static int await(MPI_Request *request) {
    int done = 0;
    for (long looks = 1; MPI_Request_get_status(*request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !done; looks++) {
        long pause = looks < 1000 * LOOKS_PER_NAP ? 20 : MAX_NAP_MICROSECONDS / 4;
        if (looks % LOOKS_PER_NAP == 0) nap(&pause);
    }
    return MPI_Wait(request, MPI_STATUS_IGNORE);
}

#define TRY(call)                              \
    do {                                       \
        int code = call;                       \
        if (code != MPI_SUCCESS) return code;  \
    } while (0)

/* make_calls starts the calls in order, and waits for them last first. A persistent call is always alone.
 * It first runs once on zeros, so that what is judged is a restart on new data. */
static int make_calls(Call *calls, int count) {
    int persistent = calls->mode == PERSISTENT_MODE;
    if (persistent) {
        say("calling", "");
        memset(calls->memory, 0, calls->bytes);
        TRY(invoke(calls));
        TRY(MPI_Start(&calls->request));
        TRY(await(&calls->request));
    }
    transfer_memory(calls, count, 0);
    if (calls->late) {
        say("held", "");
        next_line();
    }
    say("calling", "");
    for (int i = 0; i < count; i++) TRY(persistent ? MPI_Start(&calls[i].request) : invoke(&calls[i]));
    for (int i = count - 1; i >= 0 && calls->mode != BLOCKING; i--) TRY(await(&calls[i].request));
    return persistent ? MPI_Request_free(&calls->request) : MPI_SUCCESS;
}

static void obey(char *line) {
    static Call calls[MAX_CALLS];
    int count = 0;
    read_order(line, &calls[count++]);
    while (calls[count - 1].overlaps) read_order(next_line(), &calls[count++]);
    int code = make_calls(calls, count);
    if (code != MPI_SUCCESS) {
        char text[MPI_MAX_ERROR_STRING] = "";
        int length;
        MPI_Error_string(code, text, &length);
        say("error", text);
        return; /* the library may still hold the memory */
    }
    force_algorithm(calls->variable, "ignore");
    transfer_memory(calls, count, 1);
    for (int i = 0; i < count; i++) free(calls[i].memory);
    say("done", "");
}

static void greet(const char *program, int algorithms) {
    static char version[MPI_MAX_LIBRARY_VERSION_STRING];
    int rank, size, length;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Get_library_version(version, &length);
    const char *slash = strrchr(program, '/');
    int folder_length = slash ? (int)(slash - program) + 1 : 0;
    snprintf(orders_path, sizeof orders_path, "%.*sorders.%d", folder_length, program, rank);
    snprintf(replies_path, sizeof replies_path, "%.*sreplies.%d", folder_length, program, rank);
    snprintf(memory_path, sizeof memory_path, "%.*smemory.%d", folder_length, program, rank);
    FILE *reply = begin_reply("ready");
    fprintf(reply, " %d%s", size, MPI_VERSION >= 4 ? " large" : "");
#ifndef NO_PERSISTENT
    fputs(" persistent", reply);
#endif
    if (algorithms) list_algorithms(reply);
    fputc(';', reply);
    version[strcspn(version, ",\n")] = '\0';
    end_reply(reply, version);
}

/* The arguments are none, or "algorithms" and then perhaps a variable and the value to launch with. */
int main(int argc, char **argv) {
    const char *program = argv[0];
    int algorithms = argc > 1, threads;
    if (algorithms) setenv("OMPI_MCA_coll_tuned_use_dynamic_rules", "1", 1);
    if (argc > 3) {
        char name[2 * MAX_NAME];
        forced_at_launch = argv[2];
        snprintf(name, sizeof name, "OMPI_MCA_%s", argv[2]);
        setenv(name, argv[3], 1);
    }
    MPI_Init(&argc, &argv);
    if (algorithms) MPI_T_init_thread(MPI_THREAD_SINGLE, &threads);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Type_contiguous(RECORDED_LANES, MPI_UINT64_T, &recorded_type);
    MPI_Type_commit(&recorded_type);
    MPI_Op_create(record, 0, &recorded_operator);
    greet(program, algorithms);
    for (char *line = next_line(); strcmp(line, "stop\n"); line = next_line()) obey(line);
    if (algorithms) MPI_T_finalize();
    MPI_Finalize();
    return 0;
}
