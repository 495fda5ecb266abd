(** The built-in tilings meet the premises for every shape. *)
From Coq Require Import Lia.
From Tilecheck Require Import Contract Boxes.

(** The premises, but for progress, in a form that suits induction on the shape. *)
Definition tiles (s : shape) (cut : split) : Prop :=
  Permutation (flat_map points (children cut)) (points (whole s)) /\
  Forall (fun c => 0 < volume c) (children cut) /\
  In (map (fun _ => 0) s) (points (anchor cut)) /\
  (1 < volume (whole s) -> siblings cut <> []).

Lemma tiles_premises s cut : 1 < volume (whole s) -> tiles s cut -> premises s cut.
Proof.
  intros Hlarge (Hcover & Hsome & Hanchor & Hsiblings). rewrite Forall_forall in Hsome. split; auto.
  - intros c Hc. split.
    + intros E. apply Hsome in Hc. unfold volume in Hc. now rewrite E in Hc.
    + intros q Hq. rewrite <- Hcover. apply in_flat_map. eauto.
  - (* There is another child, and it has a point. *)
    intros c Hc. specialize (Hsiblings Hlarge). unfold volume at 2. rewrite <- Hcover.
    assert (Htwo : 2 <= length (children cut)) by (unfold children; rewrite app_length; destruct (siblings cut); simpl; [easy|lia]).
    apply in_split in Hc as (before & after & E). rewrite E in *. rewrite <- Permutation_middle in Htwo |- *.
    assert (Hothers : forall other, In other (before ++ after) -> 0 < volume other).
    { intros other H. apply Hsome. rewrite <- Permutation_middle. now right. }
    destruct (before ++ after) as [|other ?]; simpl in *; [lia|].
    specialize (Hothers other (or_introl eq_refl)). unfold volume in *. rewrite !app_length. lia.
Qed.

Lemma always_tiles (f : tiling) : (forall s, 0 < volume (whole s) -> tiles s (f s)) -> forall s, meets_premises f s.
Proof.
  intros H s. remember (volume (whole s)) as n eqn:E. revert s E. induction n as [n IH] using lt_wf_ind. intros s ->.
  destruct (le_lt_dec (volume (whole s)) 1) as [Hsmall|Hlarge]; [now apply single|].
  assert (Hpremises : premises s (f s)) by (apply tiles_premises, H; lia).
  apply divided; auto. intros c Hc. apply (IH (volume c)); [now apply Hpremises | now rewrite volume_sizes].
Qed.

Lemma volume_whole n rest : volume (whole (n :: rest)) = n * volume (whole rest).
Proof. apply volume_cons. Qed.

Lemma origin_in s : 0 < volume (whole s) -> In (map (fun _ => 0) s) (points (whole s)).
Proof.
  induction s as [|n s IH]; [now left|]. rewrite volume_whole. intros H.
  apply in_points_cons. do 2 eexists. split; [reflexivity|]. split; [nia | apply IH; nia].
Qed.

Lemma points_add start m n rest :
  points ((start, m + n) :: rest) = points ((start, m) :: rest) ++ points ((start + m, n) :: rest).
Proof. simpl. now rewrite seq_app, flat_map_app. Qed.

Lemma slabs_points rest lengths : forall start,
  flat_map points (slabs start lengths rest) = points ((start, list_sum lengths) :: whole rest).
Proof.
  induction lengths as [|n more IH]; intros start; [easy|].
  change (list_sum (n :: more)) with (n + list_sum more). now rewrite points_add, <- IH.
Qed.

Lemma slabs_filled rest lengths : 0 < volume (whole rest) -> Forall (lt 0) lengths ->
  forall start, Forall (fun c => 0 < volume c) (slabs start lengths rest).
Proof. induction 2; intros start; constructor; auto. rewrite volume_cons. nia. Qed.

Lemma tiles_uncut : tiles [] uncut.
Proof. repeat split; cbn; auto. lia. Qed.

Lemma tiles_at_zero rest cut : tiles rest cut -> tiles (1 :: rest) (at_zero cut).
Proof.
  intros (Hcover & Hsome & Hanchor & Hsiblings).
  assert (E : children (at_zero cut) = map (cons (0, 1)) (children cut)) by (unfold children; now rewrite map_app).
  unfold tiles. rewrite E. repeat split.
  - rewrite flat_map_map. simpl. rewrite app_nil_r, <- Hcover, map_flat_map.
    erewrite flat_map_ext; [reflexivity|]. intros c. apply app_nil_r.
  - apply Forall_map. eapply Forall_impl; [|exact Hsome]. intros c. rewrite volume_cons. simpl. lia.
  - apply in_points_cons. do 2 eexists. split; [reflexivity|]. split; [lia|auto].
  - rewrite volume_whole. intros H Hnone%map_eq_nil. apply Hsiblings; [lia|auto].
Qed.

