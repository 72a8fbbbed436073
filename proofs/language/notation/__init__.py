"""The field's notation, written out in the kernel's terms: maxima, products, vectors and functions."""
