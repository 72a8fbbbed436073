(** The rule [mean_value], with the derivative of a term and the conditions under which it has one. *)

From Coq Require Import Bool List QArith Reals Lia Lra FunctionalExtensionality Classical_Prop.
From Deltaphi.checker Require Import Definitions Facts Terms Normal Rules Analysis.
Import ListNotations.
Local Open Scope R_scope.

(** Whether the term has the bound variable at distance [k]. *)
Fixpoint occurs (k : nat) (t : term) : bool :=
  match t with
  | Num _ => false
  | Var _ n => (k =? n)%nat
  | Sym _ _ ts => existsb (occurs k) ts
  | Op1 _ a => occurs k a
  | Op2 _ a b => occurs k a || occurs k b
  | If a b c => occurs k a || occurs k b || occurs k c
  | Sum a b c => occurs k a || occurs k b || occurs (S k) c
  | All _ a => occurs (S k) a
  end.

Notation Positive a := (Op2 Less (Int 0) a).
Notation Between a x b := (Op2 And (AtMost a x) (AtMost x b)).

Definition regular1 (smooth : bool) (op : unary) (a : term) : term :=
  match op with
  | Neg | Exp => Top
  | Log | Log2 => Positive a
  | Sqrt => if smooth then Positive a else AtMost (Int 0) a
  | Abs => if smooth then Unequal a (Int 0) else Top
  | Floor | Ceil | Not => Bottom
  end.

Definition regular2 (smooth : bool) (op : binary) (a b : term) : term :=
  match op with
  | Add | Mul => Top
  | Div => Unequal b (Int 0)
  | Min | Max => if smooth then Unequal a b else Top
  | Pow =>
      if is_natural b then Top
      else if is_integer b then Or (Unequal a (Int 0)) (AtMost (if smooth then Int 1 else Int 0) b)
      else if smooth then Positive a
      else Or (Positive a) (Op2 And (AtMost (Int 0) a) (Positive b))
  | Less | Equal | And => Bottom
  end.

(** Where this holds, the term is continuous in the variable [k], and with [smooth] has a derivative. *)
Fixpoint regular (smooth : bool) (k : nat) (t : term) : term :=
  if occurs k t then
    match t with
    | Var false _ => Top
    | Op1 op a => Op2 And (regular smooth k a) (regular1 smooth op a)
    | Op2 op a b => Op2 And (regular smooth k a) (Op2 And (regular smooth k b) (regular2 smooth op a b))
    | Sum a b c =>
        if occurs k a || occurs k b then Bottom
        else All true (Implies (Between (cast_term true (lift a)) (Var true 0) (cast_term true (lift b)))
          (regular smooth (S k) c))
    | _ => Bottom
    end
  else Top.

Definition derivative1 (op : unary) (a da : term) : term :=
  match op with
  | Neg => Op1 Neg da
  | Exp => Op2 Mul (Op1 Exp a) da
  | Log => Op2 Div da a
  | Log2 => Op2 Div (Op2 Div da a) (Op1 Log (Int 2))
  | Sqrt => Op2 Div (Op2 Div da (Op1 Sqrt a)) (Int 2)
  | Abs => If (Positive a) da (Op1 Neg da)
  | Floor | Ceil | Not => Int 0
  end.

Definition derivative2 (op : binary) (a b da db : term) : term :=
  match op with
  | Add => Op2 Add da db
  | Mul => Op2 Add (Op2 Mul da b) (Op2 Mul a db)
  | Div => Sub (Op2 Div da b) (Op2 Div (Op2 Div (Op2 Mul a db) b) b)
  | Pow =>
      Op2 Add (Op2 Mul (Op2 Mul b (Op2 Pow a (Op2 Add b (Int (-1))))) da) (Op2 Mul (Op2 Mul (Op2 Pow a b)
        (Op1 Log a)) db)
  | Min => If (Op2 Less a b) da db
  | Max => If (Op2 Less b a) da db
  | Less | Equal | And => Int 0
  end.

Fixpoint derivative (k : nat) (t : term) : term :=
  if occurs k t then
    match t with
    | Var _ _ => Int 1
    | Op1 op a => derivative1 op a (derivative k a)
    | Op2 op a b => derivative2 op a b (derivative k a) (derivative k b)
    | Sum a b c => Sum a b (derivative (S k) c)
    | _ => Int 0
    end
  else Int 0.

(** [line x] gives the variable [k] the value [x], and each other variable a fixed value. *)
Definition varies (k : nat) (line : R -> stack) : Prop :=
  (forall x, line x k = x) /\ (forall x y n, k <> n -> line x n = line y n).

