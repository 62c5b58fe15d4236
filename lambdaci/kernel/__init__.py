"""Rules, proofs and certificates. Trusted."""
