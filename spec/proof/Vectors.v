(** Schedules that the definitions of Contract.v compute, for a Go test to hold the router to.
    The cases come from a fixed stream of numbers, so they are the same every time. *)
From Coq Require Import NArith.
From Tilecheck Require Import Contract.

(** [draw seed use bound] is below [bound], and unrelated to the draws of other seeds and uses. *)
Definition stir (x : N) : N := let y := N.land (x * 2654435761 + 40503) 4294967295 in N.lxor y (N.shiftr y 15).
Definition draw (seed : N) (use bound : nat) : nat := N.to_nat (stir (stir (stir seed + N.of_nat use)) mod N.of_nat bound).

Definition shapes : list shape :=
  [[]] ++ map (fun n => [n]) (seq 1 20) ++ [[31]; [32]; [33]] ++
  flat_map (fun rows => map (fun columns => [rows; columns]) (seq 1 6)) (seq 1 5) ++
  [[2; 8]; [8; 2]; [4; 8]; [2; 2; 2]; [3; 2; 4]; [2; 1; 5]; [1; 3; 3]; [3; 3; 3]; [4; 3; 1]; [2; 2; 2; 2]; [2; 3; 1; 3]].

(** Strides with the last dimension fastest, and [gap] ranks between the copies along each. *)
Fixpoint row_major (gap : nat) (s : shape) : list (nat * nat) :=
  match s with
  | [] => []
  | n :: rest => let later := row_major gap rest in (n, span later + 1 + gap) :: later
  end.

Definition tile_for (seed : N) (s : shape) : tile :=
  match draw seed 0 4 with
  | 0 => {| offset := 3; dims := row_major 1 s |}
  | 1 => {| offset := 1; dims := rev (row_major 0 (rev s)) |}
  | _ => {| offset := 0; dims := row_major 0 s |}
  end.

(** None, a few, most, or all of a prefix. *)
Definition failed_for (seed : N) (ranks : list rank) : list rank :=
  match draw seed 1 5 with
  | 0 => []
  | 1 => firstn (draw seed 2 (S (length ranks))) ranks
  | 2 => filter (fun r => 0 <? draw seed (10 + r) 3) ranks
  | _ => filter (fun r => draw seed (10 + r) 4 =? 0) ranks
  end.

(** The ranks that go ahead of coordinate order: none, a root, or many. *)
Definition preferred_for (seed : N) (ranks : list rank) : list rank :=
  let pick use := nth (draw seed use (length ranks)) ranks 0 in
  match draw seed 3 4 with 0 => [pick 4] | 1 => map pick (seq 200 (length ranks)) | _ => [] end.

(** A tiling is written as [0] for block, [1] for bisection and [2; k] for fanout:k. *)
Definition tilings : list (list nat * tiling) :=
  [([0], block); ([1], bisection)] ++ map (fun k => ([2; k], fanout k)) [1; 2; 3; 4; 7].

(** A row is: tiling, order (0 for BFS), offset, sizes, strides, down, preferred, entries, senders, receivers. *)
Definition row (seed : N) (s : shape) (named : list nat * tiling) (by_level : bool) : list (list N) :=
  let t := tile_for seed s in
  let failed := failed_for seed (members t) in
  let preferred := preferred_for seed (members t) in
  let p := {| tile_of := t; tiling_of := snd named; order_of := if by_level then BFS else DFS;
              down := fun r => existsb (Nat.eqb r) failed; priority := preferred ++ members t |} in
  let steps := schedule p in
  map (map N.of_nat)
    [fst named; [if by_level then 0 else 1]; [offset t]; s; map snd (dims t); failed; preferred;
     entries p; senders steps; receivers steps].

(** Each batch has every shape, by every tiling, in both orders. *)
Definition batch (number : N) : list (list (list N)) :=
  let cases := list_prod shapes (list_prod tilings [true; false]) in
  map (fun '(i, (s, (named, by_level))) => row (number * 10000 + N.of_nat i) s named by_level)
    (combine (seq 0 (length cases)) cases).

Open Scope N_scope.
Set Printing Depth 1000000.
Set Printing Width 1000000.
Compute batch 1.
Compute batch 2.
Compute batch 3.
