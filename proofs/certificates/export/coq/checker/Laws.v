(** The kernel's twenty axioms as lemmas, and its rules [conditional] and [induction]. *)

From Coq Require Import List QArith Reals Lia Lra Classical_Prop.
From Deltaphi.checker Require Import Definitions Facts Terms Normal Rules.
Import ListNotations.
Local Open Scope R_scope.

(** The exporter gives these numbers to the symbols of these names. *)
Local Notation x := (Sym false 1 []).
Local Notation y := (Sym false 2 []).
Local Notation m := (Sym true 3 []).
Local Notation n := (Sym true 4 []).
Local Notation f a := (Sym false 5 [a]).

Local Notation i := (Var true 0).
Local Notation Cases t a first b second := (Op2 And (Implies a (Op2 Equal t first)) (Implies b (Op2 Equal t second))).
Local Notation Next a := (Op2 Add a (Int 1)).

(** Leave the ordinary statement, about reals [X] and [Y] and integers [M] and [N]. *)
Local Ltac read :=
  intros w s _; simpl;
  try set (X := w 1%positive []); try set (Y := w 2%positive []);
  try set (M := floor (w 3%positive [])); try set (N := floor (w 4%positive [])).

Local Lemma implication (A B : Prop) : (A -> B) -> ~ (A /\ ~ B).
Proof. tauto. Qed.

Lemma law_square : valid [] (AtMost (Int 0) (Op2 Pow x (Int 2))).
Proof. read. rewrite power_IZR. change (~ X ^ 2 < 0). nra. Qed.

Lemma law_antisymmetry : valid [] (Implies (Op2 And (AtMost x y) (AtMost y x)) (Op2 Equal x y)).
Proof. read. lra. Qed.

Lemma law_congruence : valid [] (Implies (Op2 Equal x y) (Op2 Equal (f x) (f y))).
Proof. read. apply implication. now intros ->. Qed.

Lemma law_inverse : valid [] (Implies (Unequal x (Int 0)) (Op2 Equal (Op2 Mul x (Op2 Div (Int 1) x)) (Int 1))).
Proof. read. apply implication. intros. now field. Qed.

Lemma law_integer_gap : valid [] (Implies (Op2 Less m n) (AtMost (Next m) n)).
Proof. read. rewrite <- plus_IZR. apply implication. intros ?%lt_IZR ?%lt_IZR. lia. Qed.

Lemma law_floor : valid [] (Op2 And (AtMost (Op1 Floor x) x) (Op2 Less x (Next (Op1 Floor x)))).
Proof. read. pose proof (floor_bounds X). lra. Qed.

Lemma law_ceil : valid [] (Op2 And (Op2 Less (Sub (Op1 Ceil x) (Int 1)) x) (AtMost x (Op1 Ceil x))).
Proof. read. pose proof (ceil_bounds X). lra. Qed.

Lemma law_abs : valid [] (Cases (Op1 Abs x) (AtMost (Int 0) x) x (Op2 Less x (Int 0)) (Op1 Neg x)).
Proof. read. unfold Rabs. destruct (Rcase_abs X); lra. Qed.

Lemma law_min : valid [] (Cases (Op2 Min x y) (AtMost x y) x (Op2 Less y x) y).
Proof. read. unfold Rmin. destruct (Rle_dec X Y); lra. Qed.

Lemma law_max : valid [] (Cases (Op2 Max x y) (AtMost y x) x (Op2 Less x y) y).
Proof. read. unfold Rmax. destruct (Rle_dec X Y); lra. Qed.

Lemma law_sqrt :
  valid [] (Implies (AtMost (Int 0) x) (Op2 And (AtMost (Int 0) (Op1 Sqrt x)) (Op2 Equal (Op2 Pow (Op1 Sqrt x)
    (Int 2)) x))).
Proof.
  read. rewrite power_IZR. apply implication. intros ?%Rnot_lt_le.
  split; [apply Rle_not_lt, sqrt_pos | now apply pow2_sqrt].
Qed.

Lemma law_exp_positive : valid [] (Op2 Less (Int 0) (Op1 Exp x)).
Proof. read. apply exp_pos. Qed.

Lemma law_exp_sum : valid [] (Op2 Equal (Op1 Exp (Op2 Add x y)) (Op2 Mul (Op1 Exp x) (Op1 Exp y))).
Proof. read. apply exp_plus. Qed.

Lemma law_log : valid [] (Implies (Op2 Less (Int 0) x) (Op2 Equal (Op1 Exp (Op1 Log x)) x)).
Proof. read. apply implication, exp_ln. Qed.

Lemma law_log2 :
  valid [] (Implies (Op2 Less (Int 0) x) (Op2 Equal (Op1 Log2 x) (Op2 Div (Op1 Log x) (Op1 Log (Int 2))))).
Proof. read. tauto. Qed.

Lemma law_power : valid [] (Implies (Op2 Less (Int 0) x) (Op2 Equal (Op2 Pow x y) (Op1 Exp (Op2 Mul y (Op1 Log x))))).
Proof. read. apply implication, power_Rpower. Qed.

Lemma law_power_of_zero : valid [] (Implies (Op2 Less (Int 0) y) (Op2 Equal (Op2 Pow (Int 0) y) (Int 0))).
Proof. read. apply implication, power_of_zero. Qed.

Lemma law_power_step :
  valid [] (Implies (Unequal x (Int 0)) (Op2 Equal (Op2 Pow x (Next n)) (Op2 Mul x (Op2 Pow x n)))).
Proof. read. apply implication. intros. rewrite <- plus_IZR, !power_IZR, powerRZ_add by easy. simpl. ring. Qed.

Lemma law_sum_empty : valid [] (Implies (Op2 Less n m) (Op2 Equal (Sum m n (f i)) (Int 0))).
Proof. read. unfold total. rewrite !floor_IZR. apply implication. intros ?%lt_IZR. now apply sum_empty. Qed.

Lemma law_sum_step :
  valid [] (Implies (AtMost m n) (Op2 Equal (Sum m n (f i)) (Op2 Add (Sum m (Sub n (Int 1)) (f i)) (f n)))).
Proof.
  read. unfold total. rewrite <- opp_IZR, <- plus_IZR, !floor_IZR. apply implication. intros ?%Rnot_lt_le%le_IZR.
  now rewrite sum_step, floor_IZR.
Qed.

Lemma conditional_valid c a b : valid [] (Cases (If c a b) c a (Op1 Not c) b).
Proof. read. rewrite choose_holds. destruct (decide _); tauto. Qed.
Definition conditional c a b := proved (conditional_valid c a b).

(** A body at the next integer. *)
Definition advanced (body : term) : term := fill (push (Next i) (fun k => Var false (S k))) body.

(** The kernel allows a start that is no integer if the formula does not mention the variable. So the first
    case is at the ceiling of the start, which such a formula does not show. *)
Definition first_integer (start : term) : term := if is_integer start then start else Op1 Ceil start.

Lemma value_first_integer w s start :
  exists k, value w s (first_integer start) = IZR k /\ IZR k - 1 < value w s start <= IZR k.
Proof.
  unfold first_integer. destruct (is_integer start) eqn:shape; [| simpl; eauto using ceil_bounds].
  destruct (is_integer_sound w start shape s) as [k ->]. exists k. lra.
Qed.

Lemma induction_valid start body :
  valid []
    (Implies
       (Op2 And (body_at body (first_integer start))
          (All true (Implies (Op2 And (AtMost (lift start) i) body) (advanced body))))
       (All true (Implies (AtMost (lift start) i) body))).
Proof.
  read. destruct (value_first_integer w s start) as (k & at_first & above & below).
  apply implication. intros [first step] v. apply implication. rewrite value_lift, floor_IZR. intros beyond.
  assert (later : (k <= floor v)%Z) by (cut (k - 1 < floor v)%Z; [lia | apply lt_IZR; rewrite minus_IZR; lra]).
  clear beyond. pattern (floor v). revert later. apply Z.le_ind; [now intros ? ? -> | |].
  - revert first. apply holds_alike. now rewrite value_body_at, at_first.
  - intros j after%IZR_le earlier. specialize (step (IZR j)). rewrite value_lift, !floor_IZR in step.
    apply (holds_alike w (push (IZR j) s) (advanced body)).
    + apply value_fill. intros []; simpl; [| reflexivity]. now rewrite floor_IZR, succ_IZR.
    + assert (~ IZR j < value w s start) by lra. tauto.
Qed.
Definition induction start body := proved (induction_valid start body).
