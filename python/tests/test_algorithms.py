import http
import inspect

import pytest

import tilecheck


def broken_laws(subject, **flags):
    with pytest.raises(tilecheck.Violated) as caught:
        tilecheck.assert_holds(subject, **flags)
    return {result.law: result for result in caught.value.report.violations}


def direct(rank):
    """Any collective that only moves data, with a message for each pair."""
    senders = [rank.root] if rank.op in ("broadcast", "scatter") else range(rank.size)
    receivers = [rank.root] if rank.op == "gather" else range(rank.size)
    if rank.op == "exchange":
        for peer in range(rank.size):
            rank.send(peer, rank.input[peer], tag=1)
        for peer in range(rank.size):
            rank.receive(peer, rank.output[peer], tag=1)
    if rank.id in senders:
        for peer in receivers:
            rank.send(peer, rank.input.block(peer) if rank.op in ("scatter", "alltoall", "exchange") else rank.input)
    if rank.id in receivers:
        for peer in senders:
            rank.receive(peer, rank.output if rank.op in ("broadcast", "scatter") else rank.output.block(peer))


def summed(rank):
    """Any collective that combines, with a message for each pair."""
    senders = {"scan": rank.id + 1, "exscan": rank.id}.get(rank.op, rank.size)
    receivers = {"reduce": [rank.root], "scan": range(rank.id, rank.size), "exscan": range(rank.id + 1, rank.size)}
    for peer in receivers.get(rank.op, range(rank.size)):
        rank.send(peer, rank.input.block(peer) if rank.op == "reduce-scatter" else rank.input)
    if rank.op != "reduce" or rank.id == rank.root:
        rank.clear(rank.output)
        for peer in range(senders):
            rank.receive_combine(peer, rank.output)


def test_buffers_have_the_lengths_that_the_binary_gives_them():
    options = {"uneven": True, "in_place": True, "max_members": 4, "operator": "ordered"}
    moving = tilecheck.algorithm("broadcast", "scatter", "gather", "AllGather", "all_to_all", "exchange", **options)
    combining = tilecheck.algorithm("reduce", "allreduce", "reduce_scatter", "scan", "exscan", **options)
    assert tilecheck.assert_holds(moving(direct))
    assert tilecheck.assert_holds(combining(summed))


def test_an_index_past_the_edge_is_not_wrapped_or_cut():
    for chunks in (lambda rank: rank.input[-1], lambda rank: rank.input[0 : rank.count + 1]):

        @tilecheck.algorithm("allreduce", max_members=1)
        def reads_past_the_edge(rank, chunks=chunks):
            rank.copy(chunks(rank), rank.scratch[: len(chunks(rank))])
            rank.copy(rank.input, rank.output)

        assert "program/in-bounds" in broken_laws(reads_past_the_edge)


def shifting(exchange):
    @tilecheck.algorithm("alltoall", buffer=0, max_members=4)
    def shift(rank):
        rank.copy(rank.input.block(rank.id), rank.output.block(rank.id))
        for distance in range(1, rank.size):
            to, source = (rank.id + distance) % rank.size, (rank.id - distance) % rank.size
            exchange(rank, to, rank.input.block(to), source, rank.output.block(source))

    return shift


def test_sendrecv_needs_no_buffer_but_a_send_before_a_receive_does():
    def in_turn(rank, to, src, source, dst):
        rank.send(to, src)
        rank.receive(source, dst)

    assert tilecheck.assert_holds(shifting(tilecheck.Rank.sendrecv))
    assert broken_laws(shifting(in_turn))["program/no-deadlock"].counterexample["ranks"] == 2


def test_requests_keep_their_order_and_a_blocking_message_comes_after_them():
    def chunk_by_chunk(rank, to, src, source, dst):
        receives = [rank.ireceive(source, chunk) for chunk in dst]
        sends = [rank.isend(to, chunk) for chunk in src[: len(src) - 1]]
        rank.send(to, src[len(src) - 1])
        for request in sends + receives:
            request.wait()

    assert tilecheck.assert_holds(shifting(chunk_by_chunk))


