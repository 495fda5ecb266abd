(** The cast contract: every statement that is proved, and every definition that one uses.
    A reviewer need read only this file, beside docs/model.md. Theorems.v says that each statement holds. *)
From Coq Require Export Arith Bool List Permutation Relations.
Export ListNotations.

(** * Shapes and boxes *)

Definition shape := list nat.
Definition point := list nat.

(** A box has a start and a size in each dimension. *)
Definition box := list (nat * nat).
Definition sizes (b : box) : shape := map snd b.
Definition whole (s : shape) : box := map (pair 0) s.

(** The points of a box in coordinate order: the last dimension is fastest. *)
Fixpoint points (b : box) : list point :=
  match b with
  | [] => [[]]
  | (start, size) :: rest => flat_map (fun i => map (cons i) (points rest)) (seq start size)
  end.
Definition volume (b : box) : nat := length (points b).

(** A child's starts are counted from its parent's. *)
Fixpoint place (parent child : box) : box :=
  match parent, child with
  | (origin, _) :: parent', (start, size) :: child' => (origin + start, size) :: place parent' child'
  | _, _ => []
  end.

(** * Tiles *)

Definition rank := nat.

(** Each of [dims] is a size and a stride. *)
Record tile := { offset : rank; dims : list (nat * nat) }.
Definition shape_of (t : tile) : shape := map fst (dims t).

Fixpoint distance (p : point) (dims : list (nat * nat)) : nat :=
  match p, dims with
  | i :: p', (_, stride) :: dims' => i * stride + distance p' dims'
  | _, _ => 0
  end.
Definition rank_of (t : tile) (p : point) : rank := offset t + distance p (dims t).
Definition ranks_in (t : tile) (b : box) : list rank := map (rank_of t) (points b).
Definition members (t : tile) : list rank := ranks_in t (whole (shape_of t)).
Definition distinct (t : tile) : Prop := NoDup (members t).

(** Dimensions nest if, in some order, each stride exceeds what all the later ones span. *)
Definition span (dims : list (nat * nat)) : nat := list_sum (map (fun d => (fst d - 1) * snd d) dims).
Fixpoint descending (dims : list (nat * nat)) : Prop :=
  match dims with
  | [] => True
  | (size, stride) :: rest => (size = 1 \/ span rest < stride) /\ descending rest
  end.
Definition nested (t : tile) : Prop := exists sorted, Permutation sorted (dims t) /\ descending sorted.

(** A selection keeps the indices [first], [first + step], ... below [stop] of dimension [d]. *)
Definition select (t : tile) (d first stop step : nat) : tile :=
  let stride := snd (nth d (dims t) (0, 0)) in
  {| offset := offset t + first * stride;
     dims := firstn d (dims t) ++ ((stop - first - 1) / step + 1, stride * step) :: skipn (S d) (dims t) |}.

(** * Tilings and their premises *)

Record split := { siblings : list box; anchor : box }.
Definition children (cut : split) : list box := siblings cut ++ [anchor cut].
Definition tiling := shape -> split.

Record premises (s : shape) (cut : split) : Prop := {
  inclusion : forall c, In c (children cut) -> points c <> [] /\ incl (points c) (points (whole s));
  cover : Permutation (flat_map points (children cut)) (points (whole s));
  progress : forall c, In c (children cut) -> volume c < volume (whole s);
  anchored : In (map (fun _ => 0) s) (points (anchor cut)) }.

(** The premises hold of a shape and of every shape below it. That is what `tilecheck prove` checks. *)
Inductive meets_premises (f : tiling) (s : shape) : Prop :=
| single : volume (whole s) <= 1 -> meets_premises f s
| divided : premises s (f s) -> (forall c, In c (children (f s)) -> meets_premises f (sizes c)) -> meets_premises f s.

(** * The built-in tilings *)

