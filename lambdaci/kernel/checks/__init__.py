"""The computed side conditions that rules name, as `module.function`."""
