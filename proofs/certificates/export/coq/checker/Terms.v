(** The terms of a certificate as data: their values, their order, and substitution.

    A formula is a term too, with the value 1 or 0. A bound variable is the number of binders between it and
    its own. An integer variable or symbol is read through [floor], so every valuation is a legal one. *)

From Coq Require Import Bool List QArith Reals Lia Lra FunctionalExtensionality.
From Deltaphi.checker Require Import Definitions Facts.
Import ListNotations.
Local Open Scope R_scope.

Inductive unary := Neg | Exp | Log | Log2 | Sqrt | Abs | Floor | Ceil | Not.
Inductive binary := Add | Mul | Div | Pow | Min | Max | Less | Equal | And.

Unset Elimination Schemes.
Inductive term :=
  | Num (q : Q)
  | Var (integer : bool) (distance : nat)
  | Sym (integer : bool) (name : positive) (indices : list term)
  | Op1 (op : unary) (a : term)
  | Op2 (op : binary) (a b : term)
  | If (test a b : term)
  | Sum (low high body : term)
  | All (integer : bool) (body : term).
Set Elimination Schemes.

Lemma term_ind (P : term -> Prop) :
  (forall q, P (Num q)) -> (forall i n, P (Var i n)) ->
  (forall i f ts, (forall t, In t ts -> P t) -> P (Sym i f ts)) ->
  (forall op a, P a -> P (Op1 op a)) -> (forall op a, P a -> forall b, P b -> P (Op2 op a b)) ->
  (forall a, P a -> forall b, P b -> forall c, P c -> P (If a b c)) ->
  (forall a, P a -> forall b, P b -> forall c, P c -> P (Sum a b c)) ->
  (forall i a, P a -> P (All i a)) -> forall t, P t.
Proof.
  intros num var sym op1 op2 test total all. fix again 1.
  intros [| | i f ts | | | | |];
    [apply num | apply var | apply sym | apply op1 | apply op2 | apply test | apply total | apply all].
  2-11: apply again.
  apply Forall_forall. induction ts; constructor; [apply again | assumption].
Qed.

Notation Int n := (Num (Qmake n 1)).
Notation Top := (Int 1).
Notation Bottom := (Op1 Not Top).
Notation Sub a b := (Op2 Add a (Op1 Neg b)).
Notation AtMost a b := (Op1 Not (Op2 Less b a)).
Notation Unequal a b := (Op1 Not (Op2 Equal a b)).
Notation Implies a b := (Op1 Not (Op2 And a (Op1 Not b))).
Notation Or a b := (Implies (Op1 Not a) b).
Notation Exists i a := (Op1 Not (All i (Op1 Not a))).

(** * Values *)

Definition world := positive -> list R -> R. (* The values of the symbols. *)
Definition stack := nat -> R. (* The values of the bound variables. *)

Definition push {A} (x : A) (s : nat -> A) (n : nat) : A := match n with O => x | S k => s k end.
Definition cast (integer : bool) (x : R) : R := if integer then IZR (floor x) else x.
Definition number (q : Q) : R := match Qden q with xH => IZR (Qnum q) | d => IZR (Qnum q) / IZR (Zpos d) end.
Definition truth (P : Prop) : R := if decide P then 1 else 0.
Definition choose (test a b : R) : R := if decide (test <> 0) then a else b.
Definition total (low high : R) (f : R -> R) : R := sum (floor low) (floor high) (fun i => f (IZR i)).
Definition everywhere (integer : bool) (f : R -> R) : R := truth (forall x, f (cast integer x) <> 0).
Arguments number !q /.

Definition apply1 (op : unary) (x : R) : R :=
  match op with
  | Neg => - x | Exp => exp x | Log => ln x | Log2 => ln x / ln 2 | Sqrt => sqrt x | Abs => Rabs x
  | Floor => IZR (floor x) | Ceil => IZR (ceil x) | Not => truth (~ x <> 0)
  end.

Definition apply2 (op : binary) (x y : R) : R :=
  match op with
  | Add => x + y | Mul => x * y | Div => x / y | Pow => power x y | Min => Rmin x y | Max => Rmax x y
  | Less => truth (x < y) | Equal => truth (x = y) | And => truth (x <> 0 /\ y <> 0)
  end.

Fixpoint value (w : world) (s : stack) (t : term) : R :=
  match t with
  | Num q => number q
  | Var i n => cast i (s n)
  | Sym i f ts => cast i (w f (map (value w s) ts))
  | Op1 op a => apply1 op (value w s a)
  | Op2 op a b => apply2 op (value w s a) (value w s b)
  | If c a b => choose (value w s c) (value w s a) (value w s b)
  | Sum a b c => total (value w s a) (value w s b) (fun x => value w (push x s) c)
  | All i a => everywhere i (fun x => value w (push x s) a)
  end.

