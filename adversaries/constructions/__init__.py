"""Known hard instances. Each construction yields a few candidates, built by playing where it adapts."""
