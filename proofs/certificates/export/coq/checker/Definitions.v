(** The five words that an exported statement may use beside those of the standard library.

    To believe a statement, read it and this file. Coq checks all the rest. *)

From Coq Require Import Reals Classical_Prop.
Local Open Scope R_scope.

Definition floor (x : R) : Z := Int_part x.

Definition ceil (x : R) : Z := (- Int_part (- x))%Z.

(** [if decide P then a else b] is [a] where [P] holds, and [b] elsewhere. *)
Lemma decide (P : Prop) : {P} + {~ P}.
Proof. destruct (ClassicalDedekindReals.sig_not_dec P); [left; apply NNPP | right]; assumption. Qed.

Fixpoint sum_from (low : Z) (count : nat) (f : Z -> R) : R :=
  match count with
  | O => 0
  | S earlier => sum_from low earlier f + f (low + Z.of_nat earlier)%Z
  end.

(** [f low + ... + f high], which is 0 if [high < low]. *)
Definition sum (low high : Z) (f : Z -> R) : R := sum_from low (Z.to_nat (high - low + 1)) f.

(** [x] to the power [y]. The standard library's [Rpower] is meant for a positive base alone. *)
Definition power (x y : R) : R :=
  if decide (y = IZR (floor y)) then powerRZ x (floor y) else if decide (0 < x) then Rpower x y else 0.