Fixpoint holds (w : world) (s : stack) (t : term) : Prop :=
  match t with
  | Op1 Not a => ~ holds w s a
  | Op2 And a b => holds w s a /\ holds w s b
  | Op2 Less a b => value w s a < value w s b
  | Op2 Equal a b => value w s a = value w s b
  | All i a => forall x, holds w (push (cast i x) s) a
  | _ => value w s t <> 0
  end.

Lemma truth_iff P : truth P <> 0 <-> P.
Proof. unfold truth. pose proof R1_neq_R0. destruct (decide P); tauto. Qed.

Lemma holds_value w t : forall s, holds w s t <-> value w s t <> 0.
Proof.
  induction t as [| | | [] a IH | [] a IHa b IHb | | | i a IH]; intros s; try reflexivity;
    simpl; unfold everywhere; rewrite truth_iff; try reflexivity.
  - now rewrite IH.
  - now rewrite IHa, IHb.
  - split; intros each x; apply IH, each.
Qed.

Lemma holds_alike w s t w' s' t' : value w s t = value w' s' t' -> holds w s t <-> holds w' s' t'.
Proof. intros equal. now rewrite !holds_value, equal. Qed.

Lemma choose_holds w s c a b : choose (value w s c) a b = if decide (holds w s c) then a else b.
Proof. unfold choose. pose proof (holds_value w c s). do 2 destruct (decide _); tauto. Qed.

Lemma number_Q2R q : number q = Q2R q.
Proof. destruct q as [n []]; unfold Q2R; simpl; try reflexivity. lra. Qed.

Lemma cast_twice i x : cast i (cast i x) = cast i x.
Proof. destruct i; simpl; now rewrite ?floor_IZR. Qed.

(** For two values with the same outermost operator: compare the parts. *)
Ltac by_parts := simpl; f_equal; try apply functional_extensionality; intros.

(** Split each hypothesis [a && b = true] and [a || b = false]. *)
Ltac split_checks :=
  repeat match goal with
  | H : _ && _ = true |- _ => apply andb_prop in H; destruct H
  | H : _ || _ = false |- _ => apply orb_false_elim in H; destruct H
  end.

(** * Terms whose shape shows that they are integers *)

Definition is_natural (t : term) : bool := match t with Int n => (0 <=? n)%Z | _ => false end.

Fixpoint is_integer (t : term) : bool :=
  match t with
  | Int _ | Op1 (Floor | Ceil) _ => true
  | Var i _ | Sym i _ _ => i
  | Op1 (Neg | Abs) a | Sum _ _ a => is_integer a
  | Op2 (Add | Mul | Min | Max) a b | If _ a b => is_integer a && is_integer b
  | Op2 Pow a b => is_integer a && is_natural b
  | _ => false
  end.

Lemma is_natural_sound t : is_natural t = true -> exists n, t = Int n /\ (0 <= n)%Z.
Proof. destruct t as [[n []] | | | | | | |]; try discriminate. exists n. now rewrite <- Z.leb_le. Qed.

Lemma is_integer_sound w t : is_integer t = true -> forall s, exists n, value w s t = IZR n.
Proof.
  induction t as [[n []] | | | [] a IH | op a IHa b IHb | c _ a IHa b IHb | low _ high _ a IH |];
    simpl; intros shape s; try discriminate; subst; simpl; eauto.
  - destruct (IH shape s) as [n ->]. eauto using opp_IZR.
  - destruct (IH shape s) as [n ->]. eauto using abs_IZR.
  - destruct op; try discriminate; apply andb_prop in shape as [first second]; destruct (IHa first s) as [m ->].
    3: { apply is_natural_sound in second as (n & -> & natural). exists (m ^ n)%Z. now rewrite IZR_power. }
    all: destruct (IHb second s) as [n ->]; simpl; eauto using plus_IZR, mult_IZR, IZR_min, IZR_max.
  - split_checks. unfold choose. destruct (decide _); auto.
  - apply (sum_property (fun f => exists n, f tt = IZR n) _ _ (fun _ i => value w (push (IZR i) s) a)); eauto.
    intros g h [m ->] [n ->]. eauto using plus_IZR.
Qed.

Definition cast_term (integer : bool) (t : term) : term :=
  if integer then if is_integer t then t else match t with Var _ n => Var true n | _ => Op1 Floor t end else t.

Lemma value_cast w s i t : value w s (cast_term i t) = cast i (value w s t).
Proof.
  destruct i; [simpl | reflexivity]. destruct (is_integer t) eqn:shape.
  - destruct (is_integer_sound w t shape s) as [n ->]. now rewrite floor_IZR.
  - destruct t; try reflexivity. simpl in shape. now subst.
