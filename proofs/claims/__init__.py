"""`check`: the verdict on one claim, or on a batch of them."""
