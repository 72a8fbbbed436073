(** Normal forms, which keep the value of a term and the truth of a formula.

    Any two formulas that deltaphi's kernel takes for the same have the same normal form here. Nothing rests
    on that but completeness, so it is tested and not proved. *)

From Coq Require Import Bool List QArith Qreals Reals Lia Lra FunctionalExtensionality Classical_Prop.
From Deltaphi.checker Require Import Definitions Facts Terms.
Import ListNotations.
Local Open Scope R_scope.

(** * Merging sorted lists. [combine] says what becomes of two items that are level. *)

Definition merge {A} (order : A -> A -> comparison) (combine : A -> A -> list A) :=
  fix outer (xs : list A) : list A -> list A :=
    match xs with
    | [] => fun ys => ys
    | a :: xs' =>
        fix inner (ys : list A) : list A :=
          match ys with
          | [] => xs
          | b :: ys' =>
              match order a b with
              | Lt => a :: outer xs' ys
              | Gt => b :: inner ys'
              | Eq => combine a b ++ outer xs' ys'
              end
          end
    end.

Lemma merge_cases {A} order combine (P : list A -> list A -> list A -> Prop) :
  (forall r, P [] r r) -> (forall l, P l [] l) ->
  (forall a l r m, P l r m -> P (a :: l) r (a :: m)) -> (forall b l r m, P l r m -> P l (b :: r) (b :: m)) ->
  (forall a b l r m, order a b = Eq -> P l r m -> P (a :: l) (b :: r) (combine a b ++ m)) ->
  forall l r, P l r (merge order combine l r).
Proof.
  intros ? ? ? ? ?. induction l as [| a l]; [assumption |]. induction r as [| b r]; simpl; auto.
  destruct (order a b) eqn:level; auto.
Qed.

(** * Polynomials: sorted lists of monomials with their coefficients. A monomial is a sorted list of atoms. *)

Definition polynomial := list (list term * Q).

Definition term_of (p : polynomial) : term :=
  fold_right (fun m => Op2 Add (fold_right (Op2 Mul) (Num (snd m)) (fst m))) (Int 0) p.

Definition is_zero (q : Q) : bool := (Qnum q =? 0)%Z.
Definition monomial (atoms : list term) (q : Q) : polynomial := if is_zero q then [] else [(atoms, q)].
Definition atom (t : term) : polynomial := [([t], 1%Q)].

Definition constant (p : polynomial) : option Q :=
  match p with [] => Some 0%Q | [([], q)] => Some q | _ => None end.

Definition nonzero_constant (p : polynomial) : option Q :=
  match constant p with Some q => if is_zero q then None else Some q | None => None end.

Definition add : polynomial -> polynomial -> polynomial :=
  merge (fun a b => compare_lists compare (fst a) (fst b)) (fun a b => monomial (fst a) (Qred (snd a + snd b))).

Definition join : list term -> list term -> list term := merge compare (fun a b => [a; b]).

Definition times (a : list term * Q) : polynomial -> polynomial :=
  map (fun b => (join (fst a) (fst b), Qred (snd a * snd b))).

Definition multiply (p q : polynomial) : polynomial := fold_right (fun a => add (times a q)) [] p.
Definition opposite : polynomial -> polynomial := map (fun a => (fst a, Qopp (snd a))).
Definition subtract (p q : polynomial) : polynomial := add p (opposite q).

Definition inverse (p : polynomial) : polynomial :=
  match nonzero_constant p with Some q => monomial [] (/ q) | None => atom (Op2 Div (Int 1) (term_of p)) end.

