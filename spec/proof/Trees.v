(** What follows for any list of steps that runs, whoever made it. *)
From Tilecheck Require Import Contract Boxes.

Lemma senders_hold steps : forall have, runs have steps -> incl (senders steps) (have ++ receivers steps).
Proof.
  induction steps as [|[from to] steps IH]; simpl; [easy|]. intros have [Hfrom Hlater] r [<-|Hr]; [auto using in_or_app|].
  apply (IH _ Hlater) in Hr. simpl in Hr. rewrite in_app_iff in *. simpl. tauto.
Qed.

(** A property that each step passes on reaches every receiver. *)
Lemma passed_on (P : rank -> Prop) steps : forall have, runs have steps ->
  (forall from to, In (from, to) steps -> P from -> P to) -> (forall r, In r have -> P r) ->
  forall r, In r (receivers steps) -> P r.
Proof.
  induction steps as [|[from to] steps IH]; simpl; [easy|]. intros have [Hfrom Hlater] Hstep Hhave.
  assert (P to) by eauto. intros r [<-|Hr]; auto.
  apply (IH _ Hlater); eauto. intros ? [<-|?]; auto.
Qed.

Lemma senders_reverse steps : Permutation (senders (reverse steps)) (receivers steps).
Proof. unfold senders, reverse. now rewrite <- Permutation_rev, map_map. Qed.

Lemma contributions_first from to later r :
  contributions (reverse ((from, to) :: later)) r =
  if r =? from then contributions (reverse later) r ++ contributions (reverse later) to else contributions (reverse later) r.
Proof. unfold contributions, reduce, reverse. simpl. now rewrite fold_left_app. Qed.

Lemma add_to_one (held : rank -> list rank) extra from have : NoDup have -> In from have ->
  Permutation (flat_map (fun r => if r =? from then held r ++ extra else held r) have) (extra ++ flat_map held have).
Proof.
  induction 1 as [|a have Hnew _ IH]; [easy|]. simpl. destruct (Nat.eqb_spec a from) as [->|Hother].
  - intros _. rewrite !flat_map_concat_map, (map_ext_in _ held), <- app_assoc; [apply Permutation_app_swap_app|].
    intros r Hr. destruct (Nat.eqb_spec r from); now subst.
  - intros [?|H]; [easy|]. rewrite (IH H). apply Permutation_app_swap_app.
Qed.

(** Reversed, the steps bring the input of every receiver to those that [have] the message at the start. *)
Lemma converges steps : forall have, runs have steps -> NoDup (have ++ receivers steps) ->
  Permutation (flat_map (contributions (reverse steps)) have) (have ++ receivers steps).
Proof.
  induction steps as [|[from to] steps IH]; simpl; intros have Hruns Hdistinct.
  - clear. induction have; simpl; auto.
  - destruct Hruns as [Hfrom Hlater]. rewrite (flat_map_ext _ _ (contributions_first from to steps)).
    rewrite add_to_one; [|now apply NoDup_app_iff in Hdistinct|auto].
    rewrite <- Permutation_middle in *. now apply (IH (to :: have)).
Qed.
