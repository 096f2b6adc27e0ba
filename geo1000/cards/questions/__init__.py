"""A question audit's card in words and pictures. It speaks of answers, never of people."""