Lemma varies_top (s : stack) : varies 0 (fun x => push x s).
Proof. split; [easy | now intros x y []]. Qed.

Lemma varies_under k line v : varies k line -> varies (S k) (fun x => push v (line x)).
Proof. intros [moving fixed]. split; [easy |]. intros x y [] ?; simpl; auto. Qed.

Lemma value_fixed w t x y :
  forall k line, varies k line -> occurs k t = false -> value w (line x) t = value w (line y) t.
Proof.
  induction t as [| | i f ts IH | | | | |]; simpl; intros k line along absent; split_checks; by_parts; eauto.
  - now apply along, Nat.eqb_neq.
  - f_equal. apply map_ext_in. intros t inside. apply (IH t inside k); [easy |].
    apply not_true_is_false. intros found. rewrite (proj2 (existsb_exists _ _)) in absent; eauto. easy.
  - eapply (IHt3 (S k) (fun z => push _ (line z))); auto using varies_under.
  - eapply (IHt (S k) (fun z => push _ (line z))); auto using varies_under.
Qed.

Lemma fixed_function w t k line x :
  varies k line -> occurs k t = false -> (fun y => value w (line y) t) = (fun _ => value w (line x) t).
Proof. intros. extensionality y. eauto using value_fixed. Qed.

(** A regular sum has fixed ends, and regular terms between them. *)
Lemma regular_sum w smooth k a b c line x :
  varies k line -> occurs k (Sum a b c) = true -> holds w (line x) (regular smooth k (Sum a b c)) ->
  let low := floor (value w (line x) a) in let high := floor (value w (line x) b) in
  (fun y => value w (line y) (Sum a b c)) = (fun y => sum low high (fun i => value w (push (IZR i) (line y)) c))
  /\ forall i, (low <= i <= high)%Z -> holds w (push (IZR i) (line x)) (regular smooth (S k) c).
Proof.
  intros along present. cbn [regular]. rewrite present.
  destruct (occurs k a || occurs k b) eqn:ends; [simpl; lra |]. split_checks. cbn [holds]. intros each. split.
  - extensionality y. simpl. now rewrite (value_fixed w a y x k), (value_fixed w b y x k).
  - intros i [above%IZR_le%Rle_not_lt below%IZR_le%Rle_not_lt]. specialize (each (IZR i)).
    rewrite !value_cast, !value_lift in each. simpl in each. rewrite !floor_IZR in each. tauto.
Qed.

Lemma regular_integer_is_fixed w smooth x y t :
  forall k line, varies k line -> is_integer t = true -> holds w (line x) (regular smooth k t) ->
  value w (line y) t = value w (line x) t.
Proof.
  induction t as [| i n | | op a IH | op a IHa b IHb | | a _ b _ c IH |]; intros k line along shape conditions;
    match goal with |- value _ _ ?t = _ => destruct (occurs k t) eqn:present; [| eauto using value_fixed] end.
  7: { destruct (regular_sum _ _ _ _ _ _ _ _ along present conditions) as [equal each].
       rewrite (equal_f equal y). apply sum_ext. intros i inside.
       apply (IH (S k) (fun z => push (IZR i) (line z))); auto using varies_under. }
  all: cbn [regular] in conditions; rewrite present in conditions; try (simpl in conditions; lra).
  - simpl in shape. subst. simpl in conditions. lra.
  - destruct conditions as [inner own]. destruct op; try discriminate; simpl in own; try lra; simpl; f_equal; eauto.
  - destruct conditions as (left & right & _). simpl.
    destruct op; try discriminate; simpl in shape; split_checks; f_equal; eauto.
    now destruct (is_natural_sound b) as (n & -> & _).
Qed.

(** A regular power has a fixed whole exponent, or else meets the conditions for real exponents. *)
Lemma regular_power w smooth k a b line x :
  varies k line -> holds w (line x) (regular smooth k b) -> holds w (line x) (regular2 smooth Pow a b) ->
  (exists n, (forall y, value w (line y) b = IZR n) /\ (value w (line x) a <> 0 \/ (0 <= n)%Z))
  \/ 0 < value w (line x) a \/ smooth = false /\ value w (line x) a = 0 /\ 0 < value w (line x) b.
Proof.
  intros along inner. unfold regular2. destruct (is_natural b) eqn:natural; [| destruct (is_integer b) eqn:shape].
  - apply is_natural_sound in natural as (n & -> & ?). left. exists n. auto.
  - destruct (is_integer_sound w b shape (line x)) as [n whole]. intros own. left. exists n. split.
    + intros y. rewrite <- whole. eapply regular_integer_is_fixed; eassumption.
    + destruct (Req_dec (value w (line x) a) 0); [right | now left]. apply le_IZR. destruct smooth; simpl in own; lra.
  - destruct smooth; simpl; [auto |]. intros own. right.
    destruct (Rlt_dec 0 (value w (line x) a)); [now left | right; split; [easy | lra]].
