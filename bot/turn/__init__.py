"""The stages of a turn: understand, propose, choose, act, store."""
