"""The laws of finite sums, each proved from the two axioms, and what they say of a given sum."""