(** Slabs lie end to end along a first dimension, and are whole in the [rest]. *)
Fixpoint slabs (start : nat) (lengths : list nat) (rest : shape) : list box :=
  match lengths with
  | [] => []
  | n :: more => ((start, n) :: whole rest) :: slabs (start + n) more rest
  end.

(** A split of the later dimensions, at index 0 of the first. *)
Definition at_zero (cut : split) : split :=
  {| siblings := map (cons (0, 1)) (siblings cut); anchor := (0, 1) :: anchor cut |}.
Definition uncut : split := {| siblings := []; anchor := [] |}.

Fixpoint block (s : shape) : split :=
  match s with
  | [] => uncut
  | n :: rest =>
      if n =? 1 then at_zero (block rest)
      else {| siblings := slabs 1 (repeat 1 (n - 1)) rest; anchor := (0, 1) :: whole rest |}
  end.

Fixpoint bisection (s : shape) : split :=
  match s with
  | [] => uncut
  | n :: rest =>
      if n =? 1 then at_zero (bisection rest)
      else {| siblings := slabs (n / 2) [n - n / 2] rest; anchor := (0, n / 2) :: whole rest |}
  end.

(** [total] as a sum of [groups] numbers that are as equal as can be, the larger first. *)
Definition evenly (total groups : nat) : list nat :=
  repeat (total / groups + 1) (total mod groups) ++ repeat (total / groups) (groups - total mod groups).

(** Each active dimension gets one sibling, and the [spare] ones are dealt from the left. *)
Fixpoint deal (spare : nat) (s : shape) : split :=
  match s with
  | [] => uncut
  | n :: rest =>
      if n =? 1 then at_zero (deal spare rest)
      else let extra := min spare (n - 2) in
           let later := at_zero (deal (spare - extra) rest) in
           {| siblings := slabs 1 (evenly (n - 1) (1 + extra)) rest ++ siblings later; anchor := anchor later |}
  end.
Definition fanout (k : nat) : tiling := fun s => deal (k - length (filter (Nat.ltb 1) s)) s.

(** * Routing *)

Inductive order := BFS | DFS.

(** The [priority] lists ranks, the most preferred first. Any order of the members is such a list. *)
Record plan := { tile_of : tile; tiling_of : tiling; order_of : order; down : rank -> bool; priority : list rank }.

(** A step is a sender and a receiver. *)
Definition step : Set := rank * rank.

Section Routing.
  Variable p : plan.

  Definition live (b : box) : list rank := filter (fun r => negb (down p r)) (ranks_in (tile_of p) b).

  (** The live member of a box that comes first by priority. *)
  Definition representative (b : box) : option rank :=
    let candidates := live b in find (fun r => existsb (Nat.eqb r) candidates) (priority p).

  (** The parts of a box are its siblings, its anchor's siblings, and so on down to its root alone.
      Here and below, [fuel] only bounds the recursion; the volume is always enough. *)
  Fixpoint chain (fuel : nat) (b : box) : list box :=
    match fuel, volume b <=? 1 with
    | S fuel', false =>
        let cut := tiling_of p (sizes b) in map (place b) (siblings cut) ++ chain fuel' (place b (anchor cut))
    | _, _ => [b]
    end.
  Definition parts (b : box) : list box := if volume b <=? 1 then [] else chain (volume b) b.

  Definition listed (o : option rank) : list rank := match o with Some r => [r] | None => [] end.
  Definition representatives (boxes : list box) : list rank := flat_map (fun b => listed (representative b)) boxes.

  (** A box's representative sends to that of each other part that has a live member. *)
  Definition visit (b : box) : list step :=
    match representative b with
    | Some from => map (pair from) (filter (fun to => negb (to =? from)) (representatives (parts b)))
    | None => []
    end.

  Fixpoint depth_first (fuel : nat) (b : box) : list step :=
    match fuel with 0 => [] | S fuel' => visit b ++ flat_map (depth_first fuel') (parts b) end.

  Fixpoint breadth_first (fuel : nat) (level : list box) : list step :=
    match fuel with 0 => [] | S fuel' => flat_map visit level ++ breadth_first fuel' (flat_map parts level) end.

  Definition everything : box := whole (shape_of (tile_of p)).
  Definition live_members : list rank := live everything.

  (** The ingress, or nothing if every member is down. *)
  Definition entries : list rank := representatives [everything].

  Definition schedule : list step :=
    match order_of p with
    | BFS => breadth_first (S (volume everything)) [everything]
    | DFS => depth_first (S (volume everything)) everything
    end.

  Definition lawful : Prop :=
    distinct (tile_of p) /\ meets_premises (tiling_of p) (shape_of (tile_of p)) /\ incl (members (tile_of p)) (priority p).
