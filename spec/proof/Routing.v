(** Routing gives a spanning tree of the live members, in an order that runs. *)
From Coq Require Import Lia.
From Tilecheck Require Import Contract Boxes Parts.

Local Notation count r l := (count_occ Nat.eq_dec l r).

Lemma runs_weaken steps : forall have more, incl have more -> runs have steps -> runs more steps.
Proof.
  induction steps as [|[from to] steps IH]; simpl; auto. intros have more Hincl [Hfrom Hlater].
  split; auto. eapply IH; [|exact Hlater]. auto using incl_cons, in_eq, incl_tl.
Qed.

Lemma runs_app first later : forall have, runs have first -> runs (receivers first ++ have) later -> runs have (first ++ later).
Proof.
  induction first as [|[from to] first IH]; simpl; auto. intros have [Hfrom Hfirst] Hlater.
  split; auto. apply IH; auto. eapply runs_weaken; [|exact Hlater].
  intros r. simpl. rewrite !in_app_iff. simpl. tauto.
Qed.

Lemma runs_from_held steps : forall have, incl (senders steps) have -> runs have steps.
Proof.
  induction steps as [|[from to] steps IH]; simpl; auto. intros have [Hfrom Hlater]%incl_cons_inv.
  auto using incl_tl.
Qed.

Lemma take_out (from : rank) l : NoDup l -> In from l -> Permutation (from :: filter (fun to => negb (to =? from)) l) l.
Proof.
  intros Hdistinct Hfrom. apply NoDup_Permutation; auto.
  - constructor; auto using NoDup_filter. rewrite filter_In, Nat.eqb_refl. easy.
  - intros r. simpl. rewrite filter_In. destruct (Nat.eqb_spec r from); subst; simpl; intuition congruence.
Qed.

