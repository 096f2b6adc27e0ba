"""The design of a question audit: who is asked what, in which languages, and when."""