End Routing.

Definition senders (steps : list step) : list rank := map fst steps.
Definition receivers (steps : list step) : list rank := map snd steps.

(** Steps run from top to bottom if each sender is among those that [have] the message by then. *)
Fixpoint runs (have : list rank) (steps : list step) : Prop :=
  match steps with
  | [] => True
  | (from, to) :: later => In from have /\ runs (to :: have) later
  end.

(** * Reversal and reduce *)

Definition flip (s : step) : step := (snd s, fst s).
Definition reverse (steps : list step) : list step := rev (map flip steps).

(** What each rank holds after a reduce: at each step the receiver combines its own value with the sender's. *)
Definition reduce {A} (combine : A -> A -> A) (inputs : rank -> A) (steps : list step) : rank -> A :=
  fold_left (fun held s r => if r =? snd s then combine (held r) (held (fst s)) else held r) steps inputs.

(** Whose inputs a rank ends with. Joining lists records every operand, so it stands for any operator. *)
Definition contributions (steps : list step) : rank -> list rank := reduce (@app rank) (fun r => [r]) steps.

(** * The statements *)

(** cast/ingress: there is an ingress exactly when a member is live, and it is live. *)
Definition ingress_statement := forall p, lawful p ->
  (live_members p = [] /\ entries p = []) \/ (exists ingress, entries p = [ingress] /\ In ingress (live_members p)).

(** cast/exactly-once: the ingress and the receivers are the live members, each once. *)
Definition exactly_once_statement := forall p, lawful p ->
  Permutation (entries p ++ receivers (schedule p)) (live_members p) /\ NoDup (entries p ++ receivers (schedule p)).

(** cast/members-only and cast/live-only: nobody else sends or receives. *)
Definition live_members_only_statement := forall p, lawful p ->
  forall r, In r (senders (schedule p) ++ receivers (schedule p)) -> In r (members (tile_of p)) /\ down p r = false.

(** cast/causal: each sender is the ingress, or has received before it sends. *)
Definition causal_statement := forall p, lawful p -> runs (entries p) (schedule p).

(** cast/reachable: a chain of steps leads from the ingress to every live member. *)
Definition reachable_statement := forall p, lawful p ->
  forall r, In r (live_members p) ->
  exists ingress, In ingress (entries p) /\ clos_refl_trans rank (fun from to => In (from, to) (schedule p)) ingress r.

(** cast/converge: reversed, each live member but the ingress sends once, and the ingress ends with each one's input once. *)
Definition convergence_statement := forall p ingress, lawful p -> entries p = [ingress] ->
  Permutation (ingress :: senders (reverse (schedule p))) (live_members p) /\
  Permutation (contributions (reverse (schedule p)) ingress) (live_members p).

(** The built-in tilings meet the premises for every shape, so the contract holds of them with no bound. *)
Definition block_statement := forall s, meets_premises block s.
Definition bisection_statement := forall s, meets_premises bisection s.
Definition fanout_statement := forall k s, meets_premises (fanout k) s.

Definition nested_statement := forall t, nested t -> distinct t.
Definition selection_statement := forall t d first stop step,
  distinct t -> first < stop <= nth d (shape_of t) 0 -> 0 < step -> distinct (select t d first stop step).
