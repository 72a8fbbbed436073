(** The rule [define]: a family may be defined by a term, which may use the family at earlier first indices. *)

From Coq Require Import Bool List QArith Reals Lia Lra FunctionalExtensionality.
From Deltaphi.checker Require Import Definitions Facts Terms Normal Rules.
Import ListNotations.
Local Open Scope R_scope.

Lemma fixed_point {A} (size : A -> nat) (step : (A -> R) -> A -> R) :
  (forall F G x, (forall y, (size y < size x)%nat -> F y = G y) -> step F x = step G x) ->
  exists F, forall x, F x = step F x.
Proof.
  intros local. set (stage := fun n => Nat.iter n step (fun _ => 0)).
  assert (settled : forall m n x, (size x < m)%nat -> (size x < n)%nat -> stage m x = stage n x).
  { induction m as [| m IH]; intros [| n] x ? ?; try lia. apply local. intros. apply IH; lia. }
  exists (fun x => stage (S (size x)) x). intros x. apply local. intros. apply settled; lia.
Qed.

(** Whether the first index is below the integer variable at distance [k] by a constant of at least 1. *)
Definition is_earlier (k : nat) (indices : list term) : bool :=
  match constant (expand (Sub (Var true k) (nth 0 indices (Int 0)))) with
  | Some q => Qle_bool 1 q
  | None => false
  end.

Lemma is_earlier_sound w s k ts : is_earlier k ts = true -> (floor (listed (map (value w s) ts) O) < floor (s k))%Z.
Proof.
  unfold is_earlier. destruct (constant _) as [q |] eqn:gap; [intros large%RMicromega.Qle_true | discriminate].
  apply (evaluate_constant w s) in gap. rewrite evaluate_expand in gap. rewrite RMicromega.Q2R_1 in large.
  unfold listed. change 0 with (value w s (Int 0)). rewrite map_nth. apply lt_IZR.
  pose proof (floor_bounds (value w s (nth 0 ts (Int 0)))). simpl in gap. lra.
Qed.

Fixpoint looks_back (f : positive) (k : nat) (t : term) : bool :=
  match t with
  | Num _ | Var _ _ => true
  | Sym _ g ts => (if (f =? g)%positive then is_earlier k ts else true) && forallb (looks_back f k) ts
  | Op1 _ a => looks_back f k a
  | Op2 _ a b => looks_back f k a && looks_back f k b
  | If a b c => looks_back f k a && looks_back f k b && looks_back f k c
  | Sum a b c => looks_back f k a && looks_back f k b && looks_back f (S k) c
  | All _ a => looks_back f (S k) a
  end.

Lemma looks_back_sound w f F G now t :
  (forall xs, (floor (listed xs O) < floor now)%Z -> F xs = G xs) ->
  forall k s, looks_back f k t = true -> s k = now -> value (update w f F) s t = value (update w f G) s t.
Proof.
  intros agree. induction t as [| | i g ts IH | | | | |]; simpl; intros k s back current; split_checks; by_parts; eauto.
  rewrite forallb_forall in *. rewrite (map_ext_in _ (value (update w f G) s)) by eauto.
  unfold update at 1 3. destruct (f =? g)%positive; [| reflexivity]. apply agree. subst. now apply is_earlier_sound.
Qed.

Definition absent (f : positive) : term -> bool := avoids (Pos.eqb f).

Lemma value_absent w f F s t : absent f t = true -> value (update w f F) s t = value w s t.
Proof. intros. eapply value_avoids; [apply update_other | eassumption]. Qed.

(** The start and the two branches of [if t <= start then base else rest]. *)
Definition pieces (body : term) : term * term * term :=
  match body with If (AtMost _ start) base rest => (member start [], base, rest) | _ => (Top, Top, Top) end.

Definition is_well_founded (f : positive) (body : term) : bool :=
  let '(start, base, rest) := pieces body in
  identical body (If (AtMost (Var true 0) (member start [])) base rest)
  && absent f (member start []) && absent f base && looks_back f 0 rest.

Lemma some_family w f body :
  absent f body || is_well_founded f body = true -> exists F, forall xs, F xs = value (update w f F) (listed xs) body.
Proof.
  intros [plain | recursive]%orb_prop.
  { exists (fun xs => value w (listed xs) body). intros. now rewrite value_absent. }
  unfold is_well_founded in recursive. destruct (pieces body) as [[start base] rest].
  apply andb_prop in recursive as [[[->%identical_sound fixed]%andb_prop plain]%andb_prop back].
  set (first := value w (listed []) start).
  apply (fixed_point (fun xs => Z.to_nat (floor (listed xs O) - floor first))
    (fun F xs => value (update w f F) (listed xs) (If (AtMost (Var true 0) (member start [])) base rest))).
  intros F G xs agree. simpl. rewrite !(value_absent _ _ _ _ _ fixed), !(value_absent _ _ _ _ _ plain), value_member.
  unfold choose. destruct (decide _) as [| beyond]; [reflexivity |]. rewrite !truth_iff in beyond.
  assert (floor first < floor (listed xs O))%Z by (apply lt_IZR; pose proof (floor_bounds first); unfold first in *;
    simpl in *; lra).
  apply (looks_back_sound _ _ _ _ (listed xs O)) with (k := O); trivial. intros. apply agree. lia.
Qed.

(** "At all integer indices, the family equals the body." *)
Definition defining (integer : bool) (f : positive) (arity : nat) (body : term) : term :=
  let indices := map (Var true) (rev (seq 0 arity)) in
  Nat.iter arity (All true) (Op2 Equal (Sym integer f indices) (cast_term integer (member body indices))).

Lemma define_valid i f arity body p :
  let rest := without (normal (defining i f arity body)) (hypotheses p) in
  (absent f body || is_well_founded f body) && forallb (absent f) (conclusion p :: rest) = true ->
  valid rest (conclusion p).
Proof.
  intros rest [definable [unused unassumed]%andb_prop]%andb_prop w s given.
  destruct (some_family w f body definable) as [F equation].
  apply (holds_alike _ _ _ _ _ _ (value_absent w f F s _ unused)), sound.
  apply (all_hold_without _ _ (defining i f arity body)).
  - apply (all_hold_avoids _ w _ _ _ unassumed); [symmetry; now apply update_other | exact given].
  - clear - equation. unfold defining. generalize (map (Var true) (rev (seq 0 arity))). intros indices. revert s.
    induction arity; intros s; simpl; [| auto]. now rewrite value_cast, value_member, update_same, equation.
Qed.
Definition define i f arity body p := provided (define_valid i f arity body p).
