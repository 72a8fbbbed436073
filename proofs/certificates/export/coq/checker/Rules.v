(** The inference rules. A [theorem] carries the proof that it is valid, so no rule can make a false one.

    Each rule is a lemma of the form "if this check passes, this is valid", which [provided] makes a function
    that can be run. Where its check fails, a rule gives the theorem "true", from which nothing follows. *)

From Coq Require Import Bool List QArith Reals Lra FunctionalExtensionality Classical_Prop.
From Deltaphi.checker Require Import Definitions Facts Terms Normal.
Import ListNotations.
Local Open Scope R_scope.

Definition valid (hypotheses : list term) (conclusion : term) : Prop :=
  forall w s, all_hold w s hypotheses -> holds w s conclusion.

(** The hypotheses are in normal form, and sorted. *)
Record theorem := { hypotheses : list term; conclusion : term; sound : valid hypotheses conclusion }.

Definition proved {hs c} (proof : valid hs c) : theorem := Build_theorem hs c proof.

Lemma top_valid : valid [] Top.
Proof. intros w s _. apply holds_top. Qed.
Definition top : theorem := proved top_valid.

Definition provided {check hs c} : (check = true -> valid hs c) -> theorem :=
  if check return (check = true -> _) -> _ then fun proof => proved (proof eq_refl) else fun _ => top.

Definition without (h : term) : list term -> list term := filter (fun other => negb (identical h other)).

Lemma all_hold_without w s h hs : all_hold w s (without (normal h) hs) -> holds w s h -> all_hold w s hs.
Proof.
  rewrite <- holds_normal. induction hs as [| other hs IH]; simpl; [easy |]. on_identical; simpl; tauto.
Qed.

