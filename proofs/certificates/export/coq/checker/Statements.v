(** From a [theorem], which is data, to an ordinary Coq statement.

    A [formula] records how a statement is written: which comparisons are of integers, which power is meant,
    and so on. [meaning] computes that statement, and [erase] the term that the rules work with. *)

From Coq Require Import Bool List QArith Reals Lia Lra FunctionalExtensionality Classical_Prop Classical_Pred_Type.
From Deltaphi.checker Require Import Definitions Facts Terms Normal Rules Calculus.
Import ListNotations.
Local Open Scope R_scope.

Inductive relation := Below | NotAbove | Same | Different | NotBelow | Above.

Inductive real :=
  | RNum (q : Q) | RVar (distance : nat) | RSym (name : positive) (at_ : indices) | ROfZ (a : integer)
  | RAdd (a b : real) | RSub (a b : real) | RMul (a b : real) | RDiv (a b : real) | RNeg (a : real)
  | RMin (a b : real) | RMax (a b : real) | RAbs (a : real)
  | RExp (a : real) | RLog (a : real) | RLog2 (a : real) | RSqrt (a : real)
  | RPow (a : real) (n : nat) | RPowZ (a : real) (n : integer) | RPowOfNumber (p d : positive) (b : real)
  | RPower (a b : real) | RIf (test : formula) (a b : real) | RSum (low high : integer) (body : real)
with integer :=
  | ZNum (n : Z) | ZVar (distance : nat) | ZSym (name : positive) (at_ : indices) | ZOfR (a : real)
  | ZAdd (a b : integer) | ZSub (a b : integer) | ZMul (a b : integer) | ZNeg (a : integer)
  | ZMin (a b : integer) | ZMax (a b : integer) | ZAbs (a : integer) | ZFloor (a : real) | ZCeil (a : real)
  | ZPow (a : integer) (n : N) | ZIf (test : formula) (a b : integer)
with formula :=
  | FTrue | FFalse | RCompare (r : relation) (a b : real) | ZCompare (r : relation) (a b : integer)
  | FNot (a : formula) | FAnd (a b : formula) | FOr (a b : formula) | FImplies (a b : formula)
  | RForall (a : formula) | ZForall (a : formula) | RExists (a : formula) | ZExists (a : formula)
with indices := NoIndex | RIndex (a : real) (rest : indices) | ZIndex (a : integer) (rest : indices).

Scheme real_cases := Induction for real Sort Prop with integer_cases := Induction for integer Sort Prop
with formula_cases := Induction for formula Sort Prop with indices_cases := Induction for indices Sort Prop.
Combined Scheme written_cases from real_cases, integer_cases, formula_cases, indices_cases.

(** * What the symbols stand for *)

Inductive scalar := AnInteger (n : Z) | AReal (x : R).
Definition to_real (v : scalar) : R := match v with AnInteger n => IZR n | AReal x => x end.
Definition to_integer (v : scalar) : Z := match v with AnInteger n => n | AReal x => floor x end.

Inductive family := Scalar (v : scalar) | OverZ (f : Z -> family) | OverR (f : R -> family).

Fixpoint call (f : family) (vs : list scalar) : scalar :=
  match f, vs with
  | Scalar v, _ => v
  | OverZ g, v :: rest => call (g (to_integer v)) rest
  | OverR g, v :: rest => call (g (to_real v)) rest
  | _, [] => AReal 0
  end.

Inductive symbols := NoSymbol | Symbol (name : positive) (f : family) (rest : symbols).

Fixpoint look_up (known : symbols) (name : positive) : family :=
  match known with
  | NoSymbol => Scalar (AReal 0)
  | Symbol other f rest => if (name =? other)%positive then f else look_up rest name
  end.

(** * The two readings *)