def test_a_buffer_that_is_used_before_its_wait_is_a_race():
    def too_soon(rank, to, src, source, dst):
        staged = rank.scratch[: len(dst)]
        receiving = rank.ireceive(source, staged)
        rank.send(to, src)
        rank.copy(staged, dst)
        receiving.wait()

    assert "program/no-race" in broken_laws(shifting(too_soon))


def test_a_request_that_nobody_waits_for_is_named():
    def forgetful(rank, to, src, source, dst):
        rank.isend(to, src)
        rank.receive(source, dst)

    line = inspect.getsourcelines(forgetful)[1] + 1
    message = broken_laws(shifting(forgetful))["conform/no-crash"].message
    assert f"without waiting for the request of test_algorithms.py:{line}" in message


@pytest.mark.parametrize("joined", [True, False])
def test_a_thread_starts_after_its_maker_and_is_ordered_only_by_a_join(joined):
    @tilecheck.algorithm("allreduce", max_members=1)
    def staged(rank):
        first, second = rank.scratch[: 2 * rank.count].split(2)
        rank.copy(rank.input, first)
        with rank.thread() as outer:
            with rank.thread() as inner:
                rank.copy(first, second)
            inner.join()  # and outer has no step of its own to carry that
        if joined:
            outer.join()
        rank.copy(second, rank.output)

    if joined:
        assert tilecheck.assert_holds(staged)
    else:
        assert "program/no-race" in broken_laws(staged)


def test_the_fused_steps_and_a_count_of_its_own():
    @tilecheck.algorithm("allreduce", max_members=5, operator="ordered")
    def chain(rank):
        rank.cut_into(1)
        left, right = (rank.id - 1) % rank.size, (rank.id + 1) % rank.size
        if rank.size == 1:
            raise tilecheck.Unsupported
        if rank.id == 0:
            rank.send(right, rank.input[0])
        else:
            kept = rank.output[0] if right == 0 else None
            rank.receive_combine(left, rank.input[0], kept, swap=True, send_to=right)
        if right != 0:
            rank.receive(left, rank.output[0], send_to=right if right < rank.size - 1 else None)

    assert any("unsupported" in note for note in tilecheck.assert_holds(chain).notes)


@pytest.mark.parametrize("how", ["load", "load_combine", "get", "get without flush"])
def test_reading_a_peer_between_barriers(how):
    def barrier(rank, flag):
        for peer in range(rank.size):
            rank.signal(peer, flag, add=1)
        rank.wait(flag, at_least=rank.size, per_round=rank.size)

    @tilecheck.algorithm("allreduce", max_members=3, rounds=2)
    def pull(rank):
        staged = rank.scratch[: rank.count]
        barrier(rank, "entered")
        rank.clear(rank.output)
        for peer in range(rank.size):
            if how == "load_combine":
                rank.load_combine(peer, rank.input, rank.output)
                continue
            (rank.load if how == "load" else rank.get)(peer, rank.input, staged)
            if how == "get":
                rank.flush(peer)
            rank.combine(staged, rank.output)
        barrier(rank, "done")

    if how == "get without flush":
        assert "program/no-race" in broken_laws(pull)
    else:
        assert tilecheck.assert_holds(pull)


def test_a_put_that_carries_its_flag():
    @tilecheck.algorithm("broadcast", max_members=3)
    def push(rank):
        staged = rank.scratch[: rank.count]
        if rank.id == rank.root:
            for peer in range(rank.size):
                rank.put(peer, rank.input, staged, blocking=True, flag="full", set=1)
        rank.wait("full", equals=1)
        rank.copy(staged, rank.output)

    assert tilecheck.assert_holds(push)


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        (lambda rank: rank.copy(rank.input, rank.scratch[:99]), "differ in length"),
        (lambda rank: rank.copy(0, rank.output), "0 is not chunks"),
        (lambda rank: rank.input[rank.count / 2], "TypeError at test_algorithms.py:"),
        (lambda rank: rank.cut_into(1 + rank.id), "do not all cut the data"),
        (lambda rank: rank.scratch[1:], "scratch has no end"),
        (lambda rank: rank.input.block(1), "no block 1"),
    ],
)
def test_a_misuse_is_told_in_the_users_terms(body, complaint):
    case = {"type": "program", "op": "allreduce", "ranks": 2}
    assert complaint in broken_laws(tilecheck.algorithm("allreduce")(body), case=case)["conform/no-crash"].message


