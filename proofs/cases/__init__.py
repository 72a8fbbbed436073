"""What `proved` needs besides a certificate: cases that meet the hypotheses, and are not all trivial."""
