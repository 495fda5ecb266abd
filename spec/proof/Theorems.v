(** Each statement of Contract.v holds. Reports name these theorems. *)
From Tilecheck Require Import Contract Boxes Routing Trees Tilings Ranks.

Theorem ingress_exists : ingress_statement.
Proof.
  intros p (_ & _ & Hranked)%everything_routable. unfold entries, live_members. simpl.
  destruct (representative p (everything p)) as [r|] eqn:E; [right | left].
  - exists r. auto using representative_live.
  - auto using no_representative.
Qed.

Theorem exactly_once : exactly_once_statement.
Proof. intros p H. split; rewrite schedule_spans; auto. now apply everything_routable. Qed.

Theorem causal : causal_statement.
Proof. intros p H. now apply schedule_serves. Qed.

Theorem live_members_only : live_members_only_statement.
Proof.
  intros p H r Hr. assert (Hlive : In r (live_members p)).
  { rewrite <- schedule_spans by auto. apply in_app_iff in Hr as [Hr|Hr]; [|auto using in_or_app].
    now apply (senders_hold _ _ (causal p H)). }
  apply filter_In in Hlive as [Hmember Hup%negb_true_iff]. auto.
Qed.

Theorem reachable : reachable_statement.
Proof.
  intros p H r Hr. rewrite <- schedule_spans in Hr by auto. apply in_app_iff in Hr as [Hr|Hr]; [eauto using rt_refl|].
  revert r Hr. apply (passed_on _ _ _ (causal p H)); [|eauto using rt_refl].
  intros from to Hstep (ingress & Hentry & Hchain). exists ingress. split; auto. eapply rt_trans; [exact Hchain | now apply rt_step].
Qed.

Theorem convergence : convergence_statement.
Proof.
  intros p ingress H E. destruct (exactly_once p H) as [Hall Hdistinct]. pose proof (causal p H) as Hruns.
  rewrite E in *. rewrite <- Hall. split; [now rewrite senders_reverse|].
  rewrite <- (converges _ _ Hruns Hdistinct). simpl. now rewrite app_nil_r.
Qed.

Theorem block_premises : block_statement.
Proof. exact (always_tiles block block_tiles). Qed.

Theorem bisection_premises : bisection_statement.
Proof. exact (always_tiles bisection bisection_tiles). Qed.

Theorem fanout_premises : fanout_statement.
Proof. intros k. apply always_tiles. intros s. apply deal_tiles. Qed.

Theorem nested_distinct : nested_statement.
Proof. intros t (sorted & Hperm & Hnest). eapply distinct_iff, injective_permuted, descending_injective; eauto. Qed.

Theorem selection_distinct : selection_statement.
Proof. intros t d first stop step H%distinct_iff Hrange Hstep. apply distinct_iff. now apply selection_injective. Qed.
