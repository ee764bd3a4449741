"""Changes to a store that a crash cannot spoil; checking, repairing and copying one."""
