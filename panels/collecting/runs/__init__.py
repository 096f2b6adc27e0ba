"""Sending a wave's requests: each once, under a spending cap, whatever is killed meanwhile.

A `collector` thread takes `turns`. Each is one short transaction that stores the `outcomes` which
have come in and claims the next requests, as far as `pacing` and the `cap` allow. Between turns
the requests are in the `flight`, which never touches the database. What is asked, and where the
replies go, is the business of a kind of `work`.
"""
