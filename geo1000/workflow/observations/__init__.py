"""The record of observations: finding, checking, exporting, importing and erasing them."""
