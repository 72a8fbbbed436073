(** Continuity and derivatives of the operations that the standard library does not cover. *)

From Coq Require Import Reals Lia Lra FunctionalExtensionality.
From Deltaphi.checker Require Import Definitions Facts.
Local Open Scope R_scope.

Notation slope := derivable_pt_lim.

Lemma slope_equal f x k l : slope f x k -> k = l -> slope f x l.
Proof. now intros ? <-. Qed.

Lemma slope_continuous f x l : slope f x l -> continuity_pt f x.
Proof. intros. apply derivable_continuous_pt. now exists l. Qed.

Lemma chain g f x k : slope f x k -> forall l, slope g (f x) l -> slope (fun y => g (f y)) x (l * k).
Proof. intros ? l. now apply derivable_pt_lim_comp. Qed.

Lemma continuous_chain g f x : continuity_pt f x -> continuity_pt g (f x) -> continuity_pt (fun y => g (f y)) x.
Proof. apply continuity_pt_comp. Qed.

Lemma continuous_near f x :
  continuity_pt f x <-> forall e, 0 < e -> exists d, 0 < d /\ forall y, Rabs (y - x) < d -> Rabs (f y - f x) < e.
Proof.
  split; intros near e positive; destruct (near e positive) as (d & wide & close); exists d; (split; [easy |]);
    intros y.
  - destruct (Req_dec x y) as [<- |]; intros; [now rewrite Rminus_diag_eq, Rabs_R0 | now apply close].
  - intros [_ ?]. now apply close.
Qed.

Lemma stays_positive h x : continuity_pt h x -> 0 < h x -> exists d, 0 < d /\ forall y, Rabs (y - x) < d -> 0 < h y.
Proof.
  rewrite continuous_near. intros near positive. destruct (near _ positive) as (d & wide & close).
  exists d. split; [easy |]. intros y ?%close%Rabs_def2. lra.
Qed.

(** A function has the slope of any other that it equals where a continuous [h] is positive. *)
Lemma slope_where h g f x l :
  continuity_pt h x -> 0 < h x -> (forall y, 0 < h y -> g y = f y) -> slope g x l -> slope f x l.
Proof.
  intros continuous positive equal. destruct (stays_positive h x) as (d & wide & inside); trivial.
  apply (derivable_pt_lim_locally_ext _ _ _ (x - d) (x + d)); [lra |]. intros. apply equal, inside, Rabs_def1; lra.
Qed.

(** For a function that is [p] where [f < g], and [q] where [g < f]. *)
Lemma slope_piecewise f g p q h x k l m n :
  slope f x k -> slope g x l -> slope p x m -> slope q x n -> f x <> g x ->
  (forall y, f y < g y -> p y = h y) -> (forall y, g y < f y -> q y = h y) ->
  slope h x (if decide (f x < g x) then m else n).
Proof.
  intros ?%slope_continuous ?%slope_continuous ? ? ? below above. destruct (decide _).
  - apply (slope_where (fun y => g y - f y) p); [now apply continuity_pt_minus | lra | intros; apply below; lra | easy].
  - apply (slope_where (fun y => f y - g y) q); [now apply continuity_pt_minus | lra | intros; apply above; lra | easy].
Qed.

Lemma continuous_max f g x : continuity_pt f x -> continuity_pt g x -> continuity_pt (fun y => Rmax (f y) (g y)) x.
Proof.
  rewrite !continuous_near. intros first second e positive.
  destruct (first e positive) as (c & ? & near_f), (second e positive) as (d & ? & near_g).
  exists (Rmin c d). split; [now apply Rmin_pos |]. intros y [?%near_f%Rabs_def2 ?%near_g%Rabs_def2]%Rmin_Rgt.
  unfold Rmax. do 2 destruct (Rle_dec _ _); apply Rabs_def1; lra.
Qed.

Lemma continuous_min f g x : continuity_pt f x -> continuity_pt g x -> continuity_pt (fun y => Rmin (f y) (g y)) x.
Proof.
  intros. replace (fun y => Rmin (f y) (g y)) with (fun y => - Rmax (- f y) (- g y)).
  - apply (continuity_pt_opp (fun y => Rmax (- f y) (- g y))), (continuous_max (fun y => - f y) (fun y => - g y));
      now apply continuity_pt_opp.
  - extensionality y. now rewrite Ropp_Rmax, !Ropp_involutive.
Qed.

Lemma slope_whole_power n x :
  x <> 0 \/ (0 <= n)%Z -> slope (fun y => power y (IZR n)) x (IZR n * power x (IZR n + -1)).
Proof.
  intros defined. apply (derivable_pt_lim_ext (fun y => powerRZ y n)); [intros; now rewrite power_IZR |].
  rewrite <- plus_IZR, power_IZR. destruct n as [| p | p].
  - rewrite Rmult_0_l. apply (derivable_pt_lim_const 1).
  - eapply slope_equal; [apply derivable_pt_lim_pow |]. rewrite INR_IZR_INZ, pow_powerRZ. do 2 f_equal; lia.
  - assert (nonzero : x <> 0) by (destruct defined; [easy | lia]).
    apply (derivable_pt_lim_ext (fun y => 1 / y ^ Pos.to_nat p)); [intros; apply Rmult_1_l |]. eapply slope_equal.
    + apply (derivable_pt_lim_div (fun _ => 1) (fun y => y ^ Pos.to_nat p));
        [apply derivable_pt_lim_const | apply derivable_pt_lim_pow | now apply pow_nonzero].
    + rewrite powerRZ_add by easy. change (IZR (Z.neg p)) with (- IZR (Z.pos p)).
      rewrite <- (positive_nat_Z p), <- INR_IZR_INZ. cbn [powerRZ]. change (Pos.to_nat 1) with 1%nat.
      destruct (Pos2Nat.is_succ p) as [k ->]. unfold Rsqr. cbn [pow pred]. field. auto using pow_nonzero.