def test_a_wrong_declaration_is_refused():
    with pytest.raises(ValueError, match="'allreduse' is not a collective"):
        tilecheck.algorithm("allreduse")
    with pytest.raises(TypeError, match="name the collective"):
        tilecheck.algorithm(direct)
    with pytest.raises(tilecheck.BadInput, match="operator"):
        tilecheck.assert_holds(tilecheck.algorithm("gather", operator="sum")(direct))
    with pytest.raises(TypeError, match="is not an algorithm"):
        tilecheck.assert_holds(direct)
    with pytest.raises(TypeError, match="assert_holds"):
        tilecheck.check(tilecheck.algorithm("gather")(direct))


def test_checking_nothing_is_no_pass_and_no_assertion_error():
    @tilecheck.algorithm("allreduce")
    def nothing(rank):
        raise tilecheck.Unsupported

    with pytest.raises(tilecheck.CannotTell, match="CANNOT TELL") as caught:
        tilecheck.assert_holds(nothing)
    assert not isinstance(caught.value, AssertionError)
    assert not caught.value.report


@pytest.mark.parametrize("early", ["read", "overwritten", None])
def test_a_wait_for_a_later_message_does_not_free_the_buffer_of_an_earlier_one(early):
    def in_two_pieces(rank, to, src, source, dst):
        outgoing, incoming = rank.scratch[: 2 * len(src)].split(2)
        rank.copy(src, outgoing)
        first_in, second_in = (rank.ireceive(source, piece) for piece in incoming.split(2))
        first_out = rank.isend(to, outgoing.split(2)[0])
        rank.send(to, outgoing.split(2)[1])
        second_in.wait()
        if early != "read":
            first_in.wait()
        if early != "overwritten":
            first_out.wait()
        rank.copy(incoming, dst)
        rank.clear(outgoing)
        first_in.wait()
        first_out.wait()

    if early:
        assert "program/no-race" in broken_laws(shifting(in_two_pieces))
    else:
        assert tilecheck.assert_holds(shifting(in_two_pieces))


def test_a_parameter_arrives_as_the_value_that_was_declared():
    values = [(2, 2), [2, 2], http.HTTPStatus.OK, {1: 2}, 0.5, max, None]
    met = []

    @tilecheck.algorithm("allreduce", max_members=1, parameters={"value": values})
    def alone(rank, value):
        met.append(value)
        rank.copy(rank.input, rank.output)

    assert tilecheck.assert_holds(alone)
    assert {id(value) for value in met} == {id(value) for value in values}
    with pytest.raises(ValueError, match="must look different"):
        tilecheck.algorithm("allreduce", parameters={"order": [lambda: 1, lambda: 2]})(direct)


def test_the_sizes_that_were_judged_are_listed_if_some_are_unsupported():
    @tilecheck.algorithm("allgather", max_members=8)
    def powers_of_two(rank):
        if rank.size.bit_count() > 1:
            raise tilecheck.Unsupported
        assert rank.counts == [rank.count] * rank.size
        direct(rank)

    assert "the sizes that were judged are 1, 2, 4 and 8" in tilecheck.assert_holds(powers_of_two).notes


def test_a_function_whose_body_does_not_run_is_refused():
    def yields(rank):
        yield

    async def awaits(rank):
        pass

    for function in (yields, awaits):
        with pytest.raises(tilecheck.BadInput, match=f"{function.__name__} must be a plain function"):
            tilecheck.assert_holds(tilecheck.algorithm("allreduce")(function))
    with pytest.raises(TypeError, match="is not an algorithm"):
        tilecheck.assert_holds(lambda rank, radix=2: None)