Section Routing.
  Variable p : plan.

  Lemma among_live r b : existsb (Nat.eqb r) (live p b) = true <-> In r (live p b).
  Proof.
    rewrite existsb_exists. split; [now intros (x & Hx & ->%Nat.eqb_eq) | eauto using Nat.eqb_refl].
  Qed.

  Lemma representative_live b r : representative p b = Some r -> In r (live p b).
  Proof. intros [_ H]%find_some. now apply among_live. Qed.

  Lemma no_representative b : incl (live p b) (priority p) -> representative p b = None -> live p b = [].
  Proof.
    intros Hranked Hnone. apply incl_l_nil. intros r Hr.
    pose proof (find_none _ _ Hnone r (Hranked r Hr)) as H. apply among_live in Hr. simpl in H. congruence.
  Qed.

  (** A representative also represents any part that holds it. *)
  Lemma represents_part b c r :
    incl (live p c) (live p b) -> representative p b = Some r -> In r (live p c) -> representative p c = Some r.
  Proof.
    unfold representative. intros Hincl H Hr. induction (priority p) as [|x later IH]; simpl in *; [easy|].
    destruct (existsb (Nat.eqb x) (live p b)) eqn:Hb.
    - inversion H. subst. now rewrite (proj2 (among_live r c) Hr).
    - destruct (existsb (Nat.eqb x) (live p c)) eqn:Hc; auto.
      apply among_live, Hincl, among_live in Hc. congruence.
  Qed.

  Lemma representatives_live boxes : incl (representatives p boxes) (flat_map (live p) boxes).
  Proof.
    intros r (b & Hb & Hr)%in_flat_map. apply in_flat_map. exists b. split; auto.
    destruct (representative p b) eqn:E; [|easy]. destruct Hr as [<-|[]]. now apply representative_live.
  Qed.

  Lemma representatives_distinct boxes : NoDup (flat_map (live p) boxes) -> NoDup (representatives p boxes).
  Proof.
    induction boxes as [|b boxes IH]; simpl; auto. intros (_ & Hlater & Hapart)%NoDup_app_iff.
    destruct (representative p b) as [r|] eqn:E; simpl; auto. constructor; auto.
    intros H. apply (Hapart r); [now apply representative_live | now apply representatives_live].
  Qed.

  (** What routing needs of a box, and keeps for its parts. *)
  Definition routable (b : box) : Prop := sound p b /\ NoDup (live p b) /\ incl (live p b) (priority p).

  Lemma part_live b c : sound p b -> 1 < volume b -> In c (parts p b) -> incl (live p c) (live p b).
  Proof. intros Hsound Hlarge Hc r Hr. rewrite <- parts_live by auto. apply in_flat_map. eauto. Qed.

  Lemma part_routable b c : routable b -> In c (parts p b) -> routable c /\ volume c < volume b.
  Proof.
    intros (Hsound & Hdistinct & Hranked) Hc.
    assert (Hlarge : 1 < volume b) by (unfold parts in Hc; now destruct (Nat.leb_spec (volume b) 1)).
    destruct (proj2 (parts_partition p b Hsound Hlarge) c Hc). repeat split; auto; [| |lia].
    - apply (NoDup_flat_map_each _ (parts p b)); auto. now rewrite parts_live.
    - eapply incl_tran; eauto using part_live.
  Qed.

  (** A visit reaches the representative of each part, but for the one that the box's own represents. *)
  Lemma visit_reaches b : routable b -> 1 < volume b ->
    Permutation (listed (representative p b) ++ receivers (visit p b)) (representatives p (parts p b)).
  Proof.
    intros (Hsound & Hdistinct & Hranked) Hlarge. pose proof (parts_live p b Hsound Hlarge) as Hparts.
    unfold visit, receivers. destruct (representative p b) as [from|] eqn:E; simpl.
    - rewrite map_map, map_id. apply take_out; [apply representatives_distinct; now rewrite Hparts|].
      pose proof (representative_live b from E) as Hfrom. rewrite <- Hparts in Hfrom.
      apply in_flat_map in Hfrom as (c & Hc & Hfrom). apply in_flat_map. exists c. split; auto.
      rewrite (represents_part b c from); simpl; auto using part_live.
    - rewrite (incl_l_nil (l := representatives p (parts p b))); auto.
      intros r Hr%representatives_live. now rewrite Hparts, (no_representative b) in Hr.
  Qed.

  Lemma single_member b : routable b -> volume b <= 1 -> listed (representative p b) = live p b.
  Proof.
    intros (_ & _ & Hranked) Hsmall. destruct (representative p b) as [r|] eqn:E; [|now rewrite no_representative].
    apply representative_live in E. revert E Hsmall. unfold live, ranks_in, volume.
    destruct (points b) as [|q [|]]; simpl; [easy| |lia]. destruct (negb _); [|easy]. now intros [<-|[]].
  Qed.

  (** Steps serve some boxes if, from the boxes' representatives, they run and reach each other live member once. *)
  Definition serves (boxes : list box) (steps : list step) : Prop :=
    (forall r, count r (representatives p boxes) + count r (receivers steps) = count r (flat_map (live p) boxes)) /\
    runs (representatives p boxes) steps.

  Lemma serves_nothing : serves [] [].
  Proof. easy. Qed.

  Lemma serves_app boxes more steps later : serves boxes steps -> serves more later -> serves (boxes ++ more) (steps ++ later).
  Proof.
    unfold serves, representatives, receivers. intros [Hcount Hruns] [Hcount' Hruns']. rewrite !flat_map_app, map_app. split.
    - intros r. rewrite !count_occ_app, <- Hcount, <- Hcount'. unfold step, rank in *. lia.
    - apply runs_app; [revert Hruns | revert Hruns']; apply runs_weaken; intros r; rewrite !in_app_iff; auto.
  Qed.

  (** One visit: who has been reached, less who is still to be served, stays the same. *)
  Lemma visit_balance b r : routable b ->
    count r (listed (representative p b)) + count r (receivers (visit p b)) + count r (flat_map (live p) (parts p b)) =
    count r (representatives p (parts p b)) + count r (live p b).
  Proof.
    intros H. destruct (Nat.leb_spec (volume b) 1) as [Hsmall|Hlarge].
    - rewrite single_member by auto. unfold visit, parts. rewrite (proj2 (Nat.leb_le _ _) Hsmall).
      destruct (representative p b); simpl; lia.
    - rewrite <- count_occ_app. f_equal; apply Permutation_count_occ; [now apply visit_reaches | apply parts_live; auto; apply H].
  Qed.

  Lemma visit_senders b : incl (senders (visit p b)) (listed (representative p b)).
  Proof.
    unfold visit, senders. destruct (representative p b); [|easy]. rewrite map_map. now intros ? (? & <- & _)%in_map_iff; left.
  Qed.

  Lemma serves_level level later : (forall b, In b level -> routable b) ->
    serves (flat_map (parts p) level) later -> serves level (flat_map (visit p) level ++ later).
  Proof.
    intros Hlevel [Hcount Hruns]. split.
    - intros r. specialize (Hcount r). unfold receivers in *. rewrite map_app, count_occ_app.
      enough (count r (representatives p level) + count r (receivers (flat_map (visit p) level)) +
              count r (flat_map (live p) (flat_map (parts p) level)) =
              count r (representatives p (flat_map (parts p) level)) + count r (flat_map (live p) level))
        by (unfold receivers, step, rank in *; lia).
      clear Hcount Hruns. induction level as [|b level IH]; auto.
      pose proof (visit_balance b r (Hlevel b (in_eq _ _))) as Hb. specialize (IH (fun c H => Hlevel c (in_cons _ _ _ H))).
      unfold representatives, receivers in *. simpl. rewrite !flat_map_app, map_app, !count_occ_app. unfold step, rank in *. lia.
    - apply runs_app.
      + apply runs_from_held. unfold senders. rewrite map_flat_map. intros r (b & Hb & Hr)%in_flat_map.
        apply in_flat_map. exists b. split; auto. now apply visit_senders.
      + eapply runs_weaken; [|exact Hruns]. intros r (c & (b & Hb & Hc)%in_flat_map & Hr)%in_flat_map.
        assert (Hlarge : 1 < volume b) by (unfold parts in Hc; now destruct (Nat.leb_spec (volume b) 1)).
        assert (H : In r (representatives p (parts p b))) by (apply in_flat_map; eauto).
        rewrite <- visit_reaches in H by auto. unfold receivers, representatives. rewrite map_flat_map.
        rewrite in_app_iff, !in_flat_map in *. destruct H; eauto.
  Qed.

  Lemma breadth_first_serves fuel : forall level,
    (forall b, In b level -> routable b /\ volume b < fuel) -> serves level (breadth_first p fuel level).
  Proof.
    induction fuel as [|fuel IH]; intros level H.
    - destruct level as [|b ?]; [easy|]. destruct (H b (in_eq _ _)). lia.
    - apply serves_level; [apply H|]. apply IH. intros c (b & Hb & Hc)%in_flat_map.
      destruct (H b Hb) as [Hroutable ?], (part_routable b c Hroutable Hc). split; [auto|lia].
  Qed.

  Lemma depth_first_serves fuel : forall b, routable b -> volume b < fuel -> serves [b] (depth_first p fuel b).
  Proof.
    induction fuel as [|fuel IH]; intros b Hroutable Hfuel; [lia|].
    simpl. rewrite <- (app_nil_r (visit p b)). apply (serves_level [b]); [now intros ? [<-|[]]|].
    simpl. rewrite app_nil_r. pose proof (fun c => part_routable b c Hroutable) as Hparts.
    induction (parts p b) as [|c others IHothers]; [easy|].
    apply (serves_app [c]); [|auto using in_cons]. destruct (Hparts c (in_eq _ _)). apply IH; [auto|lia].
  Qed.

  Lemma everything_routable : lawful p -> routable (everything p).
  Proof.
    intros (Hdistinct & Hpremises & Hranked). repeat split.
    - unfold sound, everything. now rewrite sizes_whole.
    - now apply NoDup_filter.
    - intros r [Hr _]%filter_In. auto.
  Qed.

  Lemma schedule_serves : lawful p -> serves [everything p] (schedule p).
  Proof.
    intros H%everything_routable. unfold schedule. destruct (order_of p).
    - apply breadth_first_serves. intros b [<-|[]]. auto.
    - apply depth_first_serves; auto.
  Qed.

  Lemma schedule_spans : lawful p -> Permutation (entries p ++ receivers (schedule p)) (live_members p).
  Proof.
    intros [H _]%schedule_serves. apply (Permutation_count_occ Nat.eq_dec). intros r.
    rewrite count_occ_app. etransitivity; [apply H|]. simpl. now rewrite app_nil_r.
  Qed.
End Routing.
