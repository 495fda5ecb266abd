(** The parts of a box are smaller boxes that partition it. *)
From Coq Require Import Lia.
From Tilecheck Require Import Contract Boxes.

Lemma child_length b cut c : premises (sizes b) cut -> In c (children cut) -> length c = length b.
Proof.
  intros H Hc. destruct (inclusion _ _ H c Hc) as [Hsome Hinside].
  destruct (points c) as [|q ?] eqn:E; [easy|].
  rewrite <- (point_length c q) by (rewrite E; now left).
  rewrite (point_length _ q (Hinside q (or_introl eq_refl))). unfold whole, sizes. now rewrite !map_length.
Qed.

Section Parts.
  Variable p : plan.

  Definition sound (b : box) : Prop := meets_premises (tiling_of p) (sizes b).

  (** [partition b n boxes]: the boxes are sound, have at most [n] points each, and together are [b]. *)
  Definition partition (b : box) (n : nat) (boxes : list box) : Prop :=
    Permutation (flat_map points boxes) (points b) /\ forall c, In c boxes -> sound c /\ volume c <= n.

  Lemma children_partition b : sound b -> 1 < volume b ->
    partition b (volume b - 1) (map (place b) (children (tiling_of p (sizes b)))).
  Proof.
    intros [Hsingle|Hpremises Hbelow] Hlarge; [rewrite volume_sizes in Hsingle; lia|].
    pose proof (fun c => child_length b _ c Hpremises) as Hlength. split.
    - rewrite <- (place_whole b) at 3. rewrite points_place by (unfold whole, sizes; now rewrite !map_length).
      rewrite <- (cover _ _ Hpremises), map_flat_map, flat_map_map, !flat_map_concat_map.
      erewrite map_ext_in; [reflexivity|]. intros c Hc. apply points_place. auto.
    - intros placed H. apply in_map_iff in H as (c & <- & Hc). unfold sound.
      rewrite <- (volume_sizes (place b c)), sizes_place, volume_sizes by auto.
      pose proof (progress _ _ Hpremises c Hc) as Hsmaller. rewrite volume_sizes in Hsmaller. split; [auto|lia].
  Qed.

  (** Replacing the anchor by a partition of it keeps a partition. *)
  Lemma refine_anchor b n boxes last finer :
    partition b n (boxes ++ [last]) -> partition last (volume last) finer -> partition b n (boxes ++ finer).
  Proof.
    intros [Hall Heach] [Hlast Hfiner]. split.
    - rewrite <- Hall, !flat_map_app, Hlast. simpl. now rewrite app_nil_r.
    - intros c [Hc|Hc]%in_app_iff; [auto using in_or_app|].
      destruct (Hfiner c Hc), (Heach last); [apply in_elt|]. split; [auto|lia].
  Qed.

  Lemma chain_step fuel b :
    (forall c, sound c -> partition c (volume c) (chain p fuel c)) ->
    sound b -> 1 < volume b -> partition b (volume b - 1) (chain p (S fuel) b).
  Proof.
    intros IH Hsound Hlarge. simpl. rewrite (proj2 (Nat.leb_gt _ _) Hlarge).
    pose proof (children_partition b Hsound Hlarge) as H. unfold children in H. rewrite map_app in H.
    eapply refine_anchor; [exact H|]. apply IH, H, in_elt.
  Qed.

  Lemma chain_partition fuel : forall b, sound b -> partition b (volume b) (chain p fuel b).
  Proof.
    assert (Hitself : forall b, sound b -> partition b (volume b) [b]).
    { split; [simpl; now rewrite app_nil_r | now intros c [<-|[]]]. }
    induction fuel as [|fuel IH]; intros b Hsound; [now apply Hitself|].
    destruct (Nat.leb_spec (volume b) 1) as [Hsmall|Hlarge].
    - simpl. rewrite (proj2 (Nat.leb_le _ _) Hsmall). auto.
    - destruct (chain_step fuel b IH Hsound Hlarge) as [Hall Heach]. split; auto.
      intros c Hc. destruct (Heach c Hc). split; [auto|lia].
  Qed.

  Lemma parts_partition b : sound b -> 1 < volume b -> partition b (volume b - 1) (parts p b).
  Proof.
    intros Hsound Hlarge. unfold parts. rewrite (proj2 (Nat.leb_gt _ _) Hlarge).
    destruct (volume b) as [|n] eqn:E; [lia|]. rewrite <- E at 1.
    apply chain_step; auto using chain_partition. lia.
  Qed.

  Lemma parts_live b : sound b -> 1 < volume b -> Permutation (flat_map (live p) (parts p b)) (live p b).
  Proof.
    intros Hsound Hlarge. unfold live, ranks_in. rewrite <- filter_flat_map, <- map_flat_map.
    apply permute_filter, Permutation_map, parts_partition; auto.
  Qed.
End Parts.
