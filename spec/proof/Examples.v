(** The definitions compute real schedules, the hypotheses can be met, and nearby statements are false. *)
From Coq Require Import Lia.
From Tilecheck Require Import Contract Theorems.

Definition line (n : nat) : tile := {| offset := 0; dims := [(n, 1)] |}.
Definition two_by_four : tile := {| offset := 0; dims := [(2, 4); (4, 1)] |}.

Definition plan_for (t : tile) (f : tiling) (failed : list rank) : plan :=
  {| tile_of := t; tiling_of := f; order_of := BFS; down := fun r => existsb (Nat.eqb r) failed; priority := members t |}.

(** * The schedules that docs/model.md shows *)

Definition halved : plan := plan_for two_by_four bisection [].
Example bisection_of_2x4 : schedule halved = [(0, 4); (0, 2); (0, 1); (4, 6); (4, 5); (2, 3); (6, 7)].
Proof. vm_compute. reflexivity. Qed.

Definition root_down : plan := plan_for (line 6) (fanout 2) [0].
Example around_a_failure : (entries root_down, schedule root_down) = ([1], [(1, 4); (1, 2); (1, 3); (4, 5)]).
Proof. vm_compute. reflexivity. Qed.

Example a_reduce : contributions (reverse (schedule halved)) 0 = [0; 1; 2; 3; 4; 5; 6; 7].
Proof. vm_compute. reflexivity. Qed.

Example every_other_gpu : members (select two_by_four 1 0 4 2) = [0; 2; 4; 6].
Proof. vm_compute. reflexivity. Qed.

(** * The theorems apply *)

Example halved_is_lawful : lawful halved.
Proof.
  split; [|split; [apply bisection_premises | apply incl_refl]].
  apply nested_distinct. exists (dims two_by_four). split; [reflexivity | cbn; lia].
Qed.

Example any_chain_is_lawful n failed : lawful (plan_for (line n) (fanout 1) failed).
Proof.
  split; [|split; [apply fanout_premises | apply incl_refl]].
  apply nested_distinct. exists (dims (line n)). split; [reflexivity | cbn; lia].
Qed.

Example root_down_is_lawful : lawful root_down.
Proof. split; [apply (any_chain_is_lawful 6 []) | split; [apply fanout_premises | apply incl_refl]]. Qed.

(** * A tiling with a gap fails a premise *)

Lemma count_refutes f s : 1 < volume (whole s) ->
  (length (flat_map points (children (f s))) =? volume (whole s)) = false -> ~ meets_premises f s.
Proof.
  intros Hlarge Hdiffers%Nat.eqb_neq [Hsingle|Hpremises _]; [lia|]. apply Hdiffers, Permutation_length, (cover _ _ Hpremises).
Qed.

(** Block without its first sibling. *)
Definition gappy : tiling := fun s => {| siblings := tl (siblings (block s)); anchor := anchor (block s) |}.

Example a_gap_fails_cover : ~ Permutation (flat_map points (children (gappy [3]))) (points (whole [3])).
Proof. now intros H%Permutation_length. Qed.

(** * A false variant of each main theorem *)

(** Exactly once, without the premises. *)
Example not_for_any_tiling : ~ forall p, distinct (tile_of p) -> incl (members (tile_of p)) (priority p) ->
  Permutation (entries p ++ receivers (schedule p)) (live_members p).
Proof.
  intros H. specialize (H (plan_for (line 3) gappy []) (proj1 (any_chain_is_lawful 3 [])) (incl_refl _)).
  apply Permutation_length in H. vm_compute in H. discriminate.
Qed.

(** Exactly once, of the members that are down too. *)
Example not_every_member : ~ forall p, lawful p -> Permutation (entries p ++ receivers (schedule p)) (members (tile_of p)).
Proof. intros H. specialize (H _ root_down_is_lawful). apply Permutation_length in H. vm_compute in H. discriminate. Qed.

(** The ingress is the tile's root. *)
Example not_always_the_root : ~ forall p, lawful p -> entries p = [offset (tile_of p)].
Proof. intros H. specialize (H _ root_down_is_lawful). vm_compute in H. discriminate. Qed.

(** The steps run in any order. *)
Example not_backwards : ~ forall p, lawful p -> runs (entries p) (rev (schedule p)).
Proof. intros H. specialize (H _ halved_is_lawful). vm_compute in H. now destruct H as [[H|[]] _]. Qed.

(** Convergence, with each step flipped but the list not reversed. *)
Example not_just_flipped : ~ forall p ingress, lawful p -> entries p = [ingress] ->
  Permutation (contributions (map flip (schedule p)) ingress) (live_members p).
Proof.
  intros H. specialize (H _ 0 halved_is_lawful eq_refl). apply Permutation_length in H. vm_compute in H. discriminate.
Qed.

(** Each built-in tiling, with a slip in its arithmetic. *)
Definition cutting (lengths : nat -> list nat) (first : nat -> nat) : tiling := fun s =>
  let n := hd 0 s in {| siblings := slabs (first n) (lengths n) (tl s); anchor := (0, first n) :: whole (tl s) |}.

Example not_block_one_short : ~ forall s, meets_premises (cutting (fun n => repeat 1 (n - 2)) (fun _ => 1)) s.
Proof. intros H. specialize (H [3]). revert H. apply count_refutes; vm_compute; auto. Qed.

Example not_bisection_rounded_down : ~ forall s, meets_premises (cutting (fun n => [n / 2]) (fun n => n / 2)) s.
Proof. intros H. specialize (H [3]). revert H. apply count_refutes; vm_compute; auto. Qed.

Example not_fanout_without_remainder : ~ forall s, meets_premises (cutting (fun n => repeat ((n - 1) / 2) 2) (fun _ => 1)) s.
Proof. intros H. specialize (H [4]). revert H. apply count_refutes; vm_compute; auto. Qed.

(** Strides that only reach what the smaller ones span give distinct ranks. *)
Example not_if_strides_touch : ~ distinct {| offset := 0; dims := [(2, 3); (4, 1)] |}.
Proof. intros H. apply (NoDup_remove_2 [0; 1; 2] [3; 4; 5; 6] 3 H). simpl. tauto. Qed.

(** A selection past the end of a dimension has distinct ranks. *)
Example not_past_the_end : ~ distinct (select two_by_four 1 0 5 1).
Proof. intros H. apply (NoDup_remove_2 [0; 1; 2; 3] [4; 5; 6; 7; 8] 4 H). simpl. tauto. Qed.