Lemma tiles_unsplit s : 0 < volume (whole s) ->
  Permutation (flat_map points [whole s]) (points (whole s)) /\ Forall (fun c => 0 < volume c) [whole s].
Proof. simpl. rewrite app_nil_r. auto. Qed.

(** Slabs that fill the first dimension from [m] on, beside any tiling of the indices below [m]. *)
Lemma tiles_with_slabs n m lengths rest low :
  0 < volume (whole rest) -> m < n -> list_sum lengths = n - m -> Forall (lt 0) lengths ->
  Permutation (flat_map points (children low)) (points (whole (m :: rest))) ->
  Forall (fun c => 0 < volume c) (children low) ->
  In (map (fun _ => 0) (n :: rest)) (points (anchor low)) ->
  tiles (n :: rest) {| siblings := slabs m lengths rest ++ siblings low; anchor := anchor low |}.
Proof.
  intros Hrest Hm Hsum Hlengths Hcover Hsome Hanchor. unfold tiles, children in *. cbn [siblings anchor].
  rewrite <- app_assoc. repeat split; auto.
  - rewrite flat_map_app, Hcover, slabs_points, Hsum, Permutation_app_comm.
    replace n with (m + (n - m)) at 2 by lia. cbn [whole map]. now rewrite points_add.
  - apply Forall_app. auto using slabs_filled.
  - intros _. destruct lengths; simpl in *; [lia|easy].
Qed.

(** The same where the indices below [m] are the anchor. *)
Lemma tiles_with_anchor n m lengths rest :
  0 < volume (whole rest) -> 0 < m < n -> list_sum lengths = n - m -> Forall (lt 0) lengths ->
  tiles (n :: rest) {| siblings := slabs m lengths rest; anchor := (0, m) :: whole rest |}.
Proof.
  intros Hrest Hm Hsum Hlengths. rewrite <- (app_nil_r (slabs _ _ _)).
  assert (Hlow : 0 < volume (whole (m :: rest))) by (rewrite volume_whole; nia).
  apply (tiles_with_slabs n m lengths rest {| siblings := []; anchor := whole (m :: rest) |}); auto; try lia.
  - now apply tiles_unsplit.
  - now apply tiles_unsplit.
  - now apply (origin_in (m :: rest)).
Qed.

Lemma sum_repeat x n : list_sum (repeat x n) = n * x.
Proof. induction n; simpl; lia. Qed.

Lemma repeat_positive x n : 0 < x -> Forall (lt 0) (repeat x n).
Proof. intros H. apply Forall_forall. now intros y ->%repeat_spec. Qed.

Lemma block_tiles s : 0 < volume (whole s) -> tiles s (block s).
Proof.
  induction s as [|n rest IH]; [intros; apply tiles_uncut|]. rewrite volume_whole. intros H. cbn [block].
  destruct (Nat.eqb_spec n 1) as [->|Hactive]; [apply tiles_at_zero, IH; lia|].
  apply tiles_with_anchor; [nia | nia | rewrite sum_repeat; lia | auto using repeat_positive].
Qed.

Lemma bisection_tiles s : 0 < volume (whole s) -> tiles s (bisection s).
Proof.
  induction s as [|n rest IH]; [intros; apply tiles_uncut|]. rewrite volume_whole. intros H. cbn [bisection].
  destruct (Nat.eqb_spec n 1) as [->|Hactive]; [apply tiles_at_zero, IH; lia|].
  assert (Hhalf : 0 < n / 2 < n) by (split; [apply Nat.div_str_pos | apply Nat.div_lt]; nia).
  generalize dependent (n / 2). intros half Hhalf.
  apply tiles_with_anchor; [nia | auto | simpl; lia | constructor; [lia|auto]].
Qed.

Lemma evenly_sum total groups : 0 < groups -> list_sum (evenly total groups) = total.
Proof.
  intros H. unfold evenly. rewrite list_sum_app, !sum_repeat.
  pose proof (Nat.div_mod total groups ltac:(lia)). pose proof (Nat.mod_upper_bound total groups ltac:(lia)). nia.
Qed.

Lemma evenly_positive total groups : 0 < groups <= total -> Forall (lt 0) (evenly total groups).
Proof. intros H%Nat.div_str_pos. apply Forall_app. split; apply repeat_positive; lia. Qed.

Lemma deal_tiles s : forall spare, 0 < volume (whole s) -> tiles s (deal spare s).
Proof.
  induction s as [|n rest IH]; [intros; apply tiles_uncut|]. rewrite volume_whole. intros spare H. cbn [deal].
  destruct (Nat.eqb_spec n 1) as [->|Hactive]; [apply tiles_at_zero, IH; lia|].
  assert (2 <= n) by nia.
  destruct (tiles_at_zero rest _ (IH (spare - min spare (n - 2)) ltac:(nia))) as (Hcover & Hsome & Hanchor & _).
  apply tiles_with_slabs; auto; [nia | apply evenly_sum; lia | apply evenly_positive; lia].
Qed.