(** The limits are the kernel's, on the bits of a number and on the degree. Past them a power is an atom. *)
Definition raise (base exponent : polynomial) : polynomial :=
  let unexpanded := atom (Op2 Pow (term_of base) (term_of exponent)) in
  match constant exponent, nonzero_constant base with
  | Some (n # 1), Some q =>
      let bits := (1 + Z.log2 (Z.max (Z.abs (Qnum q)) (Zpos (Qden q))))%Z in
      if (Z.abs n * bits <=? 14000)%Z then monomial [] (q ^ n) else unexpanded
  | Some (n # 1), None =>
      if (Z.abs n <=? 512)%Z
      then Nat.iter (Z.abs_nat n) (multiply (if (0 <=? n)%Z then base else inverse base)) (monomial [] 1)
      else unexpanded
  | _, _ => unexpanded
  end.

Section Values.
  Context (w : world) (s : stack).

  Definition product (atoms : list term) : R := fold_right (fun t => Rmult (value w s t)) 1 atoms.
  Definition evaluate (p : polynomial) : R := fold_right (fun m => Rplus (Q2R (snd m) * product (fst m))) 0 p.

  Lemma value_term_of p : value w s (term_of p) = evaluate p.
  Proof.
    induction p as [| [atoms q] p IH]; simpl; [reflexivity |]. rewrite IH. f_equal.
    induction atoms as [| t atoms IHatoms]; simpl; rewrite ?IHatoms, ?number_Q2R; ring.
  Qed.

  Lemma Q2R_reduced q : Q2R (Qred q) = Q2R q.
  Proof. apply Qeq_eqR, Qred_correct. Qed.

  Lemma evaluate_monomial atoms q : evaluate (monomial atoms q) = Q2R q * product atoms.
  Proof. destruct q as [[] d]; simpl; unfold Q2R; simpl; ring. Qed.

  Lemma evaluate_atom t : evaluate (atom t) = value w s t.
  Proof. simpl. unfold Q2R. simpl. field. Qed.

  Lemma evaluate_constant p q : constant p = Some q -> evaluate p = Q2R q.
  Proof. destruct p as [| [[] c] []]; intros [= <-]; unfold Q2R; simpl; unfold Q2R; ring. Qed.

  Lemma evaluate_nonzero p q : nonzero_constant p = Some q -> evaluate p = Q2R q /\ ~ q == 0.
  Proof.
    unfold nonzero_constant. destruct (constant p) as [[[] d] |] eqn:known; intros [= <-];
      (split; [now apply evaluate_constant | discriminate]).
  Qed.

  Lemma evaluate_app p q : evaluate (p ++ q) = evaluate p + evaluate q.
  Proof. induction p; simpl; rewrite ?IHp; ring. Qed.

  Lemma evaluate_add p q : evaluate (add p q) = evaluate p + evaluate q.
  Proof.
    apply (merge_cases _ _ (fun p q r => evaluate r = evaluate p + evaluate q)); try (simpl; intros; lra).
    intros a b l r m level IH. apply compare_lists_equal in level; [| auto using compare_equal].
    rewrite evaluate_app, evaluate_monomial, Q2R_reduced, Q2R_plus, IH. simpl. rewrite level. ring.
  Qed.

  Lemma product_join a b : product (join a b) = product a * product b.
  Proof. apply (merge_cases _ _ (fun a b c => product c = product a * product b)); simpl; intros; nra. Qed.

  Lemma evaluate_multiply p q : evaluate (multiply p q) = evaluate p * evaluate q.
  Proof.
    induction p as [| a p IH]; simpl; [ring |]. rewrite evaluate_add, IH, Rmult_plus_distr_r. f_equal. clear.
    induction q as [| b q IH]; [simpl; ring |]. unfold times, evaluate in *. cbn [map fold_right fst snd].
    rewrite IH, product_join, Q2R_reduced, Q2R_mult. ring.
  Qed.

  Lemma evaluate_opposite p : evaluate (opposite p) = - evaluate p.
  Proof. induction p; simpl; rewrite ?IHp, ?Q2R_opp; ring. Qed.

  Lemma evaluate_subtract p q : evaluate (subtract p q) = evaluate p - evaluate q.
  Proof. unfold subtract. now rewrite evaluate_add, evaluate_opposite. Qed.

  Lemma evaluate_inverse p : evaluate (inverse p) = / evaluate p.
  Proof.
    unfold inverse. destruct (nonzero_constant p) eqn:known.
    - apply evaluate_nonzero in known as [-> nonzero]. rewrite evaluate_monomial, Q2R_inv by easy. simpl. ring.
    - rewrite evaluate_atom. simpl. rewrite value_term_of. apply Rmult_1_l.
  Qed.

  Lemma evaluate_repeated p n : evaluate (Nat.iter n (multiply p) (monomial [] 1)) = evaluate p ^ n.
  Proof. induction n; simpl; [unfold Q2R; simpl; field | rewrite evaluate_multiply; now f_equal]. Qed.

  Lemma evaluate_raise p q : evaluate (raise p q) = power (evaluate p) (evaluate q).
  Proof.
    assert (unexpanded : evaluate (atom (Op2 Pow (term_of p) (term_of q))) = power (evaluate p) (evaluate q)).
    { rewrite evaluate_atom. simpl. now rewrite !value_term_of. }
    unfold raise. destruct (constant q) as [[n []] |] eqn:exponent; try exact unexpanded.
    apply evaluate_constant in exponent. rewrite <- number_Q2R in exponent. simpl in exponent.
    destruct (nonzero_constant p) eqn:base; destruct (_ <=? _)%Z; try exact unexpanded; rewrite exponent, power_IZR.
    - apply evaluate_nonzero in base as [-> nonzero].
      rewrite evaluate_monomial, RMicromega.Q2RpowerRZ by auto. simpl. ring.
    - rewrite evaluate_repeated. destruct n; simpl; now rewrite ?evaluate_inverse, ?pow_inv.
  Qed.
End Values.

(** * Formulas. A normal one is made of [0 < p], [p = 0], negation, sorted conjunctions and [All]. *)

(** The factor that makes the leading coefficient 1, or without [signed] 1 or -1. *)
Definition scale (signed : bool) (p : polynomial) : Q :=
  match p with
  | (_, Zpos n # d) :: _ => Zpos d # n
  | (_, Zneg n # d) :: _ => (if signed then Zneg d else Zpos d) # n
  | _ => 1
  end.

Definition scaled (signed : bool) (p : polynomial) : term := term_of (multiply [([], scale signed p)] p).

Definition above_zero (p : polynomial) : term :=
  match constant p with
  | Some q => if (0 <? Qnum q)%Z then Top else Bottom
  | None => Op2 Less (Int 0) (scaled false p)
  end.

Definition at_zero (p : polynomial) : term :=
  match constant p with
  | Some q => if is_zero q then Top else Bottom
  | None => Op2 Equal (Int 0) (scaled true p)
  end.

Definition negate (t : term) : term := match t with Op1 Not a => a | _ => Op1 Not t end.
Definition union : list term -> list term -> list term := merge compare (fun a _ => [a]).

Fixpoint conjuncts (t : term) : list term :=
  match t with Op2 And a b => a :: conjuncts b | _ => if identical t Top then [] else [t] end.

Fixpoint conjunction (ts : list term) : term :=
  match ts with [] => Top | [t] => t | t :: rest => Op2 And t (conjunction rest) end.

Definition connect (a b : term) : term :=
  if identical a Bottom then Bottom
  else if identical b Bottom then Bottom
  else conjunction (union (conjuncts a) (conjuncts b)).

Fixpoint expand (t : term) : polynomial :=
  match t with
  | Num q => monomial [] q
  | Sym i f ts => atom (Sym i f (map (fun a => term_of (expand a)) ts))
  | Op1 Neg a => opposite (expand a)
  | Op1 op a => atom (Op1 op (term_of (expand a)))
  | Op2 Add a b => add (expand a) (expand b)
  | Op2 Mul a b => multiply (expand a) (expand b)
  | Op2 Div a b => multiply (inverse (expand b)) (expand a)
  | Op2 Pow a b => raise (expand a) (expand b)
  | Op2 op a b => atom (Op2 op (term_of (expand a)) (term_of (expand b)))
  | If c a b =>
      let test := normal c in
      if identical test Top then expand a
      else if identical test Bottom then expand b
      else atom (If test (term_of (expand a)) (term_of (expand b)))
  | Sum a b c => atom (Sum (term_of (expand a)) (term_of (expand b)) (term_of (expand c)))
  | Var _ _ | All _ _ => atom t
  end
with normal (t : term) : term :=
  match t with
  | Op1 Not a => negate (normal a)
  | Op2 And a b => connect (normal a) (normal b)
  | Op2 Less a b => above_zero (subtract (expand b) (expand a))
  | Op2 Equal a b => at_zero (subtract (expand a) (expand b))
  | All i a => let body := normal a in if identical body Top then Top else All i body
  | _ => t
  end.

Lemma Q2R_sign q : match Qnum q with Z0 => Q2R q = 0 | Zpos _ => 0 < Q2R q | Zneg _ => Q2R q < 0 end.
Proof.
  destruct q as [[| n | n] d]; simpl; [unfold Q2R; simpl; ring | |];
    rewrite <- RMicromega.Q2R_0; now apply Qlt_Rlt.
Qed.

Lemma value_scaled w s signed p :
  exists k, value w s (scaled signed p) = k * evaluate w s p /\ if signed then k <> 0 else 0 < k.
Proof.
  exists (Q2R (scale signed p)). unfold scaled. rewrite value_term_of, evaluate_multiply. split; [simpl; ring |].
  generalize (Q2R_sign (scale signed p)). destruct p as [| [? [[] ?]] ?], signed; simpl; lra.
Qed.

Lemma holds_above_zero w s p : holds w s (above_zero p) <-> 0 < evaluate w s p.
Proof.
  unfold above_zero. destruct (constant p) as [q |] eqn:known.
  - rewrite (evaluate_constant _ _ _ _ known). generalize (Q2R_sign q). destruct (Qnum q); simpl; lra.
  - destruct (value_scaled w s false p) as (k & equal & sign). cbn [holds]. rewrite equal. simpl. nra.
Qed.

Lemma holds_at_zero w s p : holds w s (at_zero p) <-> evaluate w s p = 0.
Proof.
  unfold at_zero, is_zero. destruct (constant p) as [q |] eqn:known.
  - rewrite (evaluate_constant _ _ _ _ known). generalize (Q2R_sign q). destruct (Qnum q); simpl; lra.
  - destruct (value_scaled w s true p) as (k & equal & sign). cbn [holds]. rewrite equal. simpl. nra.
Qed.

Lemma holds_negate w s t : holds w s (negate t) <-> ~ holds w s t.
Proof. destruct t as [| | | [] | | | |]; try reflexivity. simpl. tauto. Qed.

Fixpoint all_hold (w : world) (s : stack) (ts : list term) : Prop :=
  match ts with [] => True | t :: rest => holds w s t /\ all_hold w s rest end.

Lemma all_hold_union w s a b : all_hold w s (union a b) <-> all_hold w s a /\ all_hold w s b.
Proof.
  apply (merge_cases _ _ (fun a b c => all_hold w s c <-> all_hold w s a /\ all_hold w s b)); simpl; try tauto.
  intros ? ? ? ? ? ->%compare_equal. tauto.
Qed.

Lemma holds_top w s : holds w s Top.
Proof. exact R1_neq_R0. Qed.

Lemma all_hold_conjuncts w s t : all_hold w s (conjuncts t) <-> holds w s t.
Proof.
  assert (single : forall t, all_hold w s (if identical t Top then [] else [t]) <-> holds w s t).
  { intros u. destruct (identical u Top) eqn:same; [apply identical_sound in same as -> |]; simpl; lra || tauto. }
  induction t as [| | | | [] a _ b IH | | |]; try apply single. simpl. tauto.
Qed.

Lemma holds_conjunction w s ts : holds w s (conjunction ts) <-> all_hold w s ts.
Proof. pose proof (holds_top w s). induction ts as [| t [] IH]; simpl in *; tauto. Qed.

Ltac on_identical :=
  match goal with |- context [identical ?a ?b] =>
    let same := fresh in destruct (identical a b) eqn:same; [apply identical_sound in same; rewrite same in * |]
  end.

Lemma holds_connect w s a b : holds w s (connect a b) <-> holds w s a /\ holds w s b.
Proof.
  pose proof (holds_top w s). unfold connect. repeat on_identical; try (simpl in *; tauto).
  now rewrite holds_conjunction, all_hold_union, !all_hold_conjuncts.
Qed.

Lemma normal_forms w t :
  (forall s, evaluate w s (expand t) = value w s t) /\ (forall s, holds w s (normal t) <-> holds w s t).
Proof.
  induction t as [q | | i f ts IH | op a [IHa Ha] | op a [IHa Ha] b [IHb Hb] | c [_ Hc] a [IHa _] b [IHb _]
    | a [IHa _] b [IHb _] c [IHc _] | i a [_ Ha]]; split; intros s; try reflexivity; try apply evaluate_atom.
  - cbn [expand value]. rewrite evaluate_monomial, number_Q2R. apply Rmult_1_r.
  - cbn [expand]. rewrite evaluate_atom. by_parts. f_equal. rewrite map_map. apply map_ext_in.
    intros. rewrite value_term_of. now apply IH.
  - destruct op; cbn [expand]; rewrite ?evaluate_opposite, ?evaluate_atom; simpl; now rewrite ?value_term_of, IHa.
  - destruct op; try reflexivity. simpl. now rewrite holds_negate, Ha.
  - destruct op; cbn [expand];
      rewrite ?evaluate_atom, ?evaluate_raise, ?evaluate_multiply, ?evaluate_inverse, ?evaluate_add;
      simpl; rewrite ?value_term_of, IHa, IHb; try reflexivity. apply Rmult_comm.
  - destruct op; try reflexivity; simpl.
    + rewrite holds_above_zero, evaluate_subtract, IHa, IHb. lra.
    + rewrite holds_at_zero, evaluate_subtract, IHa, IHb. lra.
    + now rewrite holds_connect, Ha, Hb.
  - specialize (Hc s). pose proof (holds_top w s). simpl. rewrite choose_holds. repeat on_identical.
    3: rewrite evaluate_atom; simpl; rewrite choose_holds, !value_term_of.
    all: rewrite ?IHa, ?IHb; simpl in *; repeat destruct (decide _); tauto.
  - cbn [expand]. rewrite evaluate_atom. by_parts; now rewrite value_term_of.
  - simpl. on_identical; split; try (intros each x; apply Ha; try apply each); intros; apply holds_top.
Qed.

Lemma evaluate_expand w s t : evaluate w s (expand t) = value w s t.
Proof. apply normal_forms. Qed.

Lemma holds_normal w s t : holds w s (normal t) <-> holds w s t.
Proof. apply normal_forms. Qed.

Definition equivalent (a b : term) : bool := if identical a b then true else identical (normal a) (normal b).

Lemma equivalent_sound a b : equivalent a b = true -> forall w s, holds w s a -> holds w s b.
Proof.
  unfold equivalent. on_identical; [auto |]. intros same%identical_sound w s.
  now rewrite <- (holds_normal w s a), same, holds_normal.
Qed.

Definition same_value (a b : term) : bool := match subtract (expand a) (expand b) with [] => true | _ => false end.

Lemma same_value_sound a b : same_value a b = true -> forall w s, value w s a = value w s b.
Proof.
  unfold same_value. intros same w s. generalize (evaluate_subtract w s (expand a) (expand b)).
  rewrite !evaluate_expand. destruct (subtract _ _); [simpl; lra | discriminate].
Qed.
