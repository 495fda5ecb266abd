#!/usr/bin/env python3
"""Print a Promela model of tree all-reduce (reduce up, broadcast down).

Origin: the baseline measured when tilecheck was designed, with type annotations added.

    spin_allreduce.py 16 binary mailbox > m.pml
    spin -a m.pml
    gcc -O2 -DSAFETY -DVECTORSZ=8192 -DMEMLIM=3500 -o pan pan.c
    ./pan -n -m100000

Rank r contributes r+1. Checked: every rank gets the full sum, no rank gets a
further message after it, and (without --crash) no rank waits for ever, which
SPIN reports as an invalid end state.

The model is written to suit SPIN's partial-order reduction: it has no global
variables, and every channel end with a single user is declared xr or xs. SPIN
merges the local statements after a receive itself, so d_step adds nothing.

Networks:
  per-link  one FIFO per directed edge. A parent reads its children in a fixed
            order, or with --any-order from whichever link has a message.
  mailbox   one FIFO inbox per rank; contributions are taken as they arrive.
            --split-down gives the result its own channel. That hand tuning is
            valid because the result always follows every contribution.

--crash lets at most one rank stop before any of its sends or receives. The
victim is picked at the start, because a shared crash budget would make every
step global and defeat the reduction. There is no recovery, so waiting for ever
is then allowed and only the assertions are checked.
"""

import argparse

MAX_RANKS = 128  # SPIN allows 255 channels; per-link needs 2(n-1).


def children(rank: int, n: int, tree: str) -> list[int]:
    if tree == "star":
        return list(range(1, n)) if rank == 0 else []
    return [c for c in (2 * rank + 1, 2 * rank + 2) if c < n]


def process(
    rank: int, parent: int, kids: list[list[int]], opt: argparse.Namespace
) -> tuple[dict[str, str], str]:
    """Return (channel parameter -> global channel, body) for one rank."""
    mailbox = opt.network == "mailbox"
    shared_down = mailbox and not opt.split_down
    mine = kids[rank]
    chans: dict[str, str] = {}
    claims: list[str] = []
    body: list[str] = []

    def bind(name: str, chan: str, claim: str | None) -> str:
        chans[name] = chan
        if claim:
            claims.append(f"{claim} {name};")
        return name

    def step(*options: str) -> None:
        """Emit one communication step, offering the crash before it."""
        if opt.crash:
            options += ("doomed -> goto end_dead",)
            body.append(f"end_{len(body)}:")
        if len(options) == 1:
            body.append(options[0] + ";")
        else:
            body.extend(["if", *(f":: {o}" for o in options), "fi;"])

    if mailbox:
        bind("inbox", f"box{rank}", "xr")
        sources = ["inbox"] * len(mine)
    else:
        sources = [bind(f"from{i}", f"up[{c - 1}]", "xr") for i, c in enumerate(mine)]
    if rank and mailbox:
        alone = len(kids[parent]) == 1 and (parent == 0 or not shared_down)
        bind("to_parent", f"box{parent}", "xs" if alone else None)
    elif rank:
        bind("to_parent", f"up[{rank - 1}]", "xs")
    if rank:
        from_parent = "inbox" if shared_down else bind("from_parent", f"down[{rank - 1}]", "xr")
    for i, c in enumerate(mine):
        if shared_down:
            bind(f"to{i}", f"box{c}", None if kids[c] else "xs")
        else:
            bind(f"to{i}", f"down[{c - 1}]", "xs")

    add = "{}?UP,v -> acc = acc + v; v = 0".format
    if opt.any_order and len(mine) > 1:
        body += ["do", f":: got < {len(mine)} ->"]
        step(*(add(s) + "; got++" for s in sources))
        body += [":: else -> break", "od;"]
    else:
        for s in sources:
            step(add(s))
    if rank:
        step("to_parent!UP,acc -> acc = 0")
        step(f"{from_parent}?DOWN,acc")
    body.append("assert(acc == TOTAL);")
    for i in range(len(mine)):
        step(f"to{i}!DOWN,acc")

    inputs = dict.fromkeys(sources + ([from_parent] if rank else []))
    body += ["end_done:", "if", *(f":: {s}?_,_ -> assert(false)" for s in inputs), "fi;"]
    if opt.crash:
        # A dead rank empties its inbox, or SPIN would store every arrival order.
        body += ["end_dead:", "do :: inbox?_,_ od;" if mailbox and mine else "false;"]
    return chans, "\n".join("  " + line for line in claims + ["short v; byte got;"] + body)


def model(opt: argparse.Namespace) -> str:
    n = opt.n
    kids = [children(r, n, opt.tree) for r in range(n)]
    parent = {c: r for r in range(n) for c in kids[r]}
    out = [f"#define TOTAL {n * (n + 1) // 2}", "mtype = { UP, DOWN };"]
    # Links are arrays: with a name per link, a 128-rank star loses the reduction.
    if opt.network == "mailbox":
        # Sized so that a send never blocks.
        out += [f"chan box{r} = [{max(1, len(kids[r]))}] of {{ mtype, short }};" for r in range(n)]
    else:
        out.append(f"chan up[{n - 1}] = [1] of {{ mtype, short }};")
    if opt.network == "per-link" or opt.split_down:
        out.append(f"chan down[{n - 1}] = [1] of {{ mtype, short }};")

    shapes: dict[tuple[str, str], str] = {}  # Ranks of the same shape share a proctype.
    runs: list[str] = []
    for r in range(n):
        chans, body = process(r, parent.get(r, r), kids, opt)
        params = f"chan {', '.join(chans)}; short acc" + ("; bool doomed" if opt.crash else "")
        name = shapes.setdefault((params, body), f"Rank{len(shapes)}")
        args = [*chans.values(), str(r + 1)] + ([f"victim == {r}"] if opt.crash else [])
        runs.append(f"run {name}({', '.join(args)});")
    out += [f"\nproctype {name}({params}) {{\n{body}\n}}" for (params, body), name in shapes.items()]

    if opt.crash:
        runs = ["if", *(f":: victim = {r}" for r in range(n)), "fi;", *runs]
    out += ["\ninit {", *(["  byte victim;"] if opt.crash else []), "  atomic {"]
    out += ["    " + line for line in runs] + ["  }", "}"]
    return "\n".join(out)


def main() -> None:
    p = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    p.add_argument("n", type=int, help=f"number of ranks, 2 to {MAX_RANKS}")
    p.add_argument("tree", choices=["binary", "star"])
    p.add_argument("network", choices=["per-link", "mailbox"])
    p.add_argument("--crash", action="store_true", help="at most one rank stops, at any point")
    p.add_argument("--any-order", action="store_true", help="per-link only: read children in any order")
    p.add_argument("--split-down", action="store_true", help="mailbox only: own channel for the result")
    opt = p.parse_args()
    if not 2 <= opt.n <= MAX_RANKS:
        p.error(f"n must be between 2 and {MAX_RANKS}")
    if opt.any_order and opt.network != "per-link":
        p.error("--any-order applies to per-link only")
    if opt.split_down and opt.network != "mailbox":
        p.error("--split-down applies to mailbox only")
    print(model(opt))


if __name__ == "__main__":
    main()