Qed.

Lemma slope_real_power f g x k l :
  slope f x k -> slope g x l -> 0 < f x ->
  slope (fun y => power (f y) (g y)) x (g x * power (f x) (g x + -1) * k + power (f x) (g x) * ln (f x) * l).
Proof.
  intros base exponent positive.
  apply (slope_where f (fun y => exp (g y * ln (f y)))); eauto using slope_continuous.
  { intros. now rewrite power_Rpower. }
  eapply slope_equal.
  - apply (chain exp (fun y => g y * ln (f y))); [| apply derivable_pt_lim_exp].
    apply (derivable_pt_lim_mult g (fun y => ln (f y))); [eassumption |]. apply chain; eauto using derivable_pt_lim_ln.
  - rewrite !power_Rpower, Rpower_plus by easy. change (-1) with (- (1)). rewrite Rpower_Ropp, Rpower_1 by easy.
    unfold Rpower. field. lra.
Qed.

Lemma power_size x y : x <> 0 -> Rabs (power x y) <= Rpower (Rabs x) y.
Proof.
  intros nonzero. unfold power. destruct (decide (y = _)) as [whole | _].
  - rewrite whole at 2. rewrite <- powerRZ_Rpower by now apply Rabs_pos_lt.
    destruct (floor y); simpl; rewrite ?Rabs_R1, ?Rabs_inv, ?RPow_abs; lra.
  - destruct (decide _); [rewrite (Rabs_pos_eq x), Rabs_pos_eq | rewrite Rabs_R0]; try lra; left; apply exp_pos.
Qed.

Lemma continuous_real_power f g x :
  continuity_pt f x -> continuity_pt g x -> 0 < f x \/ f x = 0 /\ 0 < g x ->
  continuity_pt (fun y => power (f y) (g y)) x.
Proof.
  intros base exponent [positive | [zero positive]].
  - destruct (stays_positive f x) as (d & wide & inside); trivial.
    apply (continuity_pt_locally_ext (fun y => exp (g y * ln (f y))) _ d); [easy | intros; rewrite power_Rpower;
      auto |].
    apply (continuous_chain exp (fun y => g y * ln (f y))); [| eapply slope_continuous, derivable_pt_lim_exp].
    apply (continuity_pt_mult g (fun y => ln (f y))), continuous_chain;
      eauto using slope_continuous, derivable_pt_lim_ln.
  - (* Nearby, [g] is over half its value at [x], and [ln |f|] is below [- depth]. *)
    rewrite continuous_near in *. intros e small. set (depth := 2 * Rabs (ln e) / g x).
    destruct (base (exp (- depth)) (exp_pos _)) as (c & ? & near_f), (exponent (g x / 2)) as (d & ? & near_g); [lra |].
    exists (Rmin c d). split; [now apply Rmin_pos |]. intros y [tiny%near_f ?%near_g%Rabs_def2]%Rmin_Rgt.
    rewrite zero, (power_of_zero (g x)), Rminus_0_r in * by easy. destruct (Req_dec (f y) 0) as [-> | nonzero].
    { rewrite power_of_zero, Rabs_R0; lra. }
    apply (Rle_lt_trans _ _ _ (power_size _ _ nonzero)). rewrite <- (exp_ln e) by easy. apply exp_increasing.
    apply ln_increasing in tiny; [rewrite ln_exp in tiny | now apply Rabs_pos_lt].
    assert (depth * g x = 2 * Rabs (ln e)) by (unfold depth; field; lra).
    pose proof (Rabs_pos (ln e)). pose proof (Rle_abs (- ln e)) as size. rewrite Rabs_Ropp in size.
    assert (0 <= depth) by nra. nra.
Qed.

Lemma slope_sum low high (f : R -> Z -> R) rate x :
  (forall i, (low <= i <= high)%Z -> slope (fun y => f y i) x (rate i)) ->
  slope (fun y => sum low high (f y)) x (sum low high rate).
Proof.
  apply (sum_property (fun h => slope (fun y => h (Some y)) x (h None)) low high
    (fun point => match point with Some y => f y | None => rate end)).
  - apply derivable_pt_lim_const.
  - intros g h. apply derivable_pt_lim_plus.
Qed.

Lemma mean_value_theorem f rate a b :
  a < b -> (forall x, a <= x <= b -> continuity_pt f x) -> (forall x, a < x < b -> slope f x (rate x)) ->
  exists x, a < x < b /\ f b - f a = (b - a) * rate x.
Proof.
  intros ordered continuous smooth.
  destruct (MVT f id a b (fun x inside => exist _ _ (smooth x inside)) (fun x _ => derivable_pt_id x))
    as (x & inside & equal); trivial.
  - intros. apply derivable_continuous_pt, derivable_pt_id.
  - exists x. rewrite derive_pt_id in equal. unfold id in equal. simpl in equal. lra.
Qed.
