"""Luck correction: a control variate for a hand's score, from a small network that sees every hand.

The luck of a chance event is the network's value after what came, less its mean value over what could have come. That
has mean zero whatever the network and whoever plays, so taking it from the scores leaves their mean as it was.
"""
