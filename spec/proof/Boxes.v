(** Facts about lists and about the points of boxes. *)
From Coq Require Import Lia.
From Tilecheck Require Import Contract.

Lemma flat_map_map {A B C} (f : B -> list C) (g : A -> B) l : flat_map f (map g l) = flat_map (fun x => f (g x)) l.
Proof. induction l; simpl; congruence. Qed.

Lemma map_flat_map {A B C} (f : B -> C) (g : A -> list B) l : map f (flat_map g l) = flat_map (fun x => map f (g x)) l.
Proof. induction l; simpl; rewrite ?map_app; congruence. Qed.

Lemma filter_flat_map {A B} (f : B -> bool) (g : A -> list B) l :
  filter f (flat_map g l) = flat_map (fun x => filter f (g x)) l.
Proof. induction l; simpl; rewrite ?filter_app; congruence. Qed.

Lemma permute_filter {A} (f : A -> bool) l m : Permutation l m -> Permutation (filter f l) (filter f m).
Proof.
  induction 1; simpl; eauto using perm_trans.
  - destruct (f x); auto.
  - destruct (f x), (f y); auto using perm_swap.
Qed.

Lemma NoDup_app_iff {A} (l m : list A) : NoDup (l ++ m) <-> NoDup l /\ NoDup m /\ forall x, In x l -> ~ In x m.
Proof.
  induction l as [|a l IH]; simpl.
  - intuition constructor.
  - rewrite !NoDup_cons_iff, IH, in_app_iff. split; [intuition (subst; eauto) | firstorder].
Qed.

Lemma NoDup_flat_map_each {A B} (f : A -> list B) l x : NoDup (flat_map f l) -> In x l -> NoDup (f x).
Proof. induction l; simpl; [easy|]. rewrite NoDup_app_iff. intuition (subst; auto). Qed.

Lemma NoDup_map_iff {A B} (f : A -> B) l :
  NoDup l -> NoDup (map f l) <-> forall x y, In x l -> In y l -> f x = f y -> x = y.
Proof.
  induction 1 as [|a l Ha _ IH]; simpl.
  - split; [easy | constructor].
  - rewrite NoDup_cons_iff, IH, in_map_iff. split.
    + intros [Hnew Hinj] x y [<-|Hx] [<-|Hy] E; auto; exfalso; eauto.
    + intros Hinj. split; auto. intros (x & E & Hx). apply Ha. rewrite <- (Hinj x a); auto.
Qed.

Lemma in_points_cons p start size rest :
  In p (points ((start, size) :: rest)) <-> exists i q, p = i :: q /\ start <= i < start + size /\ In q (points rest).
Proof.
  simpl. rewrite in_flat_map. split.
  - intros (i & Hi & Hp). apply in_seq in Hi. apply in_map_iff in Hp as (q & <- & Hq). eauto.
  - intros (i & q & -> & Hi & Hq). exists i. rewrite in_seq. auto using in_map.
Qed.

Lemma point_length b : forall p, In p (points b) -> length p = length b.
Proof.
  induction b as [|[start size] b IH]; intros p H.
  - now destruct H as [<-|[]].
  - apply in_points_cons in H as (i & q & -> & _ & Hq). simpl. auto.
Qed.

Lemma points_NoDup b : NoDup (points b).
Proof.
  induction b as [|[start size] b IH]; simpl.
  - repeat constructor. easy.
  - revert start. induction size as [|size IHsize]; intros start; simpl; [constructor|].
    apply NoDup_app_iff. repeat split; auto.
    + apply NoDup_map_iff; auto. congruence.
    + intros p Hfirst Hlater. apply in_map_iff in Hfirst as (q & <- & _).
      apply (in_points_cons _ (S start) size b) in Hlater as (i & q' & E & Hi & _). inversion E. lia.
Qed.

Lemma volume_cons start size rest : volume ((start, size) :: rest) = size * volume rest.
Proof.
  unfold volume. simpl. revert start. induction size; intros; simpl; auto.
  now rewrite app_length, map_length, IHsize.
Qed.

Lemma volume_sizes b : volume (whole (sizes b)) = volume b.
Proof. induction b as [|[start size] b IH]; simpl; auto. now rewrite !volume_cons, IH. Qed.

Lemma sizes_whole s : sizes (whole s) = s.
Proof. induction s; simpl; congruence. Qed.

(** [shift b] moves a point from the coordinates of [b] to those that [b] is in. *)
Fixpoint shift (b : box) (p : point) : point :=
  match b, p with
  | (origin, _) :: b', i :: p' => origin + i :: shift b' p'
  | _, _ => []
  end.

Lemma seq_plus origin start size : seq (origin + start) size = map (plus origin) (seq start size).
Proof. revert start. induction size; intros; simpl; auto. now rewrite <- IHsize, Nat.add_succ_r. Qed.

Lemma points_place b : forall c, length c = length b -> points (place b c) = map (shift b) (points c).
Proof.
  induction b as [|[origin n] b IH]; intros [|[start size] c] E; try easy. simpl.
  rewrite seq_plus, flat_map_map, map_flat_map. apply flat_map_ext. intros i.
  rewrite IH, !map_map by now inversion E. reflexivity.
Qed.

Lemma sizes_place b : forall c, length c = length b -> sizes (place b c) = sizes c.
Proof. induction b as [|[origin n] b IH]; intros [|[start size] c] E; try easy. simpl. f_equal. auto. Qed.

Lemma place_whole b : place b (whole (sizes b)) = b.
Proof. induction b as [|[origin n] b IH]; simpl; auto. now rewrite IH, Nat.add_0_r. Qed.
