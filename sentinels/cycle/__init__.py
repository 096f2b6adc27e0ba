"""The sentinel cycle (§9 to §11): its settings, frequency classes and schedule."""