Qed.

(** * Replacing bound variables *)

Fixpoint rename (r : nat -> nat) (t : term) : term :=
  match t with
  | Num _ => t
  | Var i n => Var i (r n)
  | Sym i f ts => Sym i f (map (rename r) ts)
  | Op1 op a => Op1 op (rename r a)
  | Op2 op a b => Op2 op (rename r a) (rename r b)
  | If c a b => If (rename r c) (rename r a) (rename r b)
  | Sum a b c => Sum (rename r a) (rename r b) (rename (push O (fun n => S (r n))) c)
  | All i a => All i (rename (push O (fun n => S (r n))) a)
  end.

Lemma value_rename w t : forall r s s', (forall n, s (r n) = s' n) -> value w s (rename r t) = value w s' t.
Proof.
  induction t; intros; by_parts; auto.
  - f_equal. rewrite map_map. auto using map_ext_in.
  - apply IHt3. intros []; simpl; auto.
  - apply IHt. intros []; simpl; auto.
Qed.

(** The same term, for use under one more binder. *)
Definition lift : term -> term := rename S.

Lemma value_lift w s x t : value w (push x s) (lift t) = value w s t.
Proof. now apply value_rename. Qed.

Fixpoint fill (v : nat -> term) (t : term) : term :=
  match t with
  | Num _ => t
  | Var i n => cast_term i (v n)
  | Sym i f ts => Sym i f (map (fill v) ts)
  | Op1 op a => Op1 op (fill v a)
  | Op2 op a b => Op2 op (fill v a) (fill v b)
  | If c a b => If (fill v c) (fill v a) (fill v b)
  | Sum a b c => Sum (fill v a) (fill v b) (fill (push (Var false 0) (fun n => lift (v n))) c)
  | All i a => All i (fill (push (Var false 0) (fun n => lift (v n))) a)
  end.

Lemma value_fill w t : forall v s s', (forall n, value w s (v n) = s' n) -> value w s (fill v t) = value w s' t.
Proof.
  induction t; intros; simpl; rewrite ?value_cast; by_parts; auto.
  - f_equal. rewrite map_map. auto using map_ext_in.
  - apply IHt3. intros []; simpl; rewrite ?value_lift; auto.
  - apply IHt. intros []; simpl; rewrite ?value_lift; auto.
Qed.

(** The body of a binder, at a value of its variable. *)
Definition body_at (body v : term) : term := fill (push v (Var false)) body.

Lemma value_body_at w s body v : value w s (body_at body v) = value w (push (value w s v) s) body.
Proof. apply value_fill. now intros []. Qed.

(** * Replacing symbols. In the term that replaces a family, the bound variables stand for its indices. *)

Definition listed (xs : list R) : stack := fun n => nth n xs 0.
Definition member (body : term) (indices : list term) : term := fill (fun n => nth n indices (Int 0)) body.

Lemma value_member w s body ts : value w s (member body ts) = value w (listed (map (value w s) ts)) body.
Proof. apply value_fill. intros n. symmetry. apply (map_nth (value w s) ts (Int 0)). Qed.

Definition table := positive -> option term.

Fixpoint substitute (v : table) (t : term) : term :=
  match t with
  | Num _ | Var _ _ => t
  | Sym i f ts =>
      let indices := map (substitute v) ts in
      match v f with Some body => cast_term i (member body indices) | None => Sym i f indices end
  | Op1 op a => Op1 op (substitute v a)
  | Op2 op a b => Op2 op (substitute v a) (substitute v b)
  | If c a b => If (substitute v c) (substitute v a) (substitute v b)
  | Sum a b c => Sum (substitute v a) (substitute v b) (substitute v c)
  | All i a => All i (substitute v a)
  end.

Definition substituted (v : table) (w : world) : world :=
  fun f => match v f with Some body => fun xs => value w (listed xs) body | None => w f end.

Lemma value_substitute w v t : forall s, value w s (substitute v t) = value (substituted v w) s t.
Proof.
  induction t as [| | i f ts IH | | | | |]; intros; try solve [by_parts; auto].
  simpl. rewrite <- (map_ext_in _ _ ts (fun t inside => IH t inside s)), <- (map_map (substitute v)).
  unfold substituted. destruct (v f); [now rewrite value_cast, value_member | reflexivity].
Qed.

(** Whether the term has none of the symbols that [banned] picks. *)
Fixpoint avoids (banned : positive -> bool) (t : term) : bool :=
  match t with
  | Num _ | Var _ _ => true
  | Sym _ f ts => negb (banned f) && forallb (avoids banned) ts
  | Op1 _ a | All _ a => avoids banned a
  | Op2 _ a b => avoids banned a && avoids banned b
  | If a b c | Sum a b c => avoids banned a && avoids banned b && avoids banned c
  end.

