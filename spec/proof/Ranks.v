(** When the points of a tile have distinct ranks. *)
From Coq Require Import Lia.
From Tilecheck Require Import Contract Boxes.

Definition within (dims : list (nat * nat)) (p : point) : Prop := Forall2 (fun i d => i < fst d) p dims.

Lemma in_whole dims : forall p, In p (points (whole (map fst dims))) <-> within dims p.
Proof.
  unfold within. induction dims as [|d dims IH]; intros p.
  - split; [now intros [<-|[]] | inversion 1; now left].
  - cbn [map whole]. rewrite in_points_cons. split.
    + intros (i & q & -> & Hi & Hq%IH). constructor; [lia|auto].
    + inversion 1 as [|i ? q ? Hi Hq]. apply IH in Hq. exists i, q. repeat split; auto; lia.
Qed.

Definition injective (dims : list (nat * nat)) : Prop :=
  forall p q, within dims p -> within dims q -> distance p dims = distance q dims -> p = q.

Lemma distinct_iff t : distinct t <-> injective (dims t).
Proof.
  unfold distinct, members, ranks_in, shape_of, injective, rank_of. rewrite NoDup_map_iff by apply points_NoDup.
  split; intros H p q Hp Hq E; apply H; try apply in_whole; auto; lia.
Qed.

Lemma distance_span dims p : within dims p -> distance p dims <= span dims.
Proof. unfold span. induction 1 as [|i [size stride] ? ? Hi]; simpl in *; nia. Qed.

Lemma descending_injective dims : descending dims -> injective dims.
Proof.
  induction dims as [|[size stride] dims IH]; intros Hnest p q Hp Hq E; inversion Hp as [|i ? p' ? Hi Hp']; inversion Hq as [|j ? q' ? Hj Hq']; auto.
  subst. destruct Hnest as [Hstride Hnest]. simpl in *.
  pose proof (distance_span _ _ Hp'). pose proof (distance_span _ _ Hq').
  assert (i = j) by (destruct Hstride; nia). subst. f_equal. apply IH; auto. lia.
Qed.

(** Two points side by side: in each dimension, their two indices and the dimension itself. *)
Definition column : Set := (nat * nat) * (nat * nat).
Definition left_of (cs : list column) : point := map (fun c => fst (fst c)) cs.
Definition right_of (cs : list column) : point := map (fun c => snd (fst c)) cs.

Lemma side_by_side dims p : within dims p -> forall q, within dims q ->
  exists cs, p = left_of cs /\ q = right_of cs /\ dims = map snd cs.
Proof.
  induction 1 as [|i d p dims _ _ IH]; inversion 1 as [|j ? q' ? _ Hq]; [now exists []|].
  destruct (IH _ Hq) as (cs & -> & -> & ->). now exists ((i, j, d) :: cs).
Qed.

Lemma within_columns (index : column -> nat) cs :
  within (map snd cs) (map index cs) <-> Forall (fun c => index c < fst (snd c)) cs.
Proof. unfold within. induction cs; simpl; split; inversion 1; constructor; tauto. Qed.

Lemma distance_permuted (index : column -> nat) cs cs' : Permutation cs cs' ->
  distance (map index cs) (map snd cs) = distance (map index cs') (map snd cs').
Proof. induction 1 as [|[? []]|[? []] [? []]|]; simpl; lia. Qed.

Lemma injective_permuted sorted dims : Permutation sorted dims -> injective sorted -> injective dims.
Proof.
  intros Hperm Hinj p q Hp Hq E. destruct (side_by_side dims p Hp q Hq) as (cs & -> & -> & ->).
  apply Permutation_map_inv in Hperm as (cs' & -> & Hperm). unfold left_of, right_of in *.
  apply map_ext_in. intros c Hc. apply (Permutation_in _ Hperm) in Hc. revert c Hc. apply map_ext_in_iff, Hinj.
  - apply within_columns. apply within_columns in Hp. eapply Permutation_Forall; eauto.
  - apply within_columns. apply within_columns in Hq. eapply Permutation_Forall; eauto.
  - etransitivity; [symmetry; apply distance_permuted, Hperm|]. etransitivity; [exact E|]. now apply distance_permuted.
Qed.

Section Selection.
  Variables first stop step : nat.
  Local Notation selected d dims := (Contract.dims (select {| offset := 0; Contract.dims := dims |} d first stop step)).

  (** The point of the tile that a point of the selection stands for. *)
  Fixpoint widen (d : nat) (p : point) : point :=
    match p, d with
    | [], _ => []
    | i :: rest, 0 => first + i * step :: rest
    | i :: rest, S d' => i :: widen d' rest
    end.

  Lemma widen_injective : 0 < step -> forall d p q, widen d p = widen d q -> p = q.
  Proof. intros Hstep. induction d; intros [|i p] [|j q]; simpl; inversion 1; f_equal; auto. nia. Qed.

  Lemma widen_within : 0 < step -> forall d dims p, first < stop <= nth d (map fst dims) 0 -> within (selected d dims) p ->
    within dims (widen d p) /\
    distance (widen d p) dims = first * snd (nth d dims (0, 0)) + distance p (selected d dims).
  Proof.
    intros Hstep. induction d as [|d IH]; intros [|[size stride] dims] p Hrange Hp; simpl in Hrange; try lia;
      inversion Hp as [|i ? rest ? Hi Hrest]; subst; simpl in *.
    - pose proof (Nat.mul_div_le (stop - first - 1) step ltac:(lia)). split; [constructor; [simpl; nia|auto] | nia].
    - destruct (IH dims rest Hrange Hrest) as [Hwithin ->]. split; [now constructor | lia].
  Qed.

  Lemma selection_injective d dims :
    0 < step -> first < stop <= nth d (map fst dims) 0 -> injective dims -> injective (selected d dims).
  Proof.
    intros Hstep Hrange Hinj p q Hp Hq E. apply (widen_injective Hstep d).
    destruct (widen_within Hstep d dims p Hrange Hp), (widen_within Hstep d dims q Hrange Hq). apply Hinj; auto. lia.
  Qed.
End Selection.
