"""Resolves every name and type before anything runs, and gives the typed program."""