Qed.

Lemma continuous_sound w x t :
  forall k line, varies k line -> holds w (line x) (regular false k t) -> continuity_pt (fun y => value w (line y) t) x.
Proof.
  induction t as [| i n | | op a IH | op a IHa b IHb | | a _ b _ c IH |]; intros k line along conditions;
    match goal with |- context [value _ _ ?t] =>
      destruct (occurs k t) eqn:present; [| rewrite (fixed_function w t k line x) by easy;
        now apply continuity_pt_const]
    end.
  7: { destruct (regular_sum _ _ _ _ _ _ _ _ along present conditions) as [-> each].
       apply (sum_property (fun f => continuity_pt f x)); [now apply continuity_pt_const | intros g h;
         apply continuity_pt_plus |].
       intros i inside. apply (IH (S k) (fun z => push (IZR i) (line z))); auto using varies_under. }
  all: cbn [regular] in conditions; rewrite present in conditions; try (simpl in conditions; lra).
  - destruct i; [simpl in conditions; lra |]. apply Nat.eqb_eq in present as <-.
    eapply slope_continuous, derivable_pt_lim_ext; [| apply derivable_pt_lim_id]. symmetry. apply along.
  - destruct conditions as [inner%IH own]; [| easy]. apply (continuous_chain (apply1 op) _ _ inner).
    destruct op; simpl in own; try lra.
    + apply (continuity_pt_opp id), derivable_continuous, derivable_id.
    + apply derivable_continuous, derivable_exp.
    + now eapply slope_continuous, derivable_pt_lim_ln.
    + apply (continuity_pt_mult ln (fun _ => / ln 2));
        [now eapply slope_continuous, derivable_pt_lim_ln | now apply continuity_pt_const].
    + apply continuity_pt_sqrt. lra.
    + apply Rcontinuity_abs.
  - destruct conditions as (left%IHa & inner & own); [| easy]. pose proof (IHb k line along inner) as right.
    destruct op; try (simpl in own; lra); simpl.
    + exact (continuity_pt_plus _ _ _ left right).
    + exact (continuity_pt_mult _ _ _ left right).
    + exact (continuity_pt_div _ _ _ left right own).
    + destruct (regular_power _ _ _ _ _ _ _ along inner own) as [(n & whole & defined) | real].
      * replace (fun y => power _ _) with (fun y => power (value w (line y) a) (IZR n)) by (extensionality y;
          now rewrite whole).
        apply (continuous_chain (fun z => power z (IZR n)) _ _ left). now eapply slope_continuous, slope_whole_power.
      * apply (continuous_real_power _ _ _ left right). tauto.
    + exact (continuous_min _ _ _ left right).
    + exact (continuous_max _ _ _ left right).
Qed.

Lemma derivative1_sound w line x op a da :
  slope (fun y => value w (line y) a) x (value w (line x) da) -> holds w (line x) (regular1 true op a) ->
  slope (fun y => apply1 op (value w (line y) a)) x (value w (line x) (derivative1 op a da)).
Proof.
  intros inner own. pose proof (derivable_pt_lim_opp _ _ _ inner) as opposite.
  destruct op; simpl in own; try lra; cbn [derivative1 value apply1]; [exact opposite | ..].
  - apply (chain exp _ _ _ inner), derivable_pt_lim_exp.
  - eapply slope_equal; [apply (chain ln _ _ _ inner), derivable_pt_lim_ln, own | apply Rmult_comm].
  - eapply slope_equal; [apply derivable_pt_lim_div_scal, (chain ln _ _ _ inner), derivable_pt_lim_ln, own |].
    simpl. unfold Rdiv. ring.
  - eapply slope_equal; [apply (chain sqrt _ _ _ inner), derivable_pt_lim_sqrt, own |].
    apply sqrt_lt_R0 in own. simpl. field. lra.
  - change (apply2 Less _ _) with (value w (line x) (Positive a)). rewrite choose_holds.
    apply (slope_piecewise (fun _ => 0) _ _ _ _ x _ _ _ _ (derivable_pt_lim_const 0 x) inner inner opposite);
      [auto | ..];
      intros; [rewrite Rabs_pos_eq; lra | now rewrite Rabs_left].
Qed.

Lemma derivative_sound w x t :
  forall k line, varies k line -> holds w (line x) (regular true k t) ->
  slope (fun y => value w (line y) t) x (value w (line x) (derivative k t)).