Section Meaning.
  Context (known : symbols).

  Fixpoint real_meaning (s : nat -> scalar) (e : real) : R :=
    match e with
    | RNum q => number q
    | RVar n => to_real (s n)
    | RSym f at_ => to_real (call (look_up known f) (indices_meaning s at_))
    | ROfZ a => IZR (integer_meaning s a)
    | RAdd a b => real_meaning s a + real_meaning s b
    | RSub a b => real_meaning s a - real_meaning s b
    | RMul a b => real_meaning s a * real_meaning s b
    | RDiv a b => real_meaning s a / real_meaning s b
    | RNeg a => - real_meaning s a
    | RMin a b => Rmin (real_meaning s a) (real_meaning s b)
    | RMax a b => Rmax (real_meaning s a) (real_meaning s b)
    | RAbs a => Rabs (real_meaning s a)
    | RExp a => exp (real_meaning s a)
    | RLog a => ln (real_meaning s a)
    | RLog2 a => ln (real_meaning s a) / ln 2
    | RSqrt a => sqrt (real_meaning s a)
    | RPow a n => real_meaning s a ^ n
    | RPowZ a n => powerRZ (real_meaning s a) (integer_meaning s n)
    | RPowOfNumber p d b => Rpower (number (Zpos p # d)) (real_meaning s b)
    | RPower a b => power (real_meaning s a) (real_meaning s b)
    | RIf c a b => if decide (meaning s c) then real_meaning s a else real_meaning s b
    | RSum a b c => sum (integer_meaning s a) (integer_meaning s b) (fun i => real_meaning (push (AnInteger i) s) c)
    end
  with integer_meaning (s : nat -> scalar) (e : integer) : Z :=
    match e with
    | ZNum n => n
    | ZVar n => to_integer (s n)
    | ZSym f at_ => to_integer (call (look_up known f) (indices_meaning s at_))
    | ZOfR a | ZFloor a => floor (real_meaning s a)
    | ZAdd a b => integer_meaning s a + integer_meaning s b
    | ZSub a b => integer_meaning s a - integer_meaning s b
    | ZMul a b => integer_meaning s a * integer_meaning s b
    | ZNeg a => - integer_meaning s a
    | ZMin a b => Z.min (integer_meaning s a) (integer_meaning s b)
    | ZMax a b => Z.max (integer_meaning s a) (integer_meaning s b)
    | ZAbs a => Z.abs (integer_meaning s a)
    | ZCeil a => ceil (real_meaning s a)
    | ZPow a n => integer_meaning s a ^ Z.of_N n
    | ZIf c a b => if decide (meaning s c) then integer_meaning s a else integer_meaning s b
    end%Z
  with meaning (s : nat -> scalar) (e : formula) : Prop :=
    match e with
    | FTrue => True
    | FFalse => False
    | RCompare r a b =>
        let x := real_meaning s a in let y := real_meaning s b in
        match r with
        | Below => x < y | NotAbove => x <= y | Same => x = y | Different => x <> y | NotBelow => x >= y
        | Above => x > y
        end
    | ZCompare r a b =>
        let x := integer_meaning s a in let y := integer_meaning s b in
        match r with
        | Below => x < y | NotAbove => x <= y | Same => x = y | Different => x <> y | NotBelow => x >= y
        | Above => x > y
        end%Z
    | FNot a => ~ meaning s a
    | FAnd a b => meaning s a /\ meaning s b
    | FOr a b => meaning s a \/ meaning s b
    | FImplies a b => meaning s a -> meaning s b
    | RForall a => forall x : R, meaning (push (AReal x) s) a
    | ZForall a => forall n : Z, meaning (push (AnInteger n) s) a
    | RExists a => exists x : R, meaning (push (AReal x) s) a
    | ZExists a => exists n : Z, meaning (push (AnInteger n) s) a
    end
  with indices_meaning (s : nat -> scalar) (e : indices) : list scalar :=
    match e with
    | NoIndex => []
    | RIndex a rest => AReal (real_meaning s a) :: indices_meaning s rest
    | ZIndex a rest => AnInteger (integer_meaning s a) :: indices_meaning s rest
    end.
End Meaning.

Definition compared (r : relation) (a b : term) : term :=
  match r with
  | Below => Op2 Less a b | NotAbove => AtMost a b | Same => Op2 Equal a b
  | Different => Unequal a b | NotBelow => AtMost b a | Above => Op2 Less b a
  end.

Fixpoint erase_real (e : real) : term :=
  match e with
  | RNum q => Num q
  | RVar n => Var false n
  | RSym f at_ => Sym false f (erase_indices at_)
  | ROfZ a => erase_integer a
  | RAdd a b => Op2 Add (erase_real a) (erase_real b)
  | RSub a b => Sub (erase_real a) (erase_real b)
  | RMul a b => Op2 Mul (erase_real a) (erase_real b)
  | RDiv a b => Op2 Div (erase_real a) (erase_real b)
  | RNeg a => Op1 Neg (erase_real a)
  | RMin a b => Op2 Min (erase_real a) (erase_real b)
  | RMax a b => Op2 Max (erase_real a) (erase_real b)
  | RAbs a => Op1 Abs (erase_real a)
  | RExp a => Op1 Exp (erase_real a)
  | RLog a => Op1 Log (erase_real a)
  | RLog2 a => Op1 Log2 (erase_real a)
  | RSqrt a => Op1 Sqrt (erase_real a)
  | RPow a n => Op2 Pow (erase_real a) (Int (Z.of_nat n))
  | RPowZ a n => Op2 Pow (erase_real a) (erase_integer n)
  | RPowOfNumber p d b => Op2 Pow (Num (Zpos p # d)) (erase_real b)
  | RPower a b => Op2 Pow (erase_real a) (erase_real b)
  | RIf c a b => If (erase c) (erase_real a) (erase_real b)
  | RSum a b c => Sum (erase_integer a) (erase_integer b) (erase_real c)
  end
with erase_integer (e : integer) : term :=
  match e with
  | ZNum n => Int n
  | ZVar n => Var true n
  | ZSym f at_ => Sym true f (erase_indices at_)
  | ZOfR a => cast_term true (erase_real a)
  | ZAdd a b => Op2 Add (erase_integer a) (erase_integer b)
  | ZSub a b => Sub (erase_integer a) (erase_integer b)
  | ZMul a b => Op2 Mul (erase_integer a) (erase_integer b)
  | ZNeg a => Op1 Neg (erase_integer a)
  | ZMin a b => Op2 Min (erase_integer a) (erase_integer b)
  | ZMax a b => Op2 Max (erase_integer a) (erase_integer b)
  | ZAbs a => Op1 Abs (erase_integer a)
  | ZFloor a => Op1 Floor (erase_real a)
  | ZCeil a => Op1 Ceil (erase_real a)
  | ZPow a n => Op2 Pow (erase_integer a) (Int (Z.of_N n))
  | ZIf c a b => If (erase c) (erase_integer a) (erase_integer b)
  end
with erase (e : formula) : term :=
  match e with
  | FTrue => Top
  | FFalse => Bottom
  | RCompare r a b => compared r (erase_real a) (erase_real b)
  | ZCompare r a b => compared r (erase_integer a) (erase_integer b)
  | FNot a => Op1 Not (erase a)
  | FAnd a b => Op2 And (erase a) (erase b)
  | FOr a b => Or (erase a) (erase b)
  | FImplies a b => Implies (erase a) (erase b)
  | RForall a => All false (erase a)
  | ZForall a => All true (erase a)
  | RExists a => Exists false (erase a)
  | ZExists a => Exists true (erase a)
  end
with erase_indices (e : indices) : list term :=
  match e with
  | NoIndex => []
  | RIndex a rest => erase_real a :: erase_indices rest
  | ZIndex a rest => erase_integer a :: erase_indices rest
  end.

(** * The readings agree *)

Definition world_of (known : symbols) : world := fun f xs => to_real (call (look_up known f) (map AReal xs)).
Definition stack_of (s : nat -> scalar) : stack := fun n => to_real (s n).

Lemma floor_to_real v : floor (to_real v) = to_integer v.
Proof. destruct v; [apply floor_IZR | reflexivity]. Qed.

Lemma call_reals f : forall vs, call f (map AReal (map to_real vs)) = call f vs.
Proof. induction f; intros []; simpl; rewrite ?floor_to_real; auto. Qed.

Lemma push_real x s : push x (stack_of s) = stack_of (push (AReal x) s).
Proof. extensionality n. now destruct n. Qed.

Lemma push_integer i s : push (IZR i) (stack_of s) = stack_of (push (AnInteger i) s).
Proof. extensionality n. now destruct n. Qed.

Lemma IZR_order m n : IZR m < IZR n <-> (m < n)%Z.
Proof. split; [apply lt_IZR | apply IZR_lt]. Qed.

Lemma IZR_equality m n : IZR m = IZR n <-> m = n.
Proof. split; [apply eq_IZR | congruence]. Qed.

Lemma readings_agree known :
  let w := world_of known in
  (forall e s, value w (stack_of s) (erase_real e) = real_meaning known s e) /\
  (forall e s, value w (stack_of s) (erase_integer e) = IZR (integer_meaning known s e)) /\
  (forall e s, holds w (stack_of s) (erase e) <-> meaning known s e) /\
  (forall e s, map (value w (stack_of s)) (erase_indices e) = map to_real (indices_meaning known s e)).
Proof.
  intros w.
  assert (call_agrees : forall f vs, w f (map to_real vs) = to_real (call (look_up known f) vs)).
  { intros. unfold w, world_of. now rewrite call_reals. }
  apply written_cases; intros; try destruct r; cbn [real_meaning integer_meaning meaning indices_meaning];
    fold (real_meaning known) (integer_meaning known) (meaning known) (indices_meaning known);
    try change (erase_integer (ZOfR ?a)) with (cast_term true (erase_real a));
    rewrite ?value_cast; simpl; rewrite ?choose_holds;
    repeat match goal with IH : forall s, _ = _ |- _ => rewrite !IH end;
    repeat match goal with IH : forall s, _ <-> _ |- context [holds _ (stack_of ?s) _] => pose proof (IH s);
      clear IH end;
    rewrite ?call_agrees, ?floor_to_real, ?IZR_order, ?IZR_equality;
    try solve [
      reflexivity | tauto | lra | lia | repeat destruct (decide _); tauto
    | symmetry; auto using plus_IZR, minus_IZR, mult_IZR, opp_IZR, abs_IZR, IZR_min, IZR_max, IZR_power,
      N2Z.is_nonneg ].
  - now rewrite power_IZR, pow_powerRZ.
  - apply power_IZR.
  - apply (power_Rpower (number (Zpos p # d))). rewrite number_Q2R. apply (Q2R_sign (Zpos p # d)).
  - unfold total. rewrite !floor_IZR. apply sum_ext. intros. now rewrite push_integer.
  - f_equal. apply floor_to_real.
  - now rewrite minus_IZR.
  - split; intros each x; specialize (each x); now rewrite push_real, H in *.
  - split; intros each x; [specialize (each (IZR x)); rewrite floor_IZR in each | specialize (each (floor x))];
      now rewrite push_integer, H in *.
  - split; [intros [x ?]%not_all_not_ex; exists x | intros [x ?] never; apply (never x)]; now rewrite push_real, H in *.
  - split; [intros [x ?]%not_all_not_ex; exists (floor x) | intros [n ?] never; apply (never (IZR n));
      rewrite floor_IZR];
      now rewrite push_integer, H in *.
Qed.

Lemma meaning_erase known s e : holds (world_of known) (stack_of s) (erase e) <-> meaning known s e.
Proof. apply readings_agree. Qed.

Lemma meaning_erase_real known s e : value (world_of known) (stack_of s) (erase_real e) = real_meaning known s e.
Proof. apply readings_agree. Qed.

Definition unbound : nat -> scalar := fun _ => AReal 0.

Definition establishes (p : theorem) (e : formula) : bool :=
  match hypotheses p with [] => equivalent (conclusion p) (erase e) | _ => false end.

Lemma established p e : establishes p e = true -> forall known, meaning known unbound e.
Proof.
  unfold establishes. pose proof (sound p) as proof. destruct (hypotheses p); [| discriminate].
  intros same known. now apply meaning_erase, (equivalent_sound _ _ same), proof.
Qed.

(** Whether [rate] is the derivative of [e] in the innermost bound variable, wherever [condition] holds. *)
Definition differentiates (condition : formula) (e rate : real) : bool :=
  equivalent (erase condition) (regular true 0 (erase_real e)) &&
    same_value (derivative 0 (erase_real e)) (erase_real rate).

Lemma differentiated condition e rate :
  differentiates condition e rate = true ->
  forall known x, let at_ y := push (AReal y) unbound in
  meaning known (at_ x) condition ->
  derivable_pt_lim (fun y => real_meaning known (at_ y) e) x (real_meaning known (at_ x) rate).
Proof.
  intros [smooth same]%andb_prop known x at_ met%meaning_erase%(equivalent_sound _ _ smooth). unfold at_ in *.
  rewrite <- meaning_erase_real, <- (same_value_sound _ _ same). rewrite <- push_real in *.
  eapply derivable_pt_lim_ext; [| exact (derivative_sound _ _ _ _ _ (varies_top _) met)].
  intros y. simpl. now rewrite push_real, meaning_erase_real.
Qed.

(* When a statement is compared with a [meaning], that is computed, and the statement is left as it is. *)
Global Strategy expand [
  meaning real_meaning integer_meaning indices_meaning look_up call to_real to_integer push number
].
