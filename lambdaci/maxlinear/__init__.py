"""Max-linear models beyond their exponent measure: paths, separation, noise and estimation."""