Proof.
  induction t as [| i n | | op a IH | op a IHa b IHb | | a _ b _ c IH |]; intros k line along conditions;
    cbn [derivative];
    match goal with |- context [if occurs k ?t then _ else _] =>
      destruct (occurs k t) eqn:present; [| rewrite (fixed_function w t k line x) by easy; apply derivable_pt_lim_const]
    end.
  7: { destruct (regular_sum _ _ _ _ _ _ _ _ along present conditions) as [-> each]. apply slope_sum.
       intros i inside. apply (IH (S k) (fun z => push (IZR i) (line z))); auto using varies_under. }
  all: cbn [regular] in conditions; rewrite present in conditions; try (simpl in conditions; lra).
  - destruct i; [simpl in conditions; lra |]. apply Nat.eqb_eq in present as <-.
    eapply derivable_pt_lim_ext; [| apply derivable_pt_lim_id]. symmetry. apply along.
  - destruct conditions. apply derivative1_sound; auto.
  - destruct conditions as (left%IHa & inner & own); [| easy]. pose proof (IHb k line along inner) as right.
    destruct op; try (simpl in own; lra); cbn [derivative2].
    + exact (derivable_pt_lim_plus _ _ _ _ _ left right).
    + exact (derivable_pt_lim_mult _ _ _ _ _ left right).
    + apply (slope_equal _ _ _ _ (derivable_pt_lim_div _ _ _ _ _ left right own)). simpl. unfold Rsqr. now field.
    + destruct (regular_power _ _ _ _ _ _ _ along inner own) as [(n & whole & defined) | [positive | [[=] _]]].
      * assert (flat : value w (line x) (derivative k b) = 0).
        { apply (uniqueness_limite _ _ _ _ right), (derivable_pt_lim_ext (fun _ => IZR n)), derivable_pt_lim_const.
        auto. }
        simpl. rewrite flat, whole, Rmult_0_r, Rplus_0_r.
        apply (derivable_pt_lim_ext (fun y => power (value w (line y) a) (IZR n))); [intros; now rewrite whole |].
        now apply (chain (fun z => power z (IZR n)) _ _ _ left), slope_whole_power.
      * exact (slope_real_power _ _ _ _ _ left right positive).
    + change (value w (line x) (If ?c ?p ?q)) with (choose (value w (line x) c) (value w (line x) p)
        (value w (line x) q)).
      rewrite choose_holds. apply (slope_piecewise _ _ _ _ _ _ _ _ _ _ left right left right own); intros; simpl;
        [rewrite Rmin_left | rewrite Rmin_right]; lra.
    + change (value w (line x) (If ?c ?p ?q)) with (choose (value w (line x) c) (value w (line x) p)
        (value w (line x) q)).
      rewrite choose_holds. apply (slope_piecewise _ _ _ _ _ _ _ _ _ _ right left left right (not_eq_sym own));
        intros; simpl;
        [rewrite Rmax_left | rewrite Rmax_right]; lra.
Qed.

Lemma mean_value_valid low high t :
  let x := Var false 0 in
  let inside := Op2 And (Op2 Less (lift low) x) (Op2 Less x (lift high)) in
  let continuous := All false (Implies (Between (lift low) x (lift high)) (regular false 0 t)) in
  let smooth := All false (Implies inside (regular true 0 t)) in
  let change := lift (Sub (body_at t high) (body_at t low)) in
  valid []
    (Implies (Op2 And (Op2 Less low high) (Op2 And continuous smooth))
       (Exists false (Op2 And inside (Op2 Equal change (Op2 Mul (lift (Sub high low)) (derivative 0 t)))))).
Proof.
  cbv zeta. intros w s _. cbn [holds cast]. intros [(ordered & continuous & smooth) none]. apply none. intros never.
  destruct (mean_value_theorem (fun x => value w (push x s) t) (fun x => value w (push x s)
    (derivative 0 t)) _ _ ordered)
    as (x & inside & equal).
  - intros x [?%Rle_not_lt ?%Rle_not_lt]. apply (continuous_sound _ _ _ _ _ (varies_top s)).
    specialize (continuous x). rewrite !value_lift in continuous. simpl in continuous. tauto.
  - intros x ?. apply (derivative_sound _ _ _ _ _ (varies_top s)).
    specialize (smooth x). rewrite !value_lift in smooth. simpl in smooth. tauto.
  - apply (never x). cbn [value]. rewrite !value_lift. simpl. now rewrite !value_body_at.
Qed.
Definition mean_value low high t := proved (mean_value_valid low high t).
