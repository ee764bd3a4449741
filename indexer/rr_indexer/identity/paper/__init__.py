"""The three models of Li, Morie and Roth, and their baselines."""