Lemma value_avoids banned w w' t :
  (forall f, banned f = false -> w f = w' f) -> avoids banned t = true -> forall s, value w s t = value w' s t.
Proof.
  intros agree. induction t; simpl; intros; split_checks; by_parts; auto.
  rewrite agree by now apply negb_true_iff. f_equal. rewrite forallb_forall in *. auto using map_ext_in.
Qed.

Definition update (w : world) (f : positive) (family : list R -> R) : world :=
  fun g => if (f =? g)%positive then family else w g.

Lemma update_same w f family : update w f family f = family.
Proof. unfold update. now rewrite Pos.eqb_refl. Qed.

Lemma update_other w f family g : (f =? g)%positive = false -> update w f family g = w g.
Proof. unfold update. now intros ->. Qed.

(** * An order on terms. Soundness needs only that it calls no two different terms equal. *)

Notation "first 'or_else' second" := (match first with Eq => second | Lt => Lt | Gt => Gt end)
  (at level 60, right associativity, only parsing).

(** The empty list comes last, so that multiplying sorted monomials by a monomial keeps them in order. *)
Definition compare_lists (compare : term -> term -> comparison) :=
  fix again (ts us : list term) : comparison :=
    match ts, us with
    | [], [] => Eq | [], _ => Gt | _, [] => Lt
    | a :: ts, b :: us => compare a b or_else again ts us
    end.

Definition rank1 (op : unary) : N :=
  match op with Neg => 0 | Exp => 1 | Log => 2 | Log2 => 3 | Sqrt => 4 | Abs => 5 | Floor => 6 | Ceil => 7
  | Not => 8 end.
Definition rank2 (op : binary) : N :=
  match op with Add => 0 | Mul => 1 | Div => 2 | Pow => 3 | Min => 4 | Max => 5 | Less => 6 | Equal => 7 | And => 8 end.
Definition rank (t : term) : N :=
  match t with
  | Num _ => 0 | Var _ _ => 1 | Sym _ _ _ => 2 | Op1 _ _ => 3 | Op2 _ _ _ => 4 | If _ _ _ => 5 | Sum _ _ _ => 6
  | All _ _ => 7
  end.

Fixpoint compare (t u : term) : comparison :=
  match t, u with
  | Num (m # c), Num (n # d) => (m ?= n)%Z or_else (c ?= d)%positive
  | Var i m, Var j n => (m ?= n)%nat or_else Bool.compare i j
  | Sym i f ts, Sym j g us => (f ?= g)%positive or_else Bool.compare i j or_else compare_lists compare ts us
  | Op1 o a, Op1 p b => (rank1 o ?= rank1 p)%N or_else compare a b
  | Op2 o a b, Op2 p c d => (rank2 o ?= rank2 p)%N or_else compare a c or_else compare b d
  | If a b c, If d e f | Sum a b c, Sum d e f => compare c f or_else compare b e or_else compare a d
  | All i a, All j b => Bool.compare i j or_else compare a b
  | _, _ => (rank t ?= rank u)%N
  end.

Lemma both_equal first second : first or_else second = Eq -> first = Eq /\ second = Eq.
Proof. now destruct first. Qed.

Lemma compare_lists_equal by_terms ts :
  (forall t, In t ts -> forall u, by_terms t u = Eq -> t = u) -> forall us, compare_lists by_terms ts us = Eq ->
    ts = us.
Proof.
  induction ts; simpl; intros each [] equal; try easy. apply both_equal in equal as []. f_equal; auto.
Qed.

Lemma compare_equal t : forall u, compare t u = Eq -> t = u.
Proof.
  assert (forall i j, Bool.compare i j = Eq -> i = j) by now intros [] [].
  assert (forall o p, (rank1 o ?= rank1 p)%N = Eq -> o = p) by (intros [] []; (reflexivity || discriminate)).
  assert (forall o p, (rank2 o ?= rank2 p)%N = Eq -> o = p) by (intros [] []; (reflexivity || discriminate)).
  induction t as [[] | | | | | | |]; intros [[] | | | | | | |] equal; try discriminate equal; simpl in equal;
    repeat (apply both_equal in equal as [? equal]); f_equal; auto using nat_compare_eq, Pos.compare_eq.
  - f_equal; auto using Z.compare_eq, Pos.compare_eq.
  - now apply (compare_lists_equal compare).
Qed.

Definition identical (t u : term) : bool := match compare t u with Eq => true | _ => false end.

Lemma identical_sound t u : identical t u = true -> t = u.
Proof. unfold identical. destruct (compare t u) eqn:order; try discriminate. auto using compare_equal. Qed.
