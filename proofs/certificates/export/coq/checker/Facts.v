(** What is needed to work with [floor], [ceil], [sum] and [power]. *)

From Coq Require Import Reals Lia Lra.
Require Import Deltaphi.checker.Definitions.
Local Open Scope R_scope.

Lemma floor_bounds x : IZR (floor x) <= x < IZR (floor x) + 1.
Proof. unfold floor. pose proof (base_Int_part x). lra. Qed.

Lemma ceil_bounds x : IZR (ceil x) - 1 < x <= IZR (ceil x).
Proof. unfold ceil. rewrite opp_IZR. pose proof (base_Int_part (- x)). lra. Qed.

Lemma floor_IZR n : floor (IZR n) = n.
Proof. symmetry. pose proof (floor_bounds (IZR n)). apply Zminus_eq, one_IZR_lt1. rewrite minus_IZR. lra. Qed.

Lemma sum_empty low high f : (high < low)%Z -> sum low high f = 0.
Proof. intros. unfold sum. now replace (Z.to_nat (high - low + 1)) with O by lia. Qed.

Lemma sum_step low high f : (low <= high)%Z -> sum low high f = sum low (high - 1) f + f high.
Proof.
  intros. unfold sum. replace (Z.to_nat (high - low + 1)) with (S (Z.to_nat (high - 1 - low + 1))) by lia.
  simpl. do 2 f_equal. lia.
Qed.

(** What holds of the empty sum, and is kept when a term is added, holds of a sum.
    Each term is a function of [x], so that the property may be continuity, or having a derivative. *)
Lemma sum_property {A} (P : (A -> R) -> Prop) low high (f : A -> Z -> R) :
  P (fun _ => 0) -> (forall g h, P g -> P h -> P (fun x => g x + h x)) ->
  (forall i, (low <= i <= high)%Z -> P (fun x => f x i)) -> P (fun x => sum low high (f x)).
Proof.
  intros zero step each. unfold sum.
  assert (within : (Z.of_nat (Z.to_nat (high - low + 1)) <= Z.max 0 (high - low + 1))%Z) by lia.
  induction (Z.to_nat (high - low + 1)) as [| count earlier]; [exact zero |].
  apply (step (fun x => sum_from low count (f x))); [apply earlier | apply each]; lia.
Qed.

Lemma sum_ext low high f g : (forall i, (low <= i <= high)%Z -> f i = g i) -> sum low high f = sum low high g.
Proof.
  apply (sum_property (fun h => h true = h false) low high (fun first => if first then f else g)); congruence.
Qed.

Lemma power_IZR x n : power x (IZR n) = powerRZ x n.
Proof. unfold power. rewrite floor_IZR. now destruct (decide (IZR n = IZR n)). Qed.

Lemma power_Rpower x y : 0 < x -> power x y = Rpower x y.
Proof.
  intros positive. unfold power. destruct (decide (y = _)) as [whole |].
  - now rewrite powerRZ_Rpower, <- whole.
  - now destruct (decide (0 < x)).
Qed.

Lemma power_of_zero y : 0 < y -> power 0 y = 0.
Proof.
  intros positive. unfold power. destruct (decide (y = _)) as [whole |]; [| destruct (decide (0 < 0)); lra].
  rewrite whole in positive. apply lt_IZR in positive. destruct (floor y); try lia. apply pow_i. lia.
Qed.

Lemma IZR_power m n : (0 <= n)%Z -> IZR (m ^ n) = power (IZR m) (IZR n).
Proof. intros. rewrite power_IZR. destruct n; [reflexivity | apply Zpower_pos_powerRZ | lia]. Qed.

Lemma IZR_min m n : IZR (Z.min m n) = Rmin (IZR m) (IZR n).
Proof.
  destruct (Z.le_ge_cases m n); [rewrite Z.min_l, Rmin_left | rewrite Z.min_r, Rmin_right]; auto using IZR_le.
Qed.

Lemma IZR_max m n : IZR (Z.max m n) = Rmax (IZR m) (IZR n).
Proof.
  destruct (Z.le_ge_cases m n); [rewrite Z.max_r, Rmax_right | rewrite Z.max_l, Rmax_left]; auto using IZR_le.
Qed.