Lemma all_hold_avoids banned w w' s hs :
  forallb (avoids banned) hs = true -> (forall f, banned f = false -> w f = w' f) ->
  all_hold w s hs -> all_hold w' s hs.
Proof.
  intros absent agree. induction hs as [| h hs IH]; simpl in *; [easy |]. split_checks.
  rewrite (holds_alike w s h w' s h) by eauto using value_avoids. tauto.
Qed.

(** * Connectives *)

Lemma assume_valid a : valid [normal a] a.
Proof. intros w s [given _]. now apply holds_normal. Qed.
Definition assume a := proved (assume_valid a).

Lemma restate_valid p a : equivalent (conclusion p) a = true -> valid (hypotheses p) a.
Proof. intros same w s given. now apply (equivalent_sound _ _ same), sound. Qed.
Definition restate p a := provided (restate_valid p a).

Lemma discharge_valid a p : valid (without (normal a) (hypotheses p)) (Implies a (conclusion p)).
Proof. intros w s given [premise denied]. eapply denied, sound, all_hold_without; eassumption. Qed.
Definition discharge a p := proved (discharge_valid a p).

Definition sides (t : term) : term * term := match t with Implies a b => (a, b) | _ => (Top, t) end.

Lemma detach_valid p q :
  equivalent (conclusion q) (fst (sides (conclusion p))) = true ->
  valid (union (hypotheses p) (hypotheses q)) (snd (sides (conclusion p))).
Proof.
  intros same w s [implication%sound premise%sound]%all_hold_union. apply (equivalent_sound _ _ same) in premise.
  destruct (conclusion p) as [| | | [] t | | | |]; try exact implication.
  destruct t as [| | | | [] a b | | |]; try exact implication.
  destruct b as [| | | [] | | | |]; try exact implication. simpl in *. tauto.
Qed.
Definition detach p q := provided (detach_valid p q).

Lemma cut_valid p q :
  valid (union (hypotheses p) (without (normal (conclusion p)) (hypotheses q))) (conclusion q).
Proof. intros w s [lemma%sound given]%all_hold_union. eapply sound, all_hold_without; eassumption. Qed.
Definition cut p q := proved (cut_valid p q).

Lemma contradiction_valid a p :
  equivalent (conclusion p) Bottom = true -> valid (without (normal (Op1 Not a)) (hypotheses p)) a.
Proof.
  intros same w s given. apply NNPP. intros denied.
  apply (equivalent_sound _ _ same w s); [eapply sound, all_hold_without; eassumption | apply (holds_top w s)].
Qed.
Definition contradiction a p := provided (contradiction_valid a p).

Lemma cases_valid a p q :
  equivalent (conclusion q) (conclusion p) = true ->
  valid (union (without (normal a) (hypotheses p)) (without (normal (Op1 Not a)) (hypotheses q))) (conclusion p).
Proof.
  intros same w s []%all_hold_union. destruct (classic (holds w s a)); [| apply (equivalent_sound _ _ same)];
    eapply sound, all_hold_without; eassumption.
Qed.
Definition cases a p q := provided (cases_valid a p q).

Lemma conjoin_valid p q : valid (union (hypotheses p) (hypotheses q)) (Op2 And (conclusion p) (conclusion q)).
Proof. intros w s [?%sound ?%sound]%all_hold_union. now split. Qed.
Definition conjoin p q := proved (conjoin_valid p q).

Lemma conjunct_valid (left : bool) p :
  valid (hypotheses p) (match conclusion p with Op2 And a b => if left then a else b | t => t end).
Proof.
  intros w s both%sound. destruct (conclusion p) as [| | | | [] | | |]; try exact both. destruct left; apply both.
Qed.
Definition former p := proved (conjunct_valid true p).
Definition latter p := proved (conjunct_valid false p).

(** * Quantifiers *)

Lemma generalise_valid i x body p :
  forallb (avoids (Pos.eqb x)) (body :: hypotheses p) && equivalent (conclusion p) (body_at body (Sym i x [])) = true ->
  valid (hypotheses p) (All i body).
Proof.
  intros [[fresh absent]%andb_prop same]%andb_prop w s given v. set (w' := update w x (fun _ => v)).
  assert (agree : forall f, (x =? f)%positive = false -> w f = w' f) by (symmetry; now apply update_other).
  apply (all_hold_avoids _ _ _ _ _ absent agree), sound, (equivalent_sound _ _ same) in given.
  revert given. apply holds_alike. rewrite value_body_at. simpl. unfold w' at 2. rewrite update_same.
  eapply value_avoids; eassumption.
Qed.
Definition generalise i x body p := provided (generalise_valid i x body p).

Lemma specialise_valid p v :
  valid (hypotheses p) (match conclusion p with All i body => body_at body (cast_term i v) | t => t end).
Proof.
  intros w s each%sound. destruct (conclusion p); try exact each.
  generalize (each (value w s v)). apply holds_alike. now rewrite value_body_at, value_cast.
Qed.
Definition specialise p v := proved (specialise_valid p v).

Definition unchanged : table := fun _ => None.
Definition put (f : positive) (body : term) (v : table) : table :=
  fun g => if (f =? g)%positive then Some body else v g.

Lemma instantiate_valid p (v : table) :
  forallb (avoids (fun f => if v f then true else false)) (hypotheses p) = true ->
  valid (hypotheses p) (substitute v (conclusion p)).
Proof.
  intros absent w s given. apply (holds_alike _ _ _ _ _ _ (value_substitute w v _ s)), sound.
  apply (all_hold_avoids _ w _ _ _ absent); [| exact given]. intros f. unfold substituted. now destruct (v f).
Qed.
Definition instantiate p v := provided (instantiate_valid p v).

(** * Arithmetic: sums of products of polynomials whose signs are known *)

Inductive sign := Zero | Positive | NonNegative | NonZero | Any.

Definition has_sign (k : sign) (x : R) : Prop :=
  match k with Zero => x = 0 | Positive => 0 < x | NonNegative => 0 <= x | NonZero => x <> 0 | Any => True end.

Definition sign_of_sum (j k : sign) : sign :=
  match j, k with
  | Zero, other | other, Zero => other
  | NonNegative, NonNegative => NonNegative
  | Positive, (Positive | NonNegative) | NonNegative, Positive => Positive
  | _, _ => Any
  end.

Definition sign_of_product (j k : sign) : sign :=
  match j, k with
  | Zero, _ | _, Zero => Zero
  | Positive, Positive => Positive
  | NonNegative, (Positive | NonNegative) | Positive, NonNegative => NonNegative
  | _, _ => Any
  end.

Definition entails (j k : sign) : bool :=
  match j, k with Zero, (Zero | NonNegative) | Positive, (Positive | NonNegative | NonZero)
  | NonNegative, NonNegative => true
  | _, _ => false
  end.

(** A comparison as the sign of a polynomial. *)
Definition as_sign (t : term) : sign * polynomial :=
  match t with
  | Op2 Less a b => (Positive, subtract (expand b) (expand a))
  | AtMost a b => (NonNegative, subtract (expand b) (expand a))
  | Op2 Equal a b => (Zero, subtract (expand a) (expand b))
  | Unequal a b => (NonZero, subtract (expand a) (expand b))
  | _ => (NonZero, atom t)
  end.

Definition signed_as (known : sign * polynomial) w s : Prop := has_sign (fst known) (evaluate w s (snd known)).

Lemma as_sign_sound w s t : signed_as (as_sign t) w s <-> holds w s t.
Proof.
  assert (other : signed_as (NonZero, atom t) w s <-> holds w s t).
  { unfold signed_as. cbn [fst snd has_sign]. now rewrite evaluate_atom, holds_value. }
  destruct t as [| | | [] t | [] | | |]; try exact other; try (destruct t as [| | | | [] | | |]; try exact other);
    clear other; unfold signed_as; simpl; rewrite evaluate_subtract, !evaluate_expand; lra.
Qed.

Record bound := {
  premises : list term;
  known : sign * polynomial;
  bound_sound : forall w s, all_hold w s premises -> signed_as known w s
}.

Definition sign_of (p : polynomial) : sign :=
  match constant p with Some (Zpos _ # _) => Positive | Some (0 # _) => Zero | _ => Any end.

Lemma multiplier_sound p w s : all_hold w s [] -> signed_as (sign_of p, p) w s.
Proof.
  intros _. unfold signed_as, sign_of. simpl. destruct (constant p) as [q |] eqn:fixed; [| easy].
  rewrite (evaluate_constant _ _ _ _ fixed). generalize (Q2R_sign q). now destruct q as [[] ?].
Qed.
Definition multiplier (t : term) : bound := let p := expand t in Build_bound [] _ (multiplier_sound p).

Definition signed_product (a b : sign * polynomial) := (sign_of_product (fst a) (fst b), multiply (snd a) (snd b)).

Lemma times_sound b p w s :
  all_hold w s (union (premises b) (hypotheses p)) -> signed_as (signed_product (known b) (as_sign (conclusion p))) w s.
Proof.
  intros [left%bound_sound right%sound%as_sign_sound]%all_hold_union. revert left right. unfold signed_as. simpl.
  rewrite evaluate_multiply. destruct (fst (known b)), (fst (as_sign _)); simpl; trivial; nra.
Qed.
Definition times (b : bound) (p : theorem) : bound := Build_bound _ _ (times_sound b p).

Definition signed_sum (a b : sign * polynomial) := (sign_of_sum (fst a) (fst b), add (snd a) (snd b)).

Lemma plus_sound a b w s :
  all_hold w s (union (premises a) (premises b)) -> signed_as (signed_sum (known a) (known b)) w s.
Proof.
  intros [left%bound_sound right%bound_sound]%all_hold_union. revert left right. unfold signed_as. simpl.
  rewrite evaluate_add. destruct (fst (known a)), (fst (known b)); simpl; trivial; lra.
Qed.
Definition plus (a b : bound) : bound := Build_bound _ _ (plus_sound a b).

Definition implies_sign (a b : sign * polynomial) : bool :=
  entails (fst a) (fst b) && identical (term_of (snd a)) (term_of (snd b)).

Lemma arithmetic_valid goal b : implies_sign (known b) (as_sign goal) = true -> valid (premises b) goal.
Proof.
  intros [follows same%identical_sound]%andb_prop w s fact%bound_sound. apply as_sign_sound. unfold signed_as in *.
  rewrite <- value_term_of in *. rewrite <- same.
  destruct (fst (known b)), (fst (as_sign goal)); try discriminate; simpl in *; lra.
Qed.
Definition arithmetic goal b := provided (arithmetic_valid goal b).
