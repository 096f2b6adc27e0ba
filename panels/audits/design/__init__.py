"""The design: edited as a draft, frozen as a version, and afterwards only added to."""
