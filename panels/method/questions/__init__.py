"""The figures of a question audit: cells, their scores, the league and the card."""
