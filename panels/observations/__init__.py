"""The record of observations: finding, checking, exporting and importing them."""
