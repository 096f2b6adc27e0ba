"""The answers of a question audit: which are planned, and recording them."""
